package slbattachment

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// attach adds the servers that are missing, and takes over those that were attached by hand, by a predecessor or by a
// killed create.
type attach struct {
	IDs    []string
	Weight int
}

func (a attach) Writes(s session) (writes []write) {
	for batch := range slices.Chunk(a.IDs, batchSize) {
		// Each attempt sends only what is missing, because adding a server that is there fails the whole call.
		var missing []string
		writes = append(writes, write{
			Look: s.nothingLeft(func(b balancer, _ reconcile.Attempt) int {
				missing = plan.Without(batch, ptr.Map(b.backends(s.State().among(batch)), serverID))
				return len(missing)
			}),
			Send: func(ctx context.Context, _ *reconcile.Attempt) error {
				state := s.State()
				err := s.send(ctx, s.slb.CallOnce, "AddBackendServers", ptr.Map(missing, func(id string) server {
					return server{ServerID: id, Type: state.serverType(), Weight: new(strconv.Itoa(a.Weight)), Description: &state.OwnerTokens[0]}
				}))
				if alicloud.HasCode(err, "BackendServer.AlreadyExists") {
					return reconcile.TooSoon(err) // The look was behind.
				}
				if alicloud.HasCode(err, "ObtainIpFail") {
					return fmt.Errorf("%w\ninstanceIds: each of %s must exist and be running. Start it or correct its ID, and run `pulumi up` again", err, list(missing))
				}
				return err
			},
		})
	}
	return append(writes, s.set(a.IDs, a.Weight, true))
}

type setWeight attach

func (a setWeight) Writes(s session) []write { return []write{s.set(a.IDs, a.Weight, false)} }

// set names only servers that it has just seen attached: what the call does with any other is not documented.
func (s session) set(ids []string, weight int, takeOver bool) write {
	var servers []server
	return write{
		Patience: 2 * time.Minute,
		Look: s.nothingLeft(func(b balancer, _ reconcile.Attempt) int {
			state := s.State()
			servers = nil
			for _, entry := range b.backends(state.among(ids)) {
				wanted := entry.server()
				if wanted.Weight = new(strconv.Itoa(weight)); takeOver {
					wanted.Description = &state.OwnerTokens[0]
				}
				if entry.Weight != weight || takeOver && entry.Description != state.OwnerTokens[0] {
					servers = append(servers, wanted)
				}
			}
			return len(servers)
		}),
		Send: func(ctx context.Context, _ *reconcile.Attempt) error {
			return s.send(ctx, s.slb.Call, "SetBackendServers", servers)
		},
	}
}

type detach struct{ IDs []string }

// Writes looks again after a rejection, since SLB may turn the call down for a server that is off the balancer anyway.
func (a detach) Writes(s session) []write {
	state := s.State()
	var entries []backend
	// listedOnly leaves out the servers that were only sent, once SLB has said that it does not know one.
	var rejected, listedOnly bool
	return []write{{
		Look: s.nothingLeft(func(b balancer, attempt reconcile.Attempt) int {
			if entries = state.removable(b, a.IDs); attempt.Sent || listedOnly {
				entries = b.backends(func(entry backend) bool { return state.among(a.IDs)(entry) && state.owns(entry) })
			}
			return len(entries)
		}),
		Send: func(ctx context.Context, _ *reconcile.Attempt) error {
			err := s.send(ctx, s.slb.Call, "RemoveBackendServers", ptr.Map(entries, backend.server))
			if unknown := alicloud.HasCode(err, "ObtainIpFail"); unknown || alicloud.IsRejection(err) && !rejected {
				rejected, listedOnly = true, listedOnly || unknown
				return reconcile.TooSoon(err)
			}
			return err
		},
	}}
}

// removable returns the entries to remove for some servers: those that are still this attachment's, and those that
// it has sent and the balancer does not list yet. Removing one that is not there does no harm.
func (s State) removable(b balancer, ids []string) []backend {
	among := s.among(ids)
	entries := b.backends(func(entry backend) bool { return among(entry) && s.owns(entry) })
	for _, id := range plan.Without(ids, ptr.Map(b.backends(among), serverID)) {
		if s.Journal.InDoubt("instanceIds", id) {
			entries = append(entries, backend{ServerID: id, Type: s.serverType()})
		}
	}
	return entries
}
