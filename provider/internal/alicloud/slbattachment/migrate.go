package slbattachment

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Migrate reads the phrases by which release 0.1.0 knew its unfinished work.
func (resource) Migrate(state *State) []reconcile.JournalEntry {
	var unconfirmed plan.Paths
	for _, debt := range state.Journal.Debts {
		if id, ok := strings.CutPrefix(debt, "confirm "); ok {
			unconfirmed = append(unconfirmed, plan.At("instanceIds", id))
		} else if debt == "even out the weights" {
			state.UnevenWeights = new(true)
		}
	}
	if len(unconfirmed) == 0 {
		return nil
	}
	return []reconcile.JournalEntry{reconcile.NewEntry(attachKind.ID(), unconfirmed...)}
}
