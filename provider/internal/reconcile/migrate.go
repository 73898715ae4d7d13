package reconcile

import (
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// format is the version of the state that this release writes.
const format = 1

// open returns a state in today's format, with a journal of its own.
func (r *Reconciler[A, S, C]) open(state S) (S, error) {
	journal := ptr.Value(journalOf(&state))
	journaled(&state).Journal = &journal
	if written := ptr.Value(journal.Format); written > format {
		return state, fmt.Errorf("this state has the format %d, and this release of the provider reads up to %d. Use a newer one", written, format)
	}
	if migrator, ok := r.resource.(Migrator[S]); ok && journal.Format == nil {
		for _, entry := range migrator.Migrate(&state) {
			if journal.Entry(entry.ID()) == nil {
				journal.put(entry.ID(), &entry)
			}
		}
	}
	journal.Format, journal.Pending, journal.Debts = new(format), nil, nil
	return state, nil
}

// newState returns the state of a resource that has no history.
func newState[A, S any](args A) (state S) {
	journaled(&state).Journal = &Journal{Format: new(format)}
	return withArgs(state, args)
}

// Migrated returns the entry that stands for p in today's journal.
func (p PendingStep) Migrated(id plan.StepID, paths ...plan.Path) JournalEntry {
	entry := NewEntry(id, paths...)
	entry.Once, entry.SentAt, entry.StartedFrom, entry.Unpaid = true, p.SentAt, ptr.Value(p.StartedFrom), p.Unpaid != nil
	return entry
}
