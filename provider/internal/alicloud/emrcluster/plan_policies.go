package emrcluster

import (
	"cmp"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const putPolicyKind plan.Kind = "put-policy"

const mostCapacity = 2000

func (p planner) removePolicy(g groupPair) {
	if ptr.Value(g.Have).AutoScalingPolicy != nil && ptr.Value(g.Want).AutoScalingPolicy == nil {
		// The declared size holds again, so a size that the policy has chosen since the last refresh stops the update.
		changes := append(p.Changes(groupPath(g.Key, "autoScalingPolicy")...), plan.Overwrite(groupPath(g.Key, "nodeCount")...)...)
		p.AddInLane(step{ID: plan.Kind("remove-policy").Of(g.Key), Text: "remove the scaling policy of " + g.Key, Changes: changes, Action: removePolicy{g.Key}})
	}
}

// raisePolicy puts a policy that takes no capacity away.
func (p planner) raisePolicy(g groupPair) {
	if have, want := ptr.Value(g.Have), ptr.Value(g.Want); want.bounds().Most >= have.bounds().Most && want.NodeCount >= have.NodeCount {
		p.putPolicy(g)
	}
}

func (p planner) putPolicy(g groupPair) {
	policy, changes := ptr.Value(g.Want).AutoScalingPolicy, p.Changes(groupPath(g.Key, "autoScalingPolicy")...)
	if policy == nil || len(changes) == 0 {
		return
	}
	to := g.Want.bounds()
	from, sizes := plan.Bounds{Least: g.Want.NodeCount, Most: g.Want.NodeCount}, to.String()
	if autoscaled(g) {
		from, sizes = g.Have.bounds(), to.From(g.Have.bounds())
	}
	text := fmt.Sprintf("put the scaling policy of %s (%s nodes)", g.Key, sizes)
	// A first policy can exchange the running nodes for ones of the group's present types, which may be dearer.
	risks := to.RisksFrom(from) | plan.Spends.If(!autoscaled(g) && to.Least < to.Most)
	p.AddInLane(step{ID: putPolicyKind.Of(g.Key), Text: text, Changes: changes, Risks: risks, Action: putPolicy{g.Key, *policy}})
}

func (g NodeGroup) bounds() plan.Bounds {
	if g.AutoScalingPolicy == nil {
		return plan.Bounds{Least: g.NodeCount, Most: g.NodeCount}
	}
	constraints := g.AutoScalingPolicy.constraints()
	return plan.Bounds{Least: *constraints.MinCapacity, Most: *constraints.MaxCapacity}
}

// constraints spells out EMR's defaults.
func (p AutoScalingPolicy) constraints() *ScalingConstraints {
	given := ptr.Value(p.Constraints)
	return &ScalingConstraints{MinCapacity: cmp.Or(given.MinCapacity, new(0)), MaxCapacity: cmp.Or(given.MaxCapacity, new(mostCapacity))}
}
