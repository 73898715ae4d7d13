package slbattachment

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Migrate(state *State, phrase string) *reconcile.JournalEntry {
	if id, ok := strings.CutPrefix(phrase, "confirm "); ok {
		return reconcile.NewEntry(attachKind.ID(), plan.At("instanceIds", id))
	} else if phrase == "even out the weights" {
		state.UnevenWeights = new(true)
	}
	return nil
}
