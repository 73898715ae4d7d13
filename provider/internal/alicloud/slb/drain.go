package slb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// RestoreKind is the step that gives drained servers their weights back. Its journal entry holds them.
const RestoreKind plan.Kind = "restore-weight"

const (
	// ProbeWeight is the least weight at which a server is sure to be checked.
	ProbeWeight = 1
	// setLimit is how long a new weight may take to show.
	setLimit = 2 * time.Minute
)

// Journal keeps the weights that a drain takes away. A reconcile.Target is one.
type Journal interface {
	Save(plan.StepID, map[string]int)
	Saved(plan.StepID) map[string]int
}

// key names an entry in the journal. It holds the group, since the program may name another by the time of the restore.
// An instance goes without its address, which the update may change.
func (g Group) key(b Backend) string {
	key := fmt.Sprintf("%s=%s %s %d", g.parameter, g.ID, b.ServerID, b.Port)
	if b.Type == "eni" {
		key += " " + b.ServerIP
	}
	return key
}

// Drained is a server with the weight that is saved for it.
type Drained struct {
	Group    Group
	ServerID string
	Weight   int
}

// ParseSaved reads the values of the restore step's journal entry.
func ParseSaved(saved map[string]int) (all []Drained) {
	for _, key := range plan.Keys(saved) {
		parameter, rest, _ := strings.Cut(key, "=")
		groupID, rest, _ := strings.Cut(rest, " ")
		serverID, _, _ := strings.Cut(rest, " ")
		group := GroupOf(groupID, nil)
		if parameter == virtualGroup.parameter {
			group = GroupOf("", &groupID)
		}
		all = append(all, Drained{group, serverID, saved[key]})
	}
	return all
}

// IsDrained reports whether an entry has a weight that a drain or a probe has given it.
func (g Group) IsDrained(j Journal, b Backend) bool {
	return j.Saved(RestoreKind.ID())[g.key(b)] > 0 && b.Weight <= ProbeWeight
}

// Drain saves the weights of some entries, sets them to 0, and gives open connections time to end. SLB has no call that
// counts those. The time is given to an entry that was at 0 already too, since nothing says for how long it has been.
func (g Group) Drain(j Journal, match Match, seconds int) []reconcile.Write {
	var entries, weighted []Backend
	zero := reconcile.Write{
		Patience: setLimit,
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			l, err := g.List(ctx)
			entries, weighted = l.Backends(match), l.Backends(func(b Backend) bool { return match(b) && b.Weight > 0 })
			if saved := j.Saved(RestoreKind.ID()); attempt.Sent && slices.ContainsFunc(weighted, func(b Backend) bool { return saved[g.key(b)] == 0 }) {
				err = reconcile.ErrOutdated // The read before the request did not list it yet.
			}
			return ToGo(len(weighted)), err
		},
		Send: func(ctx context.Context, _ *reconcile.Attempt) error {
			weights := map[string]int{}
			for _, b := range weighted {
				if !g.IsDrained(j, b) {
					weights[g.key(b)] = b.Weight
				}
			}
			j.Save(RestoreKind.ID(), weights)
			return g.Set(ctx, ptr.Map(weighted, func(b Backend) Server { return g.Server(b).At(0) }))
		},
	}
	length := time.Duration(seconds) * time.Second
	pause := reconcile.Write{Patience: length, Look: func(_ context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		return reconcile.LandedIf(attempt.Overdue || length == 0 || len(entries) == 0, "open connections are ending"), nil
	}}
	return []reconcile.Write{zero, pause}
}

// Restore gives the matching entries their saved weights back, unless someone has given them others meanwhile.
// One that reads as restored is sent too, since the read may be from before the drain.
func (g Group) Restore(j Journal, match Match) reconcile.Write {
	var servers []Server
	return reconcile.Write{
		Patience: setLimit,
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			l, err := g.List(ctx)
			servers = nil
			for _, b := range l.Backends(match) {
				weight := j.Saved(RestoreKind.ID())[g.key(b)]
				if shows := b.Weight == weight; weight > 0 && (shows && !attempt.Sent || !shows && b.Weight <= ProbeWeight) {
					servers = append(servers, g.Server(b).At(weight))
				}
			}
			if errors.Is(err, reconcile.ErrGone) {
				err = nil // The weights have gone with the group.
			}
			return ToGo(len(servers)), err
		},
		Send: func(ctx context.Context, _ *reconcile.Attempt) error { return g.Set(ctx, servers) },
	}
}

// ToGo is the progress of a write that has some servers left to change.
func ToGo(servers int) reconcile.Progress {
	return reconcile.LandedIf(servers == 0, plan.Count(servers, "server")+" to go")
}
