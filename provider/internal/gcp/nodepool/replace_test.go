package nodepool

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func TestAReplacementIsExplained(t *testing.T) {
	old := State{
		Args:                 Args{Project: new("4100"), Annotations: map[string]string{"dropped": "1"}},
		EffectiveAnnotations: map[string]string{"dropped": "1", "theirs": "2", "taken-over": "3"},
	}
	want := Args{Annotations: map[string]string{"taken-over": "3"}}
	explain := func(causes plan.Paths) reconcile.Explanation {
		return resource{}.ExplainReplacement(reconcile.Replacement[Args, State]{Old: old, New: want, Causes: causes})
	}

	plain := explain(plan.Paths{plan.At("subnetId")})
	assert.Equal(t, []string{"the annotation theirs, which someone else set"}, plain.Lacks)
	assert.Empty(t, plain.Avoid)

	causes := plan.Paths{plan.At("project"), plan.At("config", "spotConfig"), plan.At("config", "taints")}
	assert.Equal(t, []string{
		"If this is the same project, set project to its number, 4100.",
		"If the pool has these Spot settings already, put config.spotConfig under ignoreChanges.",
		"To taint only the nodes that run now, leave config.taints as it was and use `kubectl taint`.",
	}, explain(causes).Avoid)

	old.Project, old.Config.InstanceType = new("analytics"), new("m5.large")
	assert.Empty(t, explain(causes[:2]).Avoid)
}
