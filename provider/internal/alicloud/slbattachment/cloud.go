package slbattachment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// cloud implements lifecycle.Cloud.
type cloud struct {
	regional.Cloud[Args]
	// turns maps each balancer's ID to a lock.
	turns *sync.Map
}

type target = lifecycle.Target[State]

func (c cloud) open(t target) session { return session{t, c.API(alicloud.SLB, t.State().Args)} }

// Locate reads [<region>/]<balancer>[:<server>,<server>...].
func (c cloud) Locate(ctx context.Context, importID string) (string, Args, error) {
	place, servers, named := strings.Cut(importID, ":")
	id, args, err := c.Cloud.Locate(ctx, place)
	args.LoadBalancerID = id
	if named {
		args.InstanceIDs = strings.Split(servers, ",")
	}
	if err == nil && slices.Contains(args.InstanceIDs, "") {
		err = fmt.Errorf("the import ID %q names an empty server; the form is <balancer>:<server>,<server>", importID)
	}
	return id, args, err
}

// Marked finds nothing: what a killed create has attached costs nothing, and the next create takes it over.
func (cloud) Marked(context.Context, Args, lifecycle.Mark) ([]lifecycle.Marked, error) {
	return nil, nil
}

// Unmark has nothing to do, since Launch leaves no mark.
func (cloud) Unmark(context.Context, target, string) error { return nil }

// Settle has nothing to wait for: a balancer shows that it is busy only by turning a write away.
// It begins each round of an update, whose plan deals with uneven weights.
func (cloud) Settle(_ context.Context, t target) error {
	t.Repay(evenOut)
	return nil
}

// Launch writes nothing. The steps that follow attach the servers, so the token is in state whatever becomes of them.
func (c cloud) Launch(ctx context.Context, t target, _ lifecycle.Mark) (string, error) {
	const tooNew = 30 * time.Second
	id := t.State().LoadBalancerID
	err := wait.AtMost(ctx, tooNew, "load balancer "+id, func(ctx context.Context) (string, error) {
		if _, err := c.open(t).balancer(ctx); !errors.Is(err, lifecycle.ErrGone) {
			return wait.Done, err
		}
		return "not found", nil
	})
	if errors.Is(err, wait.ErrTooLong) {
		return "", fmt.Errorf("loadBalancerId: there is no load balancer %s in %s", id, *t.State().Region)
	} else if err != nil {
		return "", err
	}
	t.Record(func(state *State) { state.OwnerTokens, state.InstanceIDs = []string{newToken()}, nil })
	return id, nil
}

func (c cloud) Apply(ctx context.Context, t target, a action) error {
	return c.inTurn(ctx, t, func(s session) error { return a.apply(ctx, s) })
}

func (c cloud) Delete(ctx context.Context, t target) error {
	return c.inTurn(ctx, t, func(s session) error {
		b, err := s.balancer(ctx)
		if err != nil {
			return err
		}
		state := t.State()
		entries := state.removable(b, slices.Concat(state.held(), ptr.Map(b.backends(state.owns), serverID)))
		if len(entries) > 0 && b.DeleteProtection == "on" && ptr.Value(state.DeleteProtectionValidation) {
			return fmt.Errorf("the load balancer %s has delete protection on. Turn that off, or set deleteProtectionValidation "+
				"to false and run `pulumi up` first", state.LoadBalancerID)
		}
		return s.remove(ctx, entries)
	})
}

// inTurn runs one attachment's work on a balancer at a time. Otherwise a server that one takes over could be
// detached by another that has just read it as its own.
func (c cloud) inTurn(ctx context.Context, t target, work func(session) error) error {
	lock, _ := c.turns.LoadOrStore(t.State().LoadBalancerID, make(chan struct{}, 1))
	turn := lock.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
		return work(c.open(t))
	case <-ctx.Done():
		return fmt.Errorf("waiting for another attachment of the same balancer: %w", ctx.Err())
	}
}
