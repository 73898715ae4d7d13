package reconcile

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// finish converges, and then records what was reached, whether or not that is all.
func (u *update[A, S, C]) finish(ctx context.Context) (Result[S], error) {
	stopped := Guard(func() error { return u.converge(ctx) })
	var down error
	for _, step := range u.runFinally(ctx, u.previewed.Steps) {
		down = errors.Join(down, fmt.Errorf("the %s may be down: the step %q is not done. The next `pulumi up` runs it", u.Noun, step.Text))
	}
	err := errors.Join(errors.Join(u.failures...), stopped, down)
	failure, failed := errors.AsType[Failure](err)
	if err != nil && u.lastEnd.IsZero() && !failed {
		return Result[S]{}, err
	}

	ctx, cancel := cleanupContext(ctx, cleanupLimit)
	defer cancel()
	if err == nil {
		u.target.edit(func(j *Journal) { j.CreatingSince, j.Steps = nil, nil })
	} else {
		_ = Guard(func() error { return u.takeStock(ctx) }) // If this fails too, the last observation stands.
	}
	if failed {
		u.target.edit(func(j *Journal) { j.Failed = &failure.Reason })
	}
	if untagging := Guard(func() error { return u.untag(ctx) }); err == nil {
		err = untagging
	}

	state := u.target.State()
	err = errors.Join(err, Guard(func() error {
		m := u.merge(state)
		u.warnOfDrift(state, m)
		state = m.recorded
		return nil
	}))
	return Result[S]{ID: u.target.ID, State: state}, err
}

// takeStock observes the resource after a failure, and drops the journal entries of the steps that it is past.
func (u *update[A, S, C]) takeStock(ctx context.Context) error {
	if _, err := u.observe(ctx, Query[A]{}); err != nil {
		return err
	}
	state := u.target.State()
	live := u.plan(u.call, state, u.merge(state).want, u.previewed)
	u.target.edit(func(j *Journal) {
		j.keep(func(entry JournalEntry) bool {
			return live.Step(entry.ID()) != nil || !entry.Done && (concerns(live, entry) || entry.Recent() && !concerns(u.previewed, entry)) ||
				entry.ID().Kind == plan.Launch
		})
	})
	return nil
}
