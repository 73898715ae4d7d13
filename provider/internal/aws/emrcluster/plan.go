package emrcluster

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// action is the plain data of a step, with the way to carry it out.
type action interface {
	apply(context.Context, session) error
}

type step = plan.Step[action]

// planner holds one planning run. Each of its methods adds one kind of step, or the refusals that go with it.
type planner struct {
	*plan.Plan[action]
	have State
	want Args
}

func planUpdate(have State, want Args, result *plan.Plan[action]) {
	p := planner{result, have, want}
	p.attributes()

	// A policy must be gone before the sizes that it held are set, and the nodes must be ready before new steps run.
	if have.ManagedScalingPolicy != nil && want.ManagedScalingPolicy == nil {
		p.Add(step{Key: "remove managed scaling", Text: "remove the managed scaling policy", Action: setManagedScaling{}})
	}
	p.sets()
	p.managedScaling()
	p.steps()
	p.endings()

	if have.finished() && len(p.Steps) > 0 {
		for _, path := range p.Changed {
			p.Refuse(path, "the cluster has ended after its last step, so nothing about it can change.\n"+
				"Restore the old value, or run `pulumi up --replace` with its URN to launch it again.")
		}
	}
}

func wayOut(path plan.Path) string {
	if path[0] == "taskInstanceFleets" {
		return "Restore the old value. EMR allows a cluster only one task fleet, so a new one needs `pulumi up --replace`."
	}
	return "Restore the old value, or declare the group under a new name; the old one then goes to zero nodes."
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func (p planner) attributes() {
	if edit := plan.EditMap(p.have.Tags, p.want.Tags); !edit.Empty() {
		p.Add(step{Key: "edit tags", Text: fmt.Sprintf("update tags (%s)", edit), Action: editTags{edit}})
	}
	if on := ptr.Value(p.want.TerminationProtection); on != ptr.Value(p.have.TerminationProtection) {
		p.Add(step{Key: "set protection", Text: "turn termination protection " + onOff(on), Action: setProtection{on}})
	}
	if !reflect.DeepEqual(p.have.UnhealthyNodeReplacement, p.want.UnhealthyNodeReplacement) {
		on := ptr.Value(p.want.UnhealthyNodeReplacement)
		p.Add(step{Key: "set node replacement", Text: "turn unhealthy node replacement " + onOff(on), Action: setNodeReplacement{on}})
	}
	if old, level := *p.have.StepConcurrencyLevel, *p.want.StepConcurrencyLevel; old != level {
		p.Add(step{Key: "set concurrency", Text: fmt.Sprintf("set step concurrency (%d -> %d)", old, level), Action: setConcurrency{level}})
	}
	if *p.want.KeepJobFlowAliveWhenNoSteps && !*p.have.KeepJobFlowAliveWhenNoSteps {
		p.Add(step{Key: "keep alive", Text: "keep the cluster when it has no step left", Action: keepAlive{}})
	}
	if p.have.AutoTerminationPolicy != nil && p.want.AutoTerminationPolicy == nil {
		p.Add(step{Key: "remove auto-termination", Text: "remove the auto-termination policy", Action: setAutoTermination{}})
	}
}

func (p planner) managedScaling() {
	old, policy := p.have.ManagedScalingPolicy, p.want.ManagedScalingPolicy
	if policy == nil || reflect.DeepEqual(old, policy) {
		return
	}
	limits := policy.ComputeLimits
	p.Add(step{
		Key: "put managed scaling", Marks: plan.Spends, Action: setManagedScaling{policy},
		Text: fmt.Sprintf("set managed scaling to %d-%d %s", limits.MinimumCapacityUnits, limits.MaximumCapacityUnits, limits.UnitType),
	})
}

// endings come last, since nothing can follow them for sure.
func (p planner) endings() {
	if policy := p.want.AutoTerminationPolicy; policy != nil && *policy != ptr.Value(p.have.AutoTerminationPolicy) {
		p.Add(step{
			Key: "put auto-termination", Marks: plan.MayEnd, Action: setAutoTermination{policy},
			Text: fmt.Sprintf("end the cluster after %d idle seconds", policy.IdleTimeout),
		})
	}
	if !*p.want.KeepJobFlowAliveWhenNoSteps && *p.have.KeepJobFlowAliveWhenNoSteps {
		p.Add(step{Key: "end when done", Text: "end the cluster when it has no step left", Marks: plan.MayEnd, Action: endWhenDone{p.want}})
	}
}
