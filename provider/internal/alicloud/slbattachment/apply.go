package slbattachment

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// batchSize is the most servers that one call takes.
const batchSize = 20

// server is an entry as requests carry it. Nil leaves a value alone.
type server struct {
	ServerID                      string
	Type                          ServerType
	ServerIP, Weight, Description *string
}

func (b backend) server() server {
	return server{ServerID: b.ServerID, Type: b.Type, ServerIP: ptr.NonZero(b.ServerIP)}
}

func (s session) send(ctx context.Context, call func(context.Context, string, alicloud.Params, any) error, action string, servers []server) error {
	params := alicloud.Params{"LoadBalancerId": s.State().LoadBalancerID, "BackendServers": alicloud.JSON(servers)}
	return goneIfUnknown(call(ctx, action, params, nil))
}

// none is the poll for a balancer on which nothing is left to do.
func (s session) none(left func(balancer) int) wait.Poll {
	return func(ctx context.Context) (string, error) {
		b, err := s.balancer(ctx)
		if count := left(b); err == nil && count > 0 {
			return plan.Count(count, "server") + " to go", nil
		}
		return wait.Done, err
	}
}

type attach struct {
	IDs    []string
	Weight int
}

// apply works out before each attempt which servers are missing, because adding one that is there fails the whole call.
func (a attach) apply(ctx context.Context, s session) error {
	state := s.State()
	for batch := range slices.Chunk(a.IDs, batchSize) {
		var missing []string
		err := alicloud.Transition{
			What: "the balancer to list its new servers", Repeated: []string{"BackendServer.AlreadyExists"},
			Look: s.none(func(b balancer) int {
				missing = plan.Without(batch, ptr.Map(b.backends(state.among(batch)), serverID))
				return len(missing)
			}),
			Send: func(ctx context.Context) error {
				err := s.send(ctx, s.slb.CallOnce, "AddBackendServers", ptr.Map(missing, func(id string) server {
					return server{ServerID: id, Type: *state.ServerType, Weight: new(strconv.Itoa(a.Weight)), Description: &state.OwnerTokens[0]}
				}))
				if err == nil || errors.Is(err, transport.ErrUnclear) {
					s.Owe(debtsFor(missing)...)
				}
				return err
			},
		}.Drive(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// takeOver makes servers this attachment's own that were attached by hand, by a predecessor or by a killed create.
type takeOver struct {
	IDs    []string
	Weight int
}

func (a takeOver) apply(ctx context.Context, s session) error {
	return s.set(ctx, a.IDs, a.Weight, &s.State().OwnerTokens[0])
}

type reweigh struct {
	IDs    []string
	Weight int
}

func (a reweigh) apply(ctx context.Context, s session) error { return s.set(ctx, a.IDs, a.Weight, nil) }

// set names only servers that it has just seen attached: what the call does with any other is not documented.
func (s session) set(ctx context.Context, ids []string, weight int, token *string) error {
	among := s.State().among(ids)
	astray := func(b backend) bool {
		return among(b) && (b.Weight != weight || token != nil && b.Description != *token)
	}
	b, err := s.balancer(ctx)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(b.backends(astray), batchSize) {
		servers := ptr.Map(batch, backend.server)
		for i := range servers {
			servers[i].Weight, servers[i].Description = new(strconv.Itoa(weight)), token
		}
		if err := s.send(ctx, s.slb.Call, "SetBackendServers", servers); err != nil {
			return err
		}
	}
	return wait.AtMost(ctx, alicloud.ShowLimit, "the balancer to show the change", s.none(func(b balancer) int { return len(b.backends(astray)) }))
}

type detach struct{ IDs []string }

func (a detach) apply(ctx context.Context, s session) error {
	b, err := s.balancer(ctx)
	if err != nil {
		return err
	}
	if err := s.remove(ctx, s.State().removable(b, a.IDs)); err != nil {
		return err
	}
	s.Repay(debtsFor(a.IDs)...)
	return nil
}

// removable returns the entries to remove for some servers: those that are still this attachment's, and those that
// it has sent and the balancer does not list yet. Removing one that is not there does no harm.
func (s State) removable(b balancer, ids []string) []backend {
	among := s.among(ids)
	entries := b.backends(func(entry backend) bool { return among(entry) && s.owns(entry) })
	for _, id := range plan.Without(ids, ptr.Map(b.backends(among), serverID)) {
		if s.Owes(unconfirmed + id) {
			entries = append(entries, backend{ServerID: id, Type: *s.ServerType})
		}
	}
	return entries
}

func (s session) remove(ctx context.Context, entries []backend) error {
	if len(entries) == 0 {
		return nil
	}
	for batch := range slices.Chunk(entries, batchSize) {
		if err := s.send(ctx, s.slb.Call, "RemoveBackendServers", ptr.Map(batch, backend.server)); err != nil {
			return err
		}
	}
	state := s.State()
	among := state.among(ptr.Map(entries, serverID))
	return wait.Until(ctx, "the balancer to drop its servers", s.none(func(b balancer) int {
		return len(b.backends(func(entry backend) bool { return among(entry) && state.owns(entry) }))
	}))
}
