//go:build conformance

package conformance

import (
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// lookups has the functions send every parameter, and get rows with every member.
func lookups(s *et.Stack) {
	cluster := s.Resource(fixtures.AlicloudEmr.Type, "etl")
	cluster.Up(fixtures.AlicloudEmr.Minimal).OK()
	s.Outside("ecs", "AddImage", et.YAML(`{ImageName: golden, ImageOwnerAlias: others, ImageOwnerId: 5, Tag: [{Key: stage, Value: live}]}`))
	for function, calls := range map[string][]string{
		"getZones": {`{availableDiskCategory: cloud_essd}`, `{availableDiskCategory: cloud_essd, availableInstanceType: ecs.g7.large}`},
		"getImages": {
			`{}`, `{imageOwnerId: "5", tags: {stage: live}}`,
			`{imageId: m-1, imageName: golden, imageFamily: base, instanceType: ecs.g7.large, osType: linux, architecture: x86_64}`,
		},
		"getInstanceTypes": {
			`{imageId: m-1}`,
			`{availabilityZone: cn-hangzhou-i, cpuCoreCount: 2, memorySize: 0.5, instanceTypeFamily: ecs.t6, cpuArchitecture: X86, systemDiskCategory: cloud_essd}`,
		},
		"getEmrReleases": {`{clusterType: DATALAKE}`},
		"getEmrClusters": {`{}`, `{ids: [c-1], clusterName: etl, clusterTypes: [OLAP], paymentTypes: [Subscription], resourceGroupId: rg-1, tags: {team: data}}`},
		"getEmrNodes":    {`{clusterId: ` + cluster.ID() + `}`},
	} {
		for _, args := range calls {
			s.Invoke("alicloud:"+function, et.YAML(args)).OK()
		}
	}
}
