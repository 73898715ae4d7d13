package reconcile

import (
	"context"
	"errors"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// owing makes a write journal later steps before its request leaves. Any that has run already is owed anew, unless the
// request is turned down.
func (r *runner[S, C]) owing(later []plan.StepID, w Write) Write {
	send := w.Send
	if send == nil || len(later) == 0 {
		return w
	}
	w.Send = func(ctx context.Context, attempt *Attempt) error {
		before := r.target.readJournal()
		for _, id := range later {
			r.target.edit(func(j *Journal) { j.put(id, NewEntry(id)) })
		}
		err := send(ctx, attempt)
		arrived := err == nil || errors.Is(err, transport.ErrUnclear) || errors.Is(err, ErrUnpaid)
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, id := range later {
			if arrived {
				delete(r.ended, id)
			} else {
				r.target.edit(func(j *Journal) { j.put(id, before.Entry(id)) })
			}
		}
		return err
	}
	return w
}

// oweForSkipped journals what previewed steps owe that the live plan finds done, and reports whether there was any.
// A run that was killed may have made their writes. It has left no journal, so only the cloud can say that nothing is owed.
func (u *update[A, S, C]) oweForSkipped(live *Planner[A, S, C], seen Observation[S]) (owed bool) {
	for _, step := range u.previewed.Steps {
		for _, id := range step.Owes {
			journal := u.target.readJournal()
			entry := journal.Entry(id)
			// An entry that was sent answers only for a step which the journal knows of too.
			outdated := entry != nil && entry.SentAt != "" && journal.Entry(step.ID) == nil
			if live.Step(step.ID) == nil && slices.Contains(seen.Owed, id) && (entry == nil || outdated) {
				u.target.edit(func(j *Journal) { j.put(id, NewEntry(id)) })
				owed = true
			}
		}
	}
	return owed
}
