package slbattachment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type observation = reconcile.Observation[State]

// Observe is never busy: a balancer shows that only by turning a write away.
func (resource) Observe(ctx context.Context, s session, query reconcile.Query[Args]) (seen observation, _ error) {
	b, err := s.balancer(ctx)
	if err != nil {
		return seen, err
	}
	state, declared := s.State(), query.Declared
	if s.Purpose == reconcile.Importing {
		return adopt(state, b)
	}
	if len(state.OwnerTokens) == 0 {
		// The state has been edited, or is a partial one of `get`. As in an import, the servers tell what it lacks.
		ids := slices.Concat(state.InstanceIDs, state.owned())
		if len(ids) == 0 {
			return adopt(state, b)
		}
		state.claim(b.backends(state.among(ids)))
	}
	state.ServerType = new(state.serverType())
	owned := b.backends(state.owns)
	// A declared server that has another owner is attached all the same. Reporting it missing would start a tug of war.
	state.describe(owned, slices.Concat(owned, b.backends(state.among(declared.InstanceIDs))))

	// Weights that others have made uneven are drift, which only a refresh takes in.
	toEven := s.Purpose == reconcile.Refreshing || state.UnevenWeights != nil || state.Journal.Touches("weight")
	state.UnevenWeights = ptr.NonZero(toEven && len(state.weights()) > 1)
	state.Weight = declared.Weight
	if i := slices.IndexFunc(owned, func(entry backend) bool { return entry.Weight != ptr.Value(declared.Weight) }); i >= 0 {
		state.Weight = &owned[i].Weight
	}
	if s.Purpose == reconcile.Refreshing {
		state.TakenOverIDs = state.InstanceIDs
	}
	if state.TakenOverIDs = plan.Without(state.TakenOverIDs, state.owned()); len(state.TakenOverIDs) > 0 {
		seen.Warnings = append(seen.Warnings, "another attachment has taken over "+list(state.TakenOverIDs)+", which this one will therefore not detach")
	}
	// Without any of its servers, nothing shows that this is the balancer that the attachment was made on.
	seen.State, seen.NotFound = state, len(state.InstanceIDs) == 0 && len(s.State().InstanceIDs) > 0
	return seen, nil
}

func (s *State) describe(owned, attached []backend) {
	s.BackendServers = ptr.Map(owned, func(b backend) BackendServer { return BackendServer{b.ServerID, b.Weight, b.Type} })
	s.InstanceIDs = slices.Compact(slices.Sorted(slices.Values(ptr.Map(attached, serverID))))
}

// claim makes entries the attachment's own without writing to them.
func (s *State) claim(entries []backend) {
	s.describe(entries, entries)
	s.OwnerTokens = []string{newToken()}
	for _, entry := range entries {
		if entry.hasToken() && !slices.Contains(s.OwnerTokens, entry.Description) {
			s.OwnerTokens = append(s.OwnerTokens, entry.Description)
		}
	}
}

// adopt takes the servers that the import ID names, or else all. An attachment has one type and one weight, so it
// gets the commonest of each.
func adopt(state State, b balancer) (seen observation, _ error) {
	named := state.InstanceIDs
	entries := b.backends(func(entry backend) bool { return len(named) == 0 || slices.Contains(named, entry.ServerID) })
	if missing := plan.Without(named, ptr.Map(entries, serverID)); len(missing) > 0 {
		return seen, fmt.Errorf("the load balancer %s does not have %s", state.LoadBalancerID, list(missing))
	}
	if len(entries) == 0 {
		return seen, fmt.Errorf("the load balancer %s has no servers to import", state.LoadBalancerID)
	}
	all := ptr.Map(entries, serverID)

	state.ServerType = new(commonest(entries, func(entry backend) ServerType { return entry.Type }))
	entries = b.backends(state.among(all))
	state.Weight = new(commonest(entries, func(entry backend) int { return entry.Weight }))
	state.claim(entries)
	var astray []string
	for _, entry := range entries {
		if entry.Weight != *state.Weight {
			astray = append(astray, entry.ServerID)
		}
	}

	separately := func(ids []string) string {
		return fmt.Sprintf("To manage them separately, import %s:%s", state.LoadBalancerID, strings.Join(ids, ","))
	}
	if others := plan.Without(all, state.InstanceIDs); len(others) > 0 {
		seen.Warnings = append(seen.Warnings, fmt.Sprintf("servers of another type than %s are left out. %s", *state.ServerType, separately(others)))
	}
	if len(astray) > 0 {
		seen.Warnings = append(seen.Warnings, fmt.Sprintf("some servers have another weight than %d, which an update after the next refresh would give them. %s",
			*state.Weight, separately(astray)))
	}
	seen.State = state
	return seen, nil
}

func commonest[T comparable](entries []backend, of func(backend) T) (best T) {
	counts := map[T]int{}
	for _, entry := range entries {
		if counts[of(entry)]++; counts[of(entry)] > counts[best] {
			best = of(entry)
		}
	}
	return best
}
