package slbattachment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// action is the plain data of a step, with the way to carry it out.
type action interface {
	apply(context.Context, session) error
}

type step = plan.Step[action]

func validate(a Args, r *plan.Review) {
	if slices.Contains(a.InstanceIDs, "") && r.Known(plan.At("instanceIds")) {
		r.Refuse(plan.At("instanceIds"), "may not hold an empty ID")
	}
}

// planUpdate adds before it removes, so that the balancer never has fewer servers than it needs.
func planUpdate(have State, want Args, p *plan.Plan[action]) {
	weight := *want.Weight
	atWeight := fmt.Sprintf(" at weight %d", weight)
	if !p.Known(plan.At("weight")) {
		atWeight = ""
	} else if weights := have.weights(); len(weights) > 1 && !p.Differs("weight") {
		// At apply this means ignoreChanges, and want holds one server's stray weight, which may be that of a drained one.
		p.Warn("the servers differ in weight. Unless weight is under ignoreChanges, this update will set the weight of each to %d", weight)
		weight, atWeight = slices.Max(weights), ""
	}
	missing := plan.Without(want.InstanceIDs, have.InstanceIDs)
	if len(missing) > 0 {
		p.Add(step{Key: "attach", Text: "attach " + list(missing) + atWeight, Action: attach{missing, weight}})
	}
	staying := plan.Without(want.InstanceIDs, missing)
	if ids := plan.Without(staying, have.owned()); len(ids) > 0 {
		p.Add(step{Key: "take over", Text: "take over the attached " + list(ids) + atWeight, Action: takeOver{ids, weight}})
	}

	var astray []string
	for _, server := range have.BackendServers {
		if server.Weight != weight && slices.Contains(staying, server.ServerID) && p.Differs("weight") {
			astray = append(astray, server.ServerID)
		}
	}
	if astray = slices.Compact(astray); len(astray) > 0 {
		p.Add(step{Key: "reweigh", Text: fmt.Sprintf("set the weight of %s to %d", list(astray), weight), Action: reweigh{astray, weight}})
	}

	if ids := plan.Without(have.held(), want.InstanceIDs); len(ids) > 0 && p.Known(plan.At("instanceIds")) {
		p.Add(step{Key: "detach", Text: "detach " + list(ids), Marks: plan.Interrupts, Action: detach{ids}})
	}
}

func (s State) owned() []string {
	return ptr.Map(s.BackendServers, func(server BackendServer) string { return server.ServerID })
}

// weights lists the different weights that the servers have.
func (s State) weights() []int {
	weights := ptr.Map(s.BackendServers, func(server BackendServer) int { return server.Weight })
	slices.Sort(weights)
	return slices.Compact(weights)
}

// evenOut is a debt from when the weights drift apart until the next update. State has room for only one of them, so
// a program that names that one would otherwise show no diff.
const evenOut = "even out the weights"

// unconfirmed starts a debt for a server that was sent to the balancer and has not been seen there.
const unconfirmed = "confirm "

func debtsFor(ids []string) []string {
	return ptr.Map(ids, func(id string) string { return unconfirmed + id })
}

// held lists the servers that are this attachment's, or may be although no read has shown them yet.
func (s State) held() []string {
	ids := s.owned()
	for _, debt := range ptr.Value(s.Bookkeeping).Debts {
		if id, ok := strings.CutPrefix(debt, unconfirmed); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func list(ids []string) string {
	const shown = 8
	if len(ids) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
	}
	return strings.Join(ids, ", ")
}
