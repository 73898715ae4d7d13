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

func (l ComputeLimits) bounds() plan.Bounds {
	return plan.Bounds{Least: l.MinimumCapacityUnits, Most: l.MaximumCapacityUnits}
}

func (p planner) removeManagedScaling() {
	if changes := p.Changes("managedScalingPolicy"); len(changes) > 0 && p.Want.ManagedScalingPolicy == nil {
		changes = append(changes, p.sizesHoldAgain(plan.Without(inOrder(p.Want.sizes()), []string{master})...)...)
		p.Add(step{ID: managedScalingKind.ID(), Text: "remove the managed scaling policy", Changes: changes, Action: setManagedScaling{}})
	}
}

// sizesHoldAgain goes with the removal of a policy. A size that it has chosen since the last refresh then stops the update.
func (p planner) sizesHoldAgain(keys ...string) (changes []plan.Change) {
	for _, key := range keys {
		for _, path := range p.Want.sizePaths(key) {
			changes = append(changes, plan.Overwrite(path...)...)
		}
	}
	return changes
}

// raiseManagedScaling brings forward a change of the policy that takes no capacity away.
func (p planner) raiseManagedScaling() {
	if p.Have.ManagedScalingPolicy != nil && p.Want.ManagedScalingPolicy != nil && p.managedScaling().Risks&plan.Interrupts == 0 {
		p.putManagedScaling()
	}
}

func (p planner) putManagedScaling() {
	if p.Want.ManagedScalingPolicy != nil && p.Step(managedScalingKind.ID()) == nil {
		p.Set("managedScalingPolicy", p.managedScaling())
	}
}

func (p planner) managedScaling() step {
	limits := p.Want.ManagedScalingPolicy.ComputeLimits
	s := step{
		ID: managedScalingKind.ID(), Text: fmt.Sprintf("set managed scaling (%s %s)", limits.bounds(), limits.UnitType),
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
	ceiling := func(most *int) plan.Bounds { return plan.Bounds{Most: ptr.Value(most)} }
	s.Risks = limits.bounds().RisksFrom(old.bounds()) | (plan.Spends | plan.Interrupts).If(limits.UnitType != old.UnitType) |
		ceiling(limits.MaximumCoreCapacityUnits).RisksFrom(ceiling(old.MaximumCoreCapacityUnits)) |
		ceiling(limits.MaximumOndemandCapacityUnits).RisksFrom(ceiling(old.MaximumOndemandCapacityUnits))
	return s
}

func (g InstanceGroup) bounds() plan.Bounds {
	if g.AutoscalingPolicy == nil {
		return plan.Bounds{Least: ptr.Value(g.InstanceCount), Most: ptr.Value(g.InstanceCount)}
	}
	return plan.Bounds{Least: g.AutoscalingPolicy.Constraints.MinCapacity, Most: g.AutoscalingPolicy.Constraints.MaxCapacity}
}

func (p setPlanner) policyChanges() []plan.Change {
	return p.Changes(groupPath(p.key).At("autoscalingPolicy")...)
}

func (p setPlanner) removePolicy() {
	if p.Have.groups()[p.key].AutoscalingPolicy != nil && p.Want.groups()[p.key].AutoscalingPolicy == nil {
		changes := append(p.policyChanges(), p.sizesHoldAgain(p.key)...)
		p.AddInLane(step{ID: autoscalingKind.Of(p.key), Text: "remove the auto scaling policy of " + p.label, Changes: changes, Action: setAutoscaling{Key: p.key}})
	}
}

// raisePolicy brings forward a policy that takes no capacity away.
func (p setPlanner) raisePolicy() {
	if p.size.Stays() && p.Want.groups()[p.key].bounds().Most >= p.Have.groups()[p.key].bounds().Most && p.size.Want.total() >= p.size.Have.total() {
		p.putPolicy()
	}
}

func (p setPlanner) putPolicy() {
	old, group := p.Have.groups()[p.key], p.Want.groups()[p.key]
	if !p.size.Stays() || group.AutoscalingPolicy == nil || len(p.policyChanges()) == 0 {
		return
	}
	from, sizes := plan.Bounds{Least: *group.InstanceCount, Most: *group.InstanceCount}, group.bounds().String()
	if old.AutoscalingPolicy != nil {
		from, sizes = old.bounds(), group.bounds().From(old.bounds())
	}
	text := fmt.Sprintf("set auto scaling of %s (%s nodes)", p.label, sizes)
	p.AddInLane(step{
		ID: autoscalingKind.Of(p.key), Text: text, Changes: p.policyChanges(), Risks: group.bounds().RisksFrom(from), Action: setAutoscaling{p.key, group.AutoscalingPolicy},
	})
}
