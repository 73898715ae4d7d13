package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// readTimeout leaves room for a large stack to queue behind a cloud's rate limits.
const readTimeout = time.Hour

// Read serves refresh and import.
func (c *controller[A, S, X]) Read(ctx context.Context, req infer.ReadRequest[A, S]) (infer.ReadResponse[A, S], error) {
	ctx, cancel := withDefaultTimeout(ctx, readTimeout)
	defer cancel()
	if requestOf(ctx).importing {
		return c.adopt(ctx, req.ID)
	}
	return c.refresh(ctx, newTarget(req.ID, req.State), req.Inputs)
}

func (c *controller[A, S, X]) refresh(ctx context.Context, t Target[S], declared A) (none infer.ReadResponse[A, S], _ error) {
	err := c.onceVisible(ctx, t, func() error {
		seen, err := c.observe(ctx, t, declared)
		warnAll(ctx, seen.Warnings)
		return err
	})
	if errors.Is(err, ErrGone) {
		return none, nil
	} else if err != nil {
		return none, err
	}
	// A refresh is how the user confirms that a request which was watched in vain never arrived.
	t.editPending(func(all []PendingStep) []PendingStep {
		return slices.DeleteFunc(all, func(p PendingStep) bool { return p.Unpaid == nil && since(p.SentAt) > watchLimit })
	})

	state := t.State()
	_, changes := c.compare(ctx, state, declared)
	drifted := ptr.Map(changes, func(change fields.Change) plan.Path { return change.Path })
	return infer.ReadResponse[A, S]{ID: t.ID, State: state, Inputs: c.table.Drifted(declared, *argsOf[A](&state), drifted)}, nil
}

func (c *controller[A, S, X]) adopt(ctx context.Context, importID string) (none infer.ReadResponse[A, S], _ error) {
	id, args, err := c.Cloud.Locate(ctx, importID)
	if err != nil {
		return none, err
	}
	var state S
	*argsOf[A](&state) = args
	t := newTarget(id, state)
	t.Importing, t.book.Imported = true, new(true)

	seen, err := c.observe(ctx, t, args)
	if errors.Is(err, ErrGone) {
		// An empty ID would not do: the engine would import a blank resource.
		return none, fmt.Errorf("there is no %s %s to import, or it has ended; check the ID, the region and the account", c.Noun, importID)
	} else if err != nil {
		return none, err
	}
	warnAll(ctx, seen.Warnings)
	t.book.Mark = ptr.NonZero(seen.Mark)
	state = t.State()
	return infer.ReadResponse[A, S]{ID: id, State: state, Inputs: c.table.Tidy(*argsOf[A](&state))}, nil
}
