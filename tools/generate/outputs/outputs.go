// Package outputs says which outputs the TypeScript and Python SDKs declare as always present.
//
// The schema that the plugin serves leaves them optional. Go's SDK was released with pointers for them, and a required
// output would change its type under the programs that use it.
package outputs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Always lists the outputs that every release has written after each create, update, refresh and import that succeeded.
// One that is added to a released resource can never join them: an unchanged resource keeps its old outputs.
var Always = map[string][]string{
	"clusters:alicloud:EmrCluster": {
		"clusterName", "createTime", "deployMode", "installedApplications", "nodeGroupIds", "paymentType",
		"region", "runningNodeCounts", "securityMode", "status",
	},
	"clusters:alicloud:Instance": {
		"availabilityZone", "createTime", "desiredStatus", "hostName", "instanceChargeType", "instanceName",
		"privateIp", "region", "spotStrategy", "status",
	},
	"clusters:alicloud:SlbAttachment": {"region", "serverType", "weight"},
	"clusters:aws:EmrCluster": {
		"arn", "keepJobFlowAliveWhenNoSteps", "masterPublicDns", "name", "region", "status", "stepConcurrencyLevel",
	},
	"clusters:aws:EmrSecurityConfiguration": {"creationDate", "name", "region"},
	"clusters:gcp:AwsNodePool":              {"createTime", "etag", "name", "project", "projectNumber", "reconciling", "status", "uid", "updateTime"},
}

// Require returns a copy of spec in which those outputs are required.
func Require(spec schema.PackageSpec) (schema.PackageSpec, error) {
	spec.Resources = maps.Clone(spec.Resources)
	for token, names := range Always {
		resource := spec.Resources[token]
		for _, name := range names {
			if _, ok := resource.Properties[name]; !ok {
				return spec, fmt.Errorf("%s has no output %s", token, name)
			}
		}
		resource.Required = slices.Concat(resource.Required, names)
		spec.Resources[token] = resource
	}
	return spec, nil
}
