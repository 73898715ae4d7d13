package converter

import (
	"errors"
	"slices"
	"strings"
)

// kind is a type of resource that can be adopted.
type kind struct {
	token string
	// locate gives the import ID, without a region.
	locate func(entry) (string, error)
	// regionSetting is the configuration that applies to an import ID without a region. It is empty if IDs need none.
	regionSetting string
}

var (
	alicloudCluster  = &kind{"clusters:alicloud:EmrCluster", recordedID, "clusters:alicloudRegion"}
	alicloudInstance = &kind{"clusters:alicloud:Instance", recordedID, "clusters:alicloudRegion"}
	slbAttachment    = &kind{"clusters:alicloud:SlbAttachment", balancerAndServers, "clusters:alicloudRegion"}
	awsCluster       = &kind{"clusters:aws:EmrCluster", recordedID, "clusters:awsRegion"}
	nodePool         = &kind{"clusters:gcp:AwsNodePool", recordedID, ""}
)

// kinds is keyed by Terraform's types and the bridged providers'.
var kinds = map[string]*kind{
	"alicloud_emrv2_cluster":         alicloudCluster,
	"alicloud:emrv2/cluster:Cluster": alicloudCluster,

	"alicloud_instance":              alicloudInstance,
	"alicloud:ecs/instance:Instance": alicloudInstance,

	"alicloud_slb_attachment":            slbAttachment,
	"alicloud:slb/attachment:Attachment": slbAttachment,

	"aws_emr_cluster":         awsCluster,
	"aws:emr/cluster:Cluster": awsCluster,

	"google_container_aws_node_pool":        nodePool,
	"gcp:container/awsNodePool:AwsNodePool": nodePool,
}

// clusterParts are resources of their own in the old tools, and inputs of an AWS cluster here.
var clusterParts = []string{
	"aws_emr_instance_group", "aws:emr/instanceGroup:InstanceGroup",
	"aws_emr_instance_fleet", "aws:emr/instanceFleet:InstanceFleet",
	"aws_emr_managed_scaling_policy", "aws:emr/managedScalingPolicy:ManagedScalingPolicy",
}

func recordedID(e entry) (string, error) {
	if e.id == "" {
		return "", errors.New("its ID is missing or secret")
	}
	return e.id, nil
}

// balancerAndServers always names the servers: the balancer's ID alone would claim other owners' too.
func balancerAndServers(e entry) (string, error) {
	servers := e.attributes.texts("instance_ids")
	if len(servers) == 0 {
		return "", errors.New("its servers are missing or secret")
	}
	slices.Sort(servers)
	balancer, err := recordedID(e)
	return balancer + ":" + strings.Join(servers, ","), err
}
