//go:build cli

package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

func TestFunctionsFeedResources(t *testing.T) {
	t.Parallel()
	p := NewProject(t, "")
	file := filepath.Join(p.Dir, "Pulumi.yaml")
	program := et.YAML(`
name: project
runtime: yaml
variables:
  image:
    fn::invoke:
      function: clusters:alicloud:getImages
      arguments: {nameRegex: ^ubuntu_24_04_x64, owners: system, mostRecent: true}
  zones:
    fn::invoke:
      function: clusters:alicloud:getZones
      arguments: {availableInstanceType: ecs.g7.large}
  nodes:
    fn::invoke:
      function: clusters:alicloud:getEmrNodes
      arguments: {clusterId: "${etl.id}", nodeGroupTypes: [MASTER]}
  gke:
    fn::invoke:
      function: clusters:gcp:getAwsVersions
      arguments: {location: us-west1, versionPrefix: "1.30"}
outputs:
  masters: ${nodes.names}
`).With("resources", et.Inputs{
		"etl":  Resource(fixtures.AlicloudEmr.Type, fixtures.AlicloudEmr.Minimal),
		"web":  Resource(fixtures.AlicloudInstance.Type, fixtures.AlicloudInstance.Minimal.With("imageId", "${image.ids[0]}", "availabilityZone", "${zones.zones[0].id}")),
		"pool": Resource(fixtures.GcpNodePool.Type, fixtures.GcpNodePool.Minimal.With("kubernetesVersion", "${gke.validVersions[0]}")),
	})
	p.write(file, program)
	p.Run("up", "--yes") // With its preview, in which the cluster's ID is unknown.
	states := p.States()
	assert.Equal(t, "ubuntu_24_04_x64_20G_alibase_20241228.vhd", states["web"].Text("outputs.imageId"))
	assert.Equal(t, "cn-hangzhou-h", states["web"].Text("outputs.availabilityZone"))
	assert.Equal(t, "1.30.10-gke.100", states["pool"].Text("outputs.kubernetesVersion"))
	assert.Equal(t, []any{"master-1"}, states[""].Get("outputs.masters"))
	p.Unchanged()

	// This is what the descriptions warn of, and the way out that they give.
	p.Outside("ecs", "SetStock", et.Inputs{"InstanceType": "ecs.g7.large", "ZoneId": "cn-hangzhou-h"})
	assert.Contains(t, p.Run("preview"), "1 to replace")
	p.write(file, program.With("resources.web.options.ignoreChanges", []any{"availabilityZone"}))
	p.Unchanged()

	p.write(file, program.With(`variables.image["fn::invoke"].arguments.nameRegex`, "ubuntu_(24"))
	assert.Contains(t, p.Fail("preview"), "nameRegex: error parsing regexp")
	p.Destroy()
}
