package emrcluster

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Migrate reads the phrases by which release 0.1.0 knew its unfinished work.
func (resource) Migrate(state *State) (entries []reconcile.JournalEntry) {
	if state.Journal.Creating() && state.Arn == nil {
		state.Args = state.launched() // It was never read, so state holds what was asked for.
	}
	for _, pending := range state.Journal.Pending {
		if key, isSet := strings.CutPrefix(pending.Step, "add "); isSet {
			entries = append(entries, pending.Migrated(addKind.Of(key), state.pathOf(key)))
		} else {
			entries = append(entries, pending.Migrated(submitKind.ID()))
		}
	}
	for _, debt := range state.Journal.Debts {
		key, isSettings := strings.CutSuffix(debt, " (settings)")
		switch _, exists := state.sizes()[key]; {
		case isSettings:
			entries = append(entries, reconcile.NewEntry(reconfigureKind.Of(key), plan.At("configurations"), state.settingsPath(key)))
		case exists:
			entries = append(entries, reconcile.NewEntry(growKind.Of(key), state.sizePaths(key)...))
		default:
			entries = append(entries, reconcile.NewEntry(addKind.Of(key), state.pathOf(key)))
		}
	}
	return entries
}
