package instance

import (
	"strings"
	"time"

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
	for _, debt := range state.Journal.Debts {
		switch name, isDisk := strings.CutPrefix(debt, "attach data disk "); {
		case isDisk:
			state.UnattachedDataDisks = append(state.UnattachedDataDisks, name)
		case debt == "start again":
			entries = append(entries, reconcile.NewEntry(startKind.ID()))
		case debt == "finish stopping":
			stop := reconcile.NewEntry(stopKind.ID())
			stop.SentAt = time.Now().UTC().Format(time.RFC3339) // The time was not kept, so reads may still be behind.
			entries = append(entries, stop)
		default:
			input := strings.TrimSuffix(strings.TrimPrefix(debt, "send "), " again")
			entries = append(entries, reconcile.NewEntry(guestSettingsKind.Of(input), plan.At(input)))
		}
	}
	return entries
}

func migratePending(pending reconcile.PendingStep) reconcile.JournalEntry {
	if name, ok := strings.CutPrefix(pending.Step, "add data disk "); ok {
		return pending.Migrated(addDiskKind.Of(name), plan.At("dataDisks", name))
	}
	if label, ok := strings.CutPrefix(pending.Step, "grow "); ok {
		d := disk{}
		if label != d.label() {
			d.Name = strings.TrimPrefix(label, "data disk ")
		}
		return pending.Migrated(growDiskKind.Of(d.Name), d.path("size"))
	}
	switch pending.Step {
	case "replace the system disk":
		return pending.Migrated(reimageKind.ID(), plan.At("imageId"))
	case "change type":
		return pending.Migrated(changeTypeKind.ID(), plan.At("instanceType"))
	case "set bandwidth":
		return pending.Migrated(bandwidthKind.ID(), plan.At("internetMaxBandwidthOut"))
	}
	return pending.Migrated(convertKind.Of(strings.TrimPrefix(pending.Step, "convert to ")), plan.At("instanceChargeType"))
}
