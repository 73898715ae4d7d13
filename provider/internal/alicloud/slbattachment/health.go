package slbattachment

import (
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/slb"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const awaitKind plan.Kind = "await-health"

func (a Args) waits() bool { return ptr.Value(a.WaitForHealthy) }

// isGentle reports whether servers come and go in several steps. A preview shows those even before it knows the servers,
// as it does not when their instances are being replaced.
func (a Args) isGentle() bool { return a.waits() || ptr.Value(a.DrainSeconds) > 0 }

// awaitHealth waits for the servers that are being attached, and for those that an earlier run has waited for in vain.
func (p planner) awaitHealth(attaching []string) {
	if !p.Want.waits() {
		return
	}
	ids := slices.Concat(attaching, plan.Keys(p.Have.Journal.Saved(awaitKind.ID())))
	if shown := p.Shown(awaitKind.ID()); shown != nil && p.Have.Journal.Entry(awaitKind.ID()) == nil {
		ids = append(ids, shown.Action.(awaitHealth).IDs...) // A run that was killed has attached them, and left no journal.
	}
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return !slices.Contains(p.Want.InstanceIDs, id) })
	if idle := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !p.knowsWeightOf(id) || p.weightOf(id) > 0 }); len(idle) > 0 {
		p.Warn("waitForHealthy does not wait for %s: a server at weight 0 gets no traffic, and may not be checked", plan.List(idle))
		ids = plan.Without(ids, idle)
	}
	text := "wait for the health checks of " + plan.List(ids)
	if !p.Known(plan.At("instanceIds")) {
		text = "wait for the health checks of the new servers"
	} else if len(ids) == 0 {
		return
	}
	p.Add(step{ID: awaitKind.ID(), Text: text, Action: awaitHealth{ids}})
}

type awaitHealth struct{ IDs []string }

func (a awaitHealth) Writes(s session) []write {
	objection := func(survey slb.Survey) string { return s.State().ailments(survey, a.IDs) }
	return []write{s.group.Await(slb.HealthLimit, objection, adviseHealth("The new servers stay attached, and no old one has left"))}
}

// awaitOthers keeps servers in service while one that is to stay is unhealthy. It needs no journal, so it holds even
// after a killed run and a refresh have lost track of which ones are new.
func (s session) awaitOthers(leaving, staying []string) []write {
	if len(staying) == 0 {
		return nil
	}
	objection := func(survey slb.Survey) string {
		state := s.State()
		mayServe := func(b backend) bool { return b.Weight > 0 && survey.Health(b) != slb.Unhealthy }
		if !slices.ContainsFunc(survey.Backends(state.ownAmong(leaving)), mayServe) {
			return ""
		}
		return state.ailments(survey, staying)
	}
	return []write{s.group.Await(slb.HealthLimit, objection, adviseHealth("So the old servers stay in service"))}
}

// ailments says why some servers do not count as healthy, and is empty if they do. Those at weight 0 are left out.
func (s State) ailments(survey slb.Survey, ids []string) string {
	among := s.among(ids)
	found := survey.Ailments(func(b backend) bool { return among(b) && b.Weight > 0 })
	found[slb.Detached] = plan.Without(ids, slb.ServerIDs(survey.Backends(among)))
	return found.String()
}

func adviseHealth(outcome string) string {
	return fmt.Sprintf("%s. Put that right, or take the server out of instanceIds, or turn waitForHealthy off, and run `pulumi up` again", outcome)
}
