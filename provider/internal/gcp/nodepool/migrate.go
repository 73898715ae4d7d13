package nodepool

import (
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Migrate moves the open operation of release 0.1.0 into the journal. One that matters came with a debt or an unfinished create.
func (resource) Migrate(state *State, _ string) *reconcile.JournalEntry {
	open := state.Operation
	if state.Operation = nil; open == nil {
		return nil
	}
	entry := reconcile.NewEntry(plan.Launch.ID())
	if state.Journal.CreationToken = open.CreateToken; open.CreateToken == nil {
		entry = reconcile.NewEntry(updateKind.ID(), ptr.Map(open.UpdateMask, inputAt)...)
	}
	entry.Operation, entry.StartedFrom = ptr.Value(open.Name), ptr.Value(open.FromEtag)
	return entry
}
