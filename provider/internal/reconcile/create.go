package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Creation is what a create needs to know besides its inputs.
type Creation[A, S any] struct {
	Tag CreationTag
	// Predecessor is the resource that is being replaced, if there is one.
	Predecessor *Predecessor[A, S]
	// Deleted is the state of one that has been deleted first.
	Deleted *S
}

// replaces returns the state that the new resource's cost is compared with, or nil.
func (c Creation[A, S]) replaces() *S {
	if c.Predecessor != nil {
		return c.Predecessor.present
	}
	return c.Deleted
}

// planCreate plans from nothing.
func (r *Reconciler[A, S, C]) planCreate(call Call[A, S]) *Planner[A, S, C] {
	p := r.newPlanner(call)
	var nothing A
	p.Have, p.Want = newState[A, S](nothing), r.Inputs.Complete(call.Inputs)
	r.resource.Plan(p)
	return p
}

// CheckCreate returns the refusals of a launch. They must come from Check, since a replacement may delete before it creates.
func (r *Reconciler[A, S, C]) CheckCreate(call Call[A, S]) []plan.Refusal {
	return r.planCreate(call).Refusals
}

// Create launches the resource, keeps its ID whatever happens next, and then converges as Update does.
func (r *Reconciler[A, S, C]) Create(ctx context.Context, call Call[A, S], creation Creation[A, S]) (none Result[S], _ error) {
	previewed := r.planCreate(call)
	if err := previewed.Err(); err != nil {
		return none, err
	}
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	if err := r.ConfirmReplacement(ctx, creation.Predecessor); err != nil {
		return none, err
	}
	c, estimate, err := r.prepare(ctx, call, previewed, creation)
	if err != nil {
		return none, err
	}
	c.recordOwner(ctx)

	u := newUpdate(c, previewed.launched, previewed)
	u.estimate = estimate
	var nothing A
	for _, leaf := range r.Inputs.Leaves(nothing, previewed.Want) {
		u.owned = append(u.owned, leaf.Path) // If the launch does not give what it was asked for, that is no drift.
	}
	if err := u.launch(ctx); u.target.ID == "" {
		return none, err
	}
	return u.finish(ctx)
}

// prepare connects, and makes the checks that come before a launch.
func (r *Reconciler[A, S, C]) prepare(ctx context.Context, call Call[A, S], p *Planner[A, S, C], creation Creation[A, S]) (connection[A, S, C], *estimate, error) {
	target := newTarget("", Changing, p.launched, call.Log)
	target.Tag = creation.Tag
	c, err := r.connect(ctx, call, target)
	if err == nil {
		err = c.checkLeftovers(ctx, creation)
	}
	if err != nil {
		return c, &estimate{}, err
	}
	e, err := c.vet(ctx, p, creation.replaces())
	return c, e, err
}

// launch runs the first step. The resource exists, or may, if the target has an ID afterwards.
func (u *update[A, S, C]) launch(ctx context.Context) error {
	if _, tagged := u.tagger(); tagged {
		u.target.edit(func(j *Journal) { j.CreationTag, j.CreationToken = &u.target.Tag.Key, &u.target.Tag.Token })
	}
	sent := time.Now()
	err := u.runStep(ctx, u.previewed.Steps[0], time.Time{})
	if u.target.ID == "" && errors.Is(err, transport.ErrUnclear) {
		if search := u.findLaunched(ctx, sent); u.target.ID == "" {
			advice := "Run `pulumi up` again: it looks for a leftover before it creates anything"
			if u.target.Tag.Key == "" {
				advice = "Without a creation tag its result cannot be found, so look in the console before you run `pulumi up` again"
			}
			return fmt.Errorf("%w\nThe request was not sent again. %s", errors.Join(err, search), advice)
		}
		err, u.failures, u.ended = nil, nil, nil
	}
	u.target.edit(func(j *Journal) { j.CreatingSince = new(timestamp()) })
	return err
}
