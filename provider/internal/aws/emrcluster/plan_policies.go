package emrcluster

import (
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const (
	managedScalingKind plan.Kind = "set-managed-scaling"
	autoscalingKind    plan.Kind = "set-autoscaling"
)

// bounds are the sizes that a policy allows.
type bounds struct{ least, most int }

func (b bounds) String() string { return fmt.Sprintf("%d-%d", b.least, b.most) }

func (b bounds) risksFrom(old bounds) plan.Risks {
	return plan.Spends.If(b.least > old.least || b.most > old.most) | plan.Interrupts.If(b.most < old.most)
}

func (l ComputeLimits) bounds() bounds { return bounds{l.MinimumCapacityUnits, l.MaximumCapacityUnits} }

func (p planner) removeManagedScaling() {
	if p.Want.ManagedScalingPolicy == nil {
		p.set("managedScalingPolicy", step{ID: managedScalingKind.ID(), Text: "remove the managed scaling policy", Action: setManagedScaling{}})
	}
}

// raiseManagedScaling brings forward a change of the policy that takes no capacity away.
func (p planner) raiseManagedScaling() {
	if p.Have.ManagedScalingPolicy != nil && p.Want.ManagedScalingPolicy != nil && p.managedScaling().Risks&plan.Interrupts == 0 {
		p.putManagedScaling()
	}
}

func (p planner) putManagedScaling() {
	if p.Want.ManagedScalingPolicy != nil && p.Step(managedScalingKind.ID()) == nil {
		p.set("managedScalingPolicy", p.managedScaling())
	}
}

func (p planner) managedScaling() step {
	limits := p.Want.ManagedScalingPolicy.ComputeLimits
	s := step{
		ID: managedScalingKind.ID(), Text: fmt.Sprintf("set managed scaling to %s %s", limits.bounds(), limits.UnitType),
		Risks: plan.Spends, Action: setManagedScaling{p.Want.ManagedScalingPolicy},
	}
	if p.Have.ManagedScalingPolicy == nil {
		workers := -p.Want.sizes()[master].total()
		for _, size := range p.Want.sizes() {
			workers += size.total()
		}
		s.Risks |= plan.Interrupts.If(limits.MaximumCapacityUnits < workers) // No node counts for less than one unit.
		return s
	}
	old := p.Have.ManagedScalingPolicy.ComputeLimits
	s.Text = fmt.Sprintf("set managed scaling (%s %s -> %s %s)", old.bounds(), old.UnitType, limits.bounds(), limits.UnitType)
	ceiling := func(most *int) bounds { return bounds{most: ptr.Value(most)} }
	s.Risks = limits.bounds().risksFrom(old.bounds()) | (plan.Spends | plan.Interrupts).If(limits.UnitType != old.UnitType) |
		ceiling(limits.MaximumCoreCapacityUnits).risksFrom(ceiling(old.MaximumCoreCapacityUnits)) |
		ceiling(limits.MaximumOndemandCapacityUnits).risksFrom(ceiling(old.MaximumOndemandCapacityUnits))
	return s
}

func (g InstanceGroup) bounds() bounds {
	if g.AutoscalingPolicy == nil {
		return bounds{ptr.Value(g.InstanceCount), ptr.Value(g.InstanceCount)}
	}
	return bounds{g.AutoscalingPolicy.Constraints.MinCapacity, g.AutoscalingPolicy.Constraints.MaxCapacity}
}

func (p setPlanner) policyChanges() []plan.Change {
	return p.Changes(groupPath(p.key).At("autoscalingPolicy")...)
}

func (p setPlanner) removePolicy() {
	if p.Have.groups()[p.key].AutoscalingPolicy != nil && p.Want.groups()[p.key].AutoscalingPolicy == nil {
		p.addStep(autoscalingKind, step{Text: "remove the auto scaling policy of " + p.label, Changes: p.policyChanges(), Action: setAutoscaling{Key: p.key}})
	}
}

// raisePolicy brings forward a policy that takes no capacity away.
func (p setPlanner) raisePolicy() {
	if p.stays() && p.Want.groups()[p.key].bounds().most >= p.Have.groups()[p.key].bounds().most && p.want.total() >= p.have.total() {
		p.putPolicy()
	}
}

func (p setPlanner) putPolicy() {
	old, group := p.Have.groups()[p.key], p.Want.groups()[p.key]
	if !p.stays() || group.AutoscalingPolicy == nil || len(p.policyChanges()) == 0 {
		return
	}
	text := fmt.Sprintf("set auto scaling of %s to %s nodes", p.label, group.bounds())
	if old.AutoscalingPolicy != nil && old.bounds() != group.bounds() {
		text = fmt.Sprintf("set auto scaling of %s (%s -> %s nodes)", p.label, old.bounds(), group.bounds())
	}
	p.addStep(autoscalingKind, step{
		Text: text, Changes: p.policyChanges(), Risks: group.bounds().risksFrom(old.bounds()), Action: setAutoscaling{p.key, group.AutoscalingPolicy},
	})
}
