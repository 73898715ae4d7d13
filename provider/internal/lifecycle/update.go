package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Update prints the plan in a dry run. Otherwise it observes, plans again, refuses before the first write, and runs the steps.
func (c *controller[A, S, X]) Update(ctx context.Context, req infer.UpdateRequest[A, S]) (none infer.UpdateResponse[S], _ error) {
	t := newTarget(req.ID, req.State)
	want, previewed := c.plan(ctx, t.State(), req.Inputs)
	if req.DryRun {
		if err := previewed.Err(); err != nil {
			return none, err
		}
		c.preview(ctx, t, previewed)
		recorded := argsOf[A](&req.State)
		*recorded = c.table.Record(want, req.Inputs, want, false)
		return infer.UpdateResponse[S]{Output: req.State}, nil
	}

	ctx, cancel := withDefaultTimeout(ctx, c.Timeout)
	defer cancel()
	wrote, err := c.converge(ctx, t, req.Inputs, previewed)
	if _, failed := errors.AsType[Failure](err); err != nil && !wrote && !failed {
		return none, err
	}
	err = c.conclude(ctx, t, req.Inputs, err)
	return infer.UpdateResponse[S]{Output: t.State()}, err
}

// plan is pure: it serves the preview from recorded state, and the apply from observed state.
func (c *controller[A, S, X]) plan(ctx context.Context, have S, declared A) (A, *plan.Plan[X]) {
	result := &plan.Plan[X]{Review: plan.Review{Unknown: requestOf(ctx).unknown}}
	result.LeftToCloud = c.table.LeftToCloud(declared, c.table.Field)
	want, changes := c.compare(ctx, have, declared)
	for _, change := range changes {
		switch {
		case change.Unknown:
		case change.Adopted:
			result.Warn("%s cannot be read from an imported %s, so it is recorded as the current value and not sent", change.Path, c.Noun)
		case change.Effect == fields.Refuse:
			result.Refuse(change.Path, "the API cannot change this (%s).\n%s", change.Values(), c.WayOut(change.Path))
		default:
			result.Changed = append(result.Changed, change.Path)
		}
	}
	recorded := argsOf[A](&have)
	*recorded = c.table.Record(*recorded, want, *recorded, ptr.Value(booksOf(&have).Bookkeeping).Imported != nil)
	c.Plan(have, want, result)
	return want, result
}

func (c *controller[A, S, X]) preview(ctx context.Context, t Target[S], planned *plan.Plan[X]) {
	r := requestOf(ctx)
	var lines []string
	if len(planned.Steps) > 0 {
		lines = append(lines, planned.Render(fmt.Sprintf("%s (%s)", r.urn.Name(), t.ID), r.secrets.Text))
	}
	if len(r.unknown) > 0 {
		lines = append(lines, r.secrets.Text("Not known yet, so planned and checked at apply: "+strings.Join(ptr.Map(r.unknown, plan.Path.String), ", ")))
	}
	if t.book.CreatingSince != nil {
		lines = append(lines, "This update finishes an interrupted create.")
	}
	if len(lines) > 0 {
		p.GetLogger(ctx).Info(strings.Join(lines, "\n"))
	}
	for _, pending := range stillOpen(t.book.Pending, planned) {
		planned.Warn("the request to %s was sent at %s and will not be sent again while its outcome is open", pending.Step, pending.SentAt)
	}
	warnAll(ctx, planned.Warnings)

	r.unsettled = planned.Affected
	for _, output := range c.outputs.Fields {
		mayChange := output.Volatile && len(planned.Steps)+len(r.unknown) > 0
		if mayChange || t.book.unfinished() && c.table.Member(output.Name) == nil {
			r.unsettled = append(r.unsettled, output.Name)
		}
	}
}

// conclude ends a create or update. After a failure it records what was reached, and has the engine keep that state.
func (c *controller[A, S, X]) conclude(ctx context.Context, t Target[S], declared A, err error) error {
	ctx, cancel := lastWord(ctx)
	defer cancel()
	if err == nil {
		t.book.CreatingSince = nil
	} else {
		_, _ = c.observe(ctx, t, declared) // If this fails too, the last observation stands.
	}
	if failure, ok := errors.AsType[Failure](err); ok {
		t.book.Failed = &failure.Reason
	}
	if t.book.Mark != nil {
		err = c.unmark(ctx, t, err)
	}
	if err != nil {
		return infer.ResourceInitFailedError{Reasons: []string{err.Error()}}
	}
	return nil
}

// unmark comes last, since the mark is all that leads back to the resource until the engine has its ID.
// It returns the earlier error, if there is one.
func (c *controller[A, S, X]) unmark(ctx context.Context, t Target[S], earlier error) error {
	err := c.Cloud.Unmark(ctx, t, *t.book.Mark)
	if err != nil && ctx.Err() != nil {
		again, cancel := lastWord(ctx)
		defer cancel()
		err = c.Cloud.Unmark(again, t, *t.book.Mark)
	}
	if err == nil {
		t.book.Mark = nil
	}
	if earlier != nil {
		return earlier
	}
	return err
}
