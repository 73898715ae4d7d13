package nodepool_test

import (
	"strings"
	"testing"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestRefusals(t *testing.T) {
	for message, program := range map[string]et.Inputs{
		"autoscaling.minNodeCount: must be at least 0, not -1":           base.With("autoscaling.minNodeCount", -1),
		"autoscaling.minNodeCount: 6 is above maxNodeCount, which is 5":  base.With("autoscaling.minNodeCount", 6),
		"maxPodsConstraint.maxPodsPerNode: must be at least 1":           base.With("maxPodsConstraint.maxPodsPerNode", 0),
		`name: "Workers" may only have lower-case letters`:               base.With("name", "Workers"),
		"name: must have at most 63 characters":                          base.With("name", strings.Repeat("a", 64)),
		`location: "us-west-2" is not a Google Cloud region`:             base.With("location", "us-west-2"),
		`project: "folders/1" is neither`:                                base.With("project", "folders/1"),
		`cluster: "awsClusters/demo" is neither`:                         base.With("cluster", "awsClusters/demo"),
		"cluster: is in us-west1, but location is us-east4":              base.With("cluster", cluster, "location", "us-east4"),
		"cluster: is in the project demo-project, but project is other":  base.With("cluster", cluster, "project", "other"),
		`kubernetesVersion: "1.30" is not a full GKE version`:            base.With("kubernetesVersion", "1.30"),
		"maxSurge (15) and maxUnavailable (10) must add up to between":   surging(base, 15, 10),
		"maxSurge (0) and maxUnavailable (0) must add up to between":     surging(base, 0, 0),
		"maxSurge (1) and maxUnavailable (20) must add up to between":    base.With("updateSettings.surgeSettings.maxUnavailable", 20),
		"config.instanceType: cannot be set together with spotConfig":    fixture.Complete[1].With("config.instanceType", "m5.large"),
		"config.rootVolume.iops: is only for GP3 volumes":                base.With("config.rootVolume.iops", 4000),
		"config.rootVolume.throughput: is only for GP3 volumes":          base.With("config.rootVolume", et.Inputs{"volumeType": "gp2", "throughput": 200}),
		`config.imageType: a new pool can only have ubuntu, not "other"`: base.With("config.imageType", "other"),
		"config.labels._tier: a key is":                                  base.With("config.labels._tier", "web"),
		"config.tags.team: a tag holds":                                  base.With("config.tags.team", "R&D"),
		"annotations.owner_: a key is":                                   base.With("annotations.owner_", "data"),
		"annotations: must hold at most 262144 bytes":                    base.With("annotations.big", strings.Repeat("a", 256<<10)),
		"the provider marks unfinished pools with such keys":             base.With("annotations", et.Inputs{"pulumi-creating-1": "x"}),
		`kubeletConfig.cpuCfsQuotaPeriod: "100" is not a positive`:       base.With("kubeletConfig.cpuCfsQuotaPeriod", "100"),
		"kubeletConfig.podPidsLimit: must be 1024 to 4194303":            base.With("kubeletConfig.podPidsLimit", 100),
	} {
		t.Run(message, func(t *testing.T) {
			with(t, base, func(_ *et.Stack, pool *et.Resource) {
				pool.Preview(program).Fails(message)
				pool.SkipPreview = true
				pool.Up(program).Fails(message).Wrote()
			})
		})
	}
}

func TestRefusalsComeTogether(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		program := base.With("name", "Workers", "autoscaling.minNodeCount", 6, "config.rootVolume.iops", 4000)
		s.Resource(fixture.Type, "pool").Preview(program).Fails("name:", "autoscaling.minNodeCount:", "config.rootVolume.iops:")
	})
}
