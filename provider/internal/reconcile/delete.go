package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// Delete returns once the resource is gone. The engine keeps no state from a delete, so its writes are not journaled.
// program holds the inputs of its successor, if it has one.
func (r *Reconciler[A, S, C]) Delete(ctx context.Context, call Call[A, S], program *A) error {
	state, err := r.open(call)
	if err != nil {
		return err
	}
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	err = r.deleteAs(ctx, call, state)
	if err != nil && program != nil {
		// No update reaches a resource that has been replaced, so a setting such as forceDelete has no other way to it.
		steered := r.withSettings(state, *program)
		if slices.ContainsFunc(r.Inputs.Leaves(*argsOf[A](&state), *argsOf[A](&steered)), func(l fields.Leaf) bool { return l.Effect == fields.Setting }) {
			err = r.deleteAs(ctx, call, steered)
		}
	}
	return r.adviseDelete(call.ID, err)
}

func (r *Reconciler[A, S, C]) deleteAs(ctx context.Context, call Call[A, S], state S) error {
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	call.Inputs = *argsOf[A](&state)
	c, err := r.connect(ctx, call, newTarget(call.ID, Changing, state, call.Log))
	if err != nil {
		return err
	}
	doubt, err := c.checkOwner(ctx)
	if err != nil {
		return err
	}
	if doubt != nil {
		// A delete succeeds on "not found" too, so it takes a read to tell the user of that.
		_, _ = c.observe(ctx, Query[A]{})
	}
	c.awaitPurchases(ctx, state)
	err = wait.Until(ctx, "the new "+r.Noun, func(ctx context.Context) (string, error) {
		if err := c.delete(ctx); !c.isTooNew(err) && !errors.Is(err, ErrOutdated) {
			return wait.Done, err
		}
		return "not wholly visible yet", nil
	})
	if err == nil || errors.Is(err, ErrGone) {
		return nil
	}
	if len(c.target.readJournal().Steps) > 0 {
		err = errors.Join(err, Guard(func() error { return c.restore(ctx) }))
	}
	return err
}

// restore puts back what a failed delete has taken from a resource that lives on, since no journal will remember it.
func (c connection[A, S, C]) restore(ctx context.Context) error {
	steps := c.plan(c.call, c.target.State(), c.call.Inputs, nil).Steps
	steps = slices.DeleteFunc(steps, func(step plan.Step[Action[C]]) bool { return !step.Restores })
	if owed := (&runner[S, C]{target: c.target, session: c.session}).runFinally(ctx, steps); len(owed) > 0 {
		return fmt.Errorf("the step %q is not done. If the %s is to stay after all, run `pulumi up --refresh`", owed[0].Text, c.Noun)
	}
	return nil
}

// awaitPurchases gives what an interrupted run has just bought the time to show, since a delete must release that too.
// An error is left for the delete itself to meet.
func (c connection[A, S, C]) awaitPurchases(ctx context.Context, recorded S) {
	isPurchase := func(entry JournalEntry) bool { return entry.Once }
	_ = wait.Until(ctx, "the "+c.Noun, func(ctx context.Context) (string, error) {
		if !c.isBehind(recorded, c.target.State(), isPurchase) {
			return wait.Done, nil
		}
		_, err := c.observe(ctx, Query[A]{})
		return readsBehind, err
	})
}

func (c connection[A, S, C]) delete(ctx context.Context) error {
	writes, err := c.resource.Delete(ctx, c.session)
	for i := 0; err == nil && i < len(writes); i++ {
		w := writer{Write: writes[i], note: func(*JournalEntry) {}}
		err = w.run(ctx, "the deletion of the "+c.Noun)
	}
	return err
}
