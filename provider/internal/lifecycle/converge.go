package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

const (
	// watchLimit is how long a call with an unclear outcome is watched for its effect.
	watchLimit = 5 * time.Minute
	// lagLimit is how far reads may be behind a write that the cloud has accepted.
	lagLimit = 2 * time.Minute
)

// convergence is one run of "observe, plan, apply" until the plan is empty. Resuming is just another such run.
type convergence[A, S, X any] struct {
	*controller[A, S, X]
	target   Target[S]
	declared A
	// previewed is the plan that the user saw. If it is nil, any step may run.
	previewed *plan.Plan[X]
	// applied holds the keys of the steps that have succeeded. None of them runs twice.
	applied   map[string]bool
	lastWrite time.Time
}

// converge also reports whether it got as far as running a step.
func (c *controller[A, S, X]) converge(ctx context.Context, t Target[S], declared A, previewed *plan.Plan[X]) (wrote bool, err error) {
	run := &convergence[A, S, X]{controller: c, target: t, declared: declared, previewed: previewed, applied: map[string]bool{}}
	for {
		var steps []plan.Step[X]
		err := wait.Until(ctx, "the "+c.Noun+" to show the change", func(ctx context.Context) (status string, err error) {
			steps, status, err = run.next(ctx)
			return status, err
		})
		if err != nil || len(steps) == 0 {
			return !run.lastWrite.IsZero(), err
		}
		err = run.apply(ctx, steps)
		run.lastWrite = time.Now()
		if err != nil {
			return true, err
		}
	}
}

// next returns the steps that can run now, or else says what it is waiting for. Neither means that all is done.
func (run *convergence[A, S, X]) next(ctx context.Context) (steps []plan.Step[X], status string, _ error) {
	if err := run.survey(ctx, run.target, run.declared); err != nil {
		return nil, "", err
	}
	_, planned := run.plan(ctx, run.target.State(), run.declared)
	run.target.editPending(func(all []PendingStep) []PendingStep { return stillOpen(all, planned) })

	objection := errors.Join(planned.Err(), run.unforeseen(planned))
	if objection != nil && run.lastWrite.IsZero() {
		return nil, "", fmt.Errorf("%w\nNothing was changed", objection)
	}
	if pending := run.target.book.Pending; len(pending) > 0 {
		return nil, "no sign yet of the request to " + pending[0].Step, overdue(pending)
	}
	steps = slices.DeleteFunc(slices.Clone(planned.Steps), func(step plan.Step[X]) bool { return run.applied[step.Key] })
	if objection == nil {
		if len(steps) > 0 || len(planned.Steps) == 0 {
			return steps, wait.Done, nil
		}
		objection = fmt.Errorf("the cloud accepted these steps but does not show their effect:%s", bullets(planned.Steps))
	}
	if time.Since(run.lastWrite) > lagLimit {
		return nil, "", objection
	}
	return nil, "reads are behind", nil
}

// stillOpen returns the pending steps that the plan holds from the same starting point. The others have ended.
func stillOpen[X any](all []PendingStep, planned *plan.Plan[X]) []PendingStep {
	return slices.DeleteFunc(slices.Clone(all), func(pending PendingStep) bool {
		return !slices.ContainsFunc(planned.Steps, func(step plan.Step[X]) bool {
			return step.Key == pending.Step && step.From == ptr.Value(pending.StartedFrom)
		})
	})
}

// unforeseen objects to marked steps that only drift calls for: nobody has agreed to them.
func (run *convergence[A, S, X]) unforeseen(planned *plan.Plan[X]) error {
	if run.previewed == nil {
		return nil
	}
	shown := map[string]plan.Step[X]{}
	for _, step := range run.previewed.Steps {
		shown[step.Key] = step
	}
	var agreed plan.Marks
	if run.target.book.CreatingSince != nil {
		agreed = plan.Spends | plan.Irreversible // State may still hold wishes, which the create's own preview agreed to buy.
	}
	surprises := slices.DeleteFunc(slices.Clone(planned.Steps), func(step plan.Step[X]) bool {
		// Agreeing to remove one node of two is not agreeing to remove 49 of 50.
		harmsMore := step.Marks&plan.Interrupts != 0 && step.From != shown[step.Key].From && run.lastWrite.IsZero()
		return step.Marks&^(agreed|shown[step.Key].Marks) == 0 && !harmsMore
	})
	if len(surprises) == 0 {
		return nil
	}
	return fmt.Errorf("the %s has changed outside Pulumi, and now needs steps that no preview showed:%s\n"+
		"Run `pulumi refresh`, then preview again", run.Noun, bullets(surprises))
}

// overdue gives up on pending steps that waiting will not settle.
func overdue(all []PendingStep) error {
	for _, pending := range all {
		if pending.Unpaid != nil {
			return unpaidError(pending.Step)
		}
		if since(pending.SentAt) > watchLimit {
			return fmt.Errorf("the request to %s was sent at %s and has shown no effect. It was not sent again, since that "+
				"could do it twice. If the console shows no such operation and no unpaid order, run `pulumi refresh` to clear it, "+
				"then `pulumi up`", pending.Step, pending.SentAt)
		}
	}
	return nil
}

func bullets[X any](steps []plan.Step[X]) string {
	return strings.Join(ptr.Map(steps, func(step plan.Step[X]) string { return "\n  - " + step.Text }), "")
}
