package emrcluster

import (
	"cmp"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (p planner) removePolicy(g groupPair) {
	if ptr.Value(g.have).AutoScalingPolicy != nil && ptr.Value(g.want).AutoScalingPolicy == nil {
		changes := p.Changes(groupPath(g.name, "autoScalingPolicy")...)
		p.addFor(g, removePolicyKind, step{Text: "remove the scaling policy of " + g.name, Changes: changes, Action: removePolicy{g.name}})
	}
}

// raisePolicy puts a policy that takes no capacity away.
func (p planner) raisePolicy(g groupPair) {
	if !g.lowersCeiling() && ptr.Value(g.want).NodeCount >= ptr.Value(g.have).NodeCount {
		p.putPolicy(g)
	}
}

func (p planner) putPolicy(g groupPair) {
	policy, changes := ptr.Value(g.want).AutoScalingPolicy, p.Changes(groupPath(g.name, "autoScalingPolicy")...)
	if policy == nil || len(changes) == 0 {
		return
	}
	from, to := ptr.Value(g.have).bounds(), g.want.bounds()
	text := fmt.Sprintf("put the scaling policy of %s (%s nodes)", g.name, to)
	if g.autoscaled() && from != to {
		text = fmt.Sprintf("put the scaling policy of %s (%s -> %s nodes)", g.name, from, to)
	}
	risks := plan.Spends.If(to.least > from.least || to.most > from.most) | plan.Interrupts.If(g.lowersCeiling())
	p.addFor(g, putPolicyKind, step{Text: text, Changes: changes, Risks: risks, Action: putPolicy{g.name, *policy}})
}

func (g groupPair) lowersCeiling() bool {
	return g.stays() && g.want.bounds().most < g.have.bounds().most
}

// bounds are the sizes that a group may have.
type bounds struct{ least, most int }

func (b bounds) String() string { return fmt.Sprintf("%d to %d", b.least, b.most) }

func (g NodeGroup) bounds() bounds {
	if g.AutoScalingPolicy == nil {
		return bounds{g.NodeCount, g.NodeCount}
	}
	constraints := g.AutoScalingPolicy.constraints()
	return bounds{*constraints.MinCapacity, *constraints.MaxCapacity}
}

// constraints spells out EMR's defaults.
func (p AutoScalingPolicy) constraints() *ScalingConstraints {
	given := ptr.Value(p.Constraints)
	return &ScalingConstraints{MinCapacity: cmp.Or(given.MinCapacity, new(0)), MaxCapacity: cmp.Or(given.MaxCapacity, new(2000))}
}
