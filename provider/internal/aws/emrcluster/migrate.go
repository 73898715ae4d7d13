package emrcluster

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Migrate takes any phrase that is none of the others for the key of a set whose size was awaited.
func (resource) Migrate(state *State, phrase string) *reconcile.JournalEntry {
	if _, exists := state.sizes()[phrase]; exists {
		return reconcile.NewEntry(growKind.Of(phrase), state.sizePaths(phrase)...)
	} else if key, ok := strings.CutSuffix(phrase, " (settings)"); ok {
		return reconcile.NewEntry(reconfigureKind.Of(key), plan.At("configurations"), state.settingsPath(key))
	} else if phrase == "submit steps" {
		return reconcile.NewEntry(submitKind.ID())
	} else if key := strings.TrimPrefix(phrase, "add "); phrase != reconcile.UnfinishedCreate {
		return reconcile.NewEntry(addKind.Of(key), state.pathOf(key))
	}
	if state.Arn == nil {
		state.Args = state.launched() // It was never read, so state holds what was asked for.
	}
	return nil
}
