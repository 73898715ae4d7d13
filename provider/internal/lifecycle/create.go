package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// Create makes the resource, keeps its ID whatever happens next, and then converges as Update does.
func (c *controller[A, S, X]) Create(ctx context.Context, req infer.CreateRequest[A]) (none infer.CreateResponse[S], _ error) {
	var state S
	args := argsOf[A](&state)
	*args = c.table.Complete(req.Inputs)

	review := plan.Review{Unknown: requestOf(ctx).unknown}
	if c.Admit != nil {
		c.Admit(*args, &review)
	}
	if err := errors.Join(review.Err(), c.reviewReplacement(ctx, req.DryRun)); err != nil {
		return none, err
	}
	if req.DryRun {
		warnAll(ctx, review.Warnings)
		requestOf(ctx).unsettled = c.table.LeftToCloud(*args, c.outputs)
		return infer.CreateResponse[S]{Output: state}, nil
	}

	ctx, cancel := withDefaultTimeout(ctx, c.Timeout)
	defer cancel()
	if err := c.Cloud.Place(ctx, args); err != nil {
		return none, err
	}
	mark := newMark(requestOf(ctx).urn)
	if err := c.refuseLeftover(ctx, *args, mark); err != nil {
		return none, err
	}

	t := newTarget("", state)
	id, err := c.Cloud.Launch(ctx, t, mark)
	if id == "" && errors.Is(err, transport.ErrUnclear) {
		id, err = c.findLaunched(ctx, *args, mark, err)
	}
	if id == "" {
		return none, err
	}
	t.ID = id
	t.book.CreatingSince, t.book.Mark = new(timestamp()), &mark.Key
	if err == nil {
		_, err = c.converge(ctx, t, req.Inputs, nil)
	}
	err = c.conclude(ctx, t, req.Inputs, err)
	return infer.CreateResponse[S]{ID: id, Output: t.State()}, err
}

// refuseLeftover stops if an earlier create was cut off before the engine learnt the ID. The leftover is named and not
// adopted, because a create cannot see whether the stack tracks it by now.
func (c *controller[A, S, X]) refuseLeftover(ctx context.Context, args A, mark Mark) error {
	found, err := c.Cloud.Marked(ctx, args, mark)
	if err != nil {
		return err
	}
	urn := requestOf(ctx).urn
	for _, leftover := range found {
		if !leftover.Ended && !c.isPredecessor(ctx, leftover.ID) {
			return fmt.Errorf("an interrupted run left the %s %s behind, so no second one was created. To adopt it, run\n"+
				"    pulumi import --protect=false %s %s %s\n"+
				"and then `pulumi up`. Otherwise delete it, or remove its %s mark if it is in use",
				c.Noun, leftover.ID, urn.Type(), urn.Name(), leftover.ImportID, mark.Key)
		}
	}
	return nil
}

// isPredecessor reports whether id is that of the resource being replaced. State may hold it with its secrets blanked.
func (c *controller[A, S, X]) isPredecessor(ctx context.Context, id string) bool {
	r := requestOf(ctx)
	note, ok := c.predecessors.Load(r.urn)
	return ok && slices.Contains([]string{id, r.secrets.Text(id)}, note.(predecessor).id)
}

// findLaunched looks for the result of a launch whose reply was lost.
func (c *controller[A, S, X]) findLaunched(ctx context.Context, args A, mark Mark, cause error) (id string, _ error) {
	ctx, cancel := lastWord(ctx)
	defer cancel()
	err := wait.AtMost(ctx, 2*time.Minute, "the "+c.Noun+" whose reply was lost", func(ctx context.Context) (string, error) {
		found, err := c.Cloud.Marked(ctx, args, mark)
		for _, candidate := range found {
			if candidate.Token == mark.Token {
				id = candidate.ID
				return wait.Done, nil
			}
		}
		return "not listed", err
	})
	if err != nil {
		return "", fmt.Errorf("%w\nNo such %s has appeared, and the request was not sent again. "+
			"Run `pulumi up` again: it looks for a leftover before it creates anything", cause, c.Noun)
	}
	return id, nil
}
