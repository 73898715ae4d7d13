package reconcile

import (
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// format is the version of the state that this release writes.
const format = 1

// UnfinishedCreate is the phrase that a Migrator gets for a create that release 0.1.0 did not finish.
const UnfinishedCreate = "finish the create"

// open returns a call's state in today's format, with a journal of its own.
func (r *Reconciler[A, S, C]) open(call Call[A, S]) (S, error) {
	state := r.hideTags(call, call.State)
	journal := ptr.Value(journalOf(&state))
	journaled(&state).Journal = &journal
	if written := ptr.Value(journal.Format); written > format {
		return state, fmt.Errorf("this state has the format %d, and this release of the provider reads up to %d. Use a newer one", written, format)
	}
	if migrator, ok := r.resource.(Migrator[S]); ok && journal.Format == nil {
		migrate := func(phrase string, complete func(*JournalEntry)) {
			if entry := migrator.Migrate(&state, phrase); entry != nil {
				complete(entry)
				journal.merge(*entry)
			}
		}
		if journal.Creating() {
			migrate(UnfinishedCreate, func(*JournalEntry) {})
		}
		for _, p := range journal.Pending {
			migrate(p.Step, func(e *JournalEntry) {
				e.Once, e.SentAt, e.StartedFrom, e.Unpaid = true, p.SentAt, ptr.Value(p.StartedFrom), p.Unpaid != nil
			})
		}
		for _, debt := range journal.Debts {
			migrate(debt, func(*JournalEntry) {})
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

// merge adds an entry, or only its paths if its step has one already.
func (j *Journal) merge(entry JournalEntry) {
	if earlier := j.Entry(entry.ID()); earlier != nil {
		earlier.Paths = withPaths(entry.Paths, earlier)
		entry = *earlier
	}
	j.put(entry.ID(), &entry)
}
