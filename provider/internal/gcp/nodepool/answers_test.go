package nodepool_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestAReplyWithoutSpotSettingsReplacesNothing(t *testing.T) {
	spot := fixture.Complete[1]
	et.Run(t, func(s *et.Stack) {
		s.Configure(answering("gke.omitsSpot", "yes"))
		pool := s.Resource(fixture.Type, "pool")
		pool.Up(spot).Is(et.Create)
		assert.Nil(t, live(s, pool).Get("config.spotConfig"))
		pool.Settled(spot)

		labelled := spot.With("config.labels.tier", "batch")
		assert.Empty(t, pool.Up(labelled).Is(et.Update).Carried(update, "updateMask", "config.labels").Warnings)
		pool.Settled(labelled)
		assert.Equal(t, spot.Get("config.spotConfig"), pool.Outputs().Get("config.spotConfig"))
		pool.Preview(base).Is(et.Replace)

		imported := s.Resource(fixture.Type, "imported")
		imported.Import(pool.ID()).OK().Shows("put config.spotConfig under ignoreChanges")
		imported.IgnoreChanges = []string{"config.spotConfig"}
		imported.Settled(labelled)
	})
}

func TestAnOpenReadonlyPortReplacesNothing(t *testing.T) {
	const port = "kubeletConfig.insecureKubeletReadonlyPortEnabled"
	et.Run(t, func(s *et.Stack) {
		s.Configure(answering("gke.opensReadonlyPort", "yes"))
		pool := s.Resource(fixture.Type, "pool")
		pool.Up(named).Is(et.Create)
		assert.Equal(t, true, pool.Outputs().Get(port))
		pool.Settled(named)

		pool.Up(named.With(port, false)).Is(et.Replace)
		assert.Nil(t, live(s, pool).Get(port))
		pool.Settled(named.With(port, false))

		// State that has no kubelet settings at all stands for a closed port, as it did in release 0.1.0.
		pool.Load(pool.ID(), named, pool.Outputs().With("kubeletConfig", nil))
		pool.Preview(named.With(port, false)).Is(et.Same)
	})
}

func TestThePoolsSizeIsLeftToTheCloud(t *testing.T) {
	wide := base.With("autoscaling", et.Inputs{"minNodeCount": 0, "maxNodeCount": 100})
	with(t, wide, func(s *et.Stack, pool *et.Resource) {
		pool.Settled(wide)
		imported := s.Resource(fixture.Type, "imported")
		imported.Import(pool.ID()).OK()
		imported.Settled(wide)

		pool.Up(wide.With("autoscaling.maxNodeCount", 501)).Fails("the quota is 500").Wrote(update)
	})
	assert.Equal(t, "map[maxNodeCount:5]", inPlace(t, base, base.With("autoscaling.minNodeCount", 0), "autoscaling.minNodeCount").Text("autoscaling"))
}

func TestTheEndsOfANameAreLeftToTheCloud(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		s.Resource(fixture.Type, "pool").Up(base.With("name", "8-cores")).Fails("INVALID_ARGUMENT", "aws_node_pool_id").Wrote(create)
	})
}

func TestATaintNeedsNoValue(t *testing.T) {
	tainted := base.With("config.taints", []any{et.Inputs{"key": "gpu", "value": "", "effect": "NO_SCHEDULE"}})
	with(t, tainted, func(s *et.Stack, pool *et.Resource) {
		assert.Equal(t, "[map[effect:NO_SCHEDULE key:gpu]]", live(s, pool).Text("config.taints"))
		pool.Settled(tainted)
		imported := s.Resource(fixture.Type, "imported")
		imported.Import(pool.ID()).OK()
		imported.Settled(tainted)
	})
}

func TestSecurityGroupsRollOnlyOldNodes(t *testing.T) {
	for version, rolled := range map[string]bool{"1.24.11-gke.1000": true, "1.25.5-gke.2000": false} {
		program := base.With("kubernetesVersion", version)
		with(t, program, func(s *et.Stack, pool *et.Resource) {
			s.Configure(slow)
			start := time.Now()
			steps := pool.Up(program.With("config.securityGroupIds", []any{"sg-1"})).OK().Steps()
			assert.Equal(t, rolled, steps[0].Risks == "interrupts service", version)
			assert.Equal(t, rolled, time.Since(start) >= 10*time.Minute, version)
		})
	}
}
