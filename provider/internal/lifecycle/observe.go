package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// invisibleLimit is how long a cloud may deny a resource that it has just created.
const invisibleLimit = time.Minute

// observe reads the resource into the target's state.
func (c *controller[A, S, X]) observe(ctx context.Context, t Target[S], declared A) (Observation[S], error) {
	declared = c.table.Complete(declared)
	seen, err := c.Cloud.Observe(ctx, t, declared)
	if err != nil {
		return seen, err
	}
	t.Record(func(state *S) {
		live := argsOf[A](&seen.State)
		*live = c.table.Record(*argsOf[A](state), declared, *live, t.book.Imported != nil)
		*state = seen.State
	})
	t.book.Failed = ptr.NonZero(seen.Failed)
	return seen, nil
}

// survey waits for the resource to settle and observes it. One that is broken, or was lost in its creation, is a Failure.
func (c *controller[A, S, X]) survey(ctx context.Context, t Target[S], declared A) error {
	err := c.onceVisible(ctx, t, func() error {
		if err := c.Cloud.Settle(ctx, t); err != nil {
			return err
		}
		_, err := c.observe(ctx, t, declared)
		return err
	})
	switch {
	case errors.Is(err, ErrGone) && t.book.CreatingSince != nil:
		return Failed("the %s %s no longer exists.", c.Noun, t.ID)
	case errors.Is(err, ErrGone):
		// No Failure: another account's keys get this answer too, and the replacement would delete a healthy resource.
		return fmt.Errorf("the %s %s no longer exists, or these credentials cannot see it. "+
			"If it is really gone, run `pulumi refresh`, and then `pulumi up` creates a new one", c.Noun, t.ID)
	case err == nil && t.book.Failed != nil:
		return Failure{*t.book.Failed}
	}
	return err
}

// onceVisible repeats look for as long as "gone" may only mean "too new".
func (c *controller[A, S, X]) onceVisible(ctx context.Context, t Target[S], look func() error) error {
	return wait.Until(ctx, "the new "+c.Noun, func(context.Context) (string, error) {
		err := look()
		if errors.Is(err, ErrGone) && c.mayBeInvisible(t) {
			return "not visible yet", nil
		}
		return wait.Done, err
	})
}

func (*controller[A, S, X]) mayBeInvisible(t Target[S]) bool {
	return t.book.CreatingSince != nil && t.book.Failed == nil && since(*t.book.CreatingSince) < invisibleLimit
}
