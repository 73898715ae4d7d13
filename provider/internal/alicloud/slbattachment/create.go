package slbattachment

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// launch needs no creation tag: what a killed create has attached costs nothing, and the next create takes it over.
func (p planner) launch() {
	ids, servers := p.Want.InstanceIDs, "the servers"
	if p.Known(plan.At("instanceIds")) {
		servers = list(ids)
	}
	launched := State{Args: p.Want}
	launched.InstanceIDs = nil
	p.Launch(step{Text: "attach " + servers + p.atWeight(), Changes: changesTo(ids), Action: launch{ids, p.weight()}}, launched)
}

type launch attach

func (a launch) Writes(s session) []write {
	const tooNew = 30 * time.Second
	find := write{Patience: tooNew, Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		state := s.State()
		switch _, err := s.balancer(ctx); {
		case errors.Is(err, reconcile.ErrGone) && attempt.Overdue:
			return reconcile.Progress{}, fmt.Errorf("loadBalancerId: there is no load balancer %s in %s", state.LoadBalancerID, *state.Region)
		case errors.Is(err, reconcile.ErrGone):
			return reconcile.Absent("no such balancer yet"), nil
		case err != nil:
			return reconcile.Progress{}, err
		}
		// From here on the token is in state, whatever becomes of the servers.
		s.ID = state.LoadBalancerID
		s.Record(func(state *State) { state.OwnerTokens = []string{newToken()} })
		return reconcile.Landed(), nil
	}}
	return append([]write{find}, attach(a).Writes(s)...)
}
