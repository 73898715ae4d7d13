package emrcluster

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Migrate reads the phrases by which release 0.1.0 knew its unfinished work.
func (resource) Migrate(state *State) (entries []reconcile.JournalEntry) {
	if state.Journal.Creating() && state.CreateTime == nil {
		state.Args = state.launched() // It was never read, so state holds what was asked for.
	}
	for _, pending := range state.Journal.Pending {
		entries = append(entries, migratePending(pending))
	}
	return entries
}

func migratePending(pending reconcile.PendingStep) reconcile.JournalEntry {
	if pending.Step == "convert the cluster" {
		return pending.Migrated(convertClusterKind.ID(), plan.At("paymentType"))
	}
	for _, old := range []struct {
		prefix string
		kind   plan.Kind
		path   plan.Path
	}{
		{"add the group ", addGroupKind, nil},
		{"grow the disks of ", growDisksKind, plan.At("dataDisks", "size")},
		{"grow ", growKind, plan.At("nodeCount")},
		{"shrink ", shrinkKind, plan.At("nodeCount")},
		{"convert ", convertGroupKind, plan.At("paymentType")},
	} {
		if name, ok := strings.CutPrefix(pending.Step, old.prefix); ok {
			return pending.Migrated(old.kind.Of(name), groupPath(name, old.path...))
		}
	}
	return pending.Migrated(addScriptsKind.ID(), plan.At("bootstrapScripts"))
}
