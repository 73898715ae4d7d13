package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Before its first write, a plan is held against the spend limit and, with preflight on, against the cloud's own checks.
// A preview with preflight on goes through all that an apply does up to that write, and so fails where it would stop.

// askLimit bounds the cloud's checks, which the work can do without.
const askLimit = 10 * time.Second

// vet returns the refusals of both. old is the state that the plan starts from or replaces.
func (c connection[A, S, C]) vet(ctx context.Context, p *Planner[A, S, C], old *S) (*estimate, error) {
	// The two run side by side, so that a cloud which does not answer is waited for once.
	asked, answered := *p, make(chan error, 1)
	asked.Refusals, asked.Warnings = nil, nil
	go func() { answered <- Guard(func() error { return c.ask(ctx, &asked, old) }) }()
	e := c.price(ctx, p, old)
	if err := <-answered; ctx.Err() != nil {
		return e, ctx.Err()
	} else if errors.Is(err, errNoParent) {
		return e, err
	} else if err != nil {
		c.target.Warn(fmt.Sprintf("the cloud could not be asked whether it takes this plan: %v", err))
	}
	c.target.Warn(asked.Warnings...)
	p.Refusals = append(p.Refusals, asked.Refusals...)
	return e, p.Err()
}

func (c connection[A, S, C]) ask(ctx context.Context, p *Planner[A, S, C], old *S) error {
	preflighter, ok := c.resource.(Preflighter[A, S, C])
	if !ok || !c.call.Preflight || len(p.Steps) == 0 {
		return nil
	}
	if p.Exists {
		old = nil
	}
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	return preflighter.Preflight(ctx, c.session, p, old)
}

// ConfirmSuccessor vets a create that is to follow the delete of old, while that can still be left undone.
// It returns the state that the create is then to be compared with.
func (r *Reconciler[A, S, C]) ConfirmSuccessor(ctx context.Context, call, old Call[A, S]) (live *S, _ error) {
	if !call.Preflight && limitOf(call.Inputs) == nil {
		return nil, nil
	}
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	old.Inputs = *argsOf[A](&old.State)
	reading, err := r.Refresh(ctx, old)
	if reading.ID != "" {
		live = &reading.State
	}
	p := r.planCreate(call)
	var c connection[A, S, C]
	if err == nil {
		c, err = r.connect(ctx, call, newTarget("", Changing, p.launched, call.Log))
	}
	if err == nil {
		_, err = c.vet(ctx, p, live)
	}
	if err != nil {
		return nil, nothingChanged(fmt.Errorf("%s is not deleted, since its successor has not passed its checks: %w", r.name(old.ID), err))
	}
	return live, nil
}

// rehearseCreate is Create up to its launch.
func (r *Reconciler[A, S, C]) rehearseCreate(ctx context.Context, call Call[A, S], p *Planner[A, S, C], creation Creation[A, S]) (*estimate, error) {
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	if old := creation.Predecessor; old != nil && old.certain() {
		if err := r.ConfirmReplacement(ctx, old); err != nil {
			return &estimate{}, err
		}
	}
	_, e, err := r.prepare(ctx, call, p, creation)
	if errors.Is(err, errNoParent) {
		p.Warn("%v\nThe apply stops there, unless the same update has created it by then", err)
		return e, nil
	}
	return e, err
}

// rehearseUpdate is Update up to its first write, except that it waits for nothing.
func (r *Reconciler[A, S, C]) rehearseUpdate(ctx context.Context, call Call[A, S], state S, previewed *Planner[A, S, C]) (*estimate, error) {
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	u, err := r.beginUpdate(ctx, call, state, previewed)
	if err != nil {
		return &estimate{}, err
	}
	seen, err := u.observe(ctx, Query[A]{Settle: true})
	live := u.target.State()
	if u.isTooNew(err) || err == nil && (seen.Busy != "" || u.isBehind(u.base, live, u.needsToShow)) {
		u.target.Warn(fmt.Sprintf("the %s is still changing, so its live state and the cloud's checks are left to the apply", r.Noun))
		return u.price(ctx, previewed, &state), previewed.Err()
	}
	err = u.unusable(seen, err)
	if failure, failed := errors.AsType[Failure](err); failed { // A preview cannot record the verdict that leads to a replacement.
		err = fmt.Errorf("%s\nThis command fails too, but records that, so that the next `pulumi up` replaces the %s:\n    %s",
			failure.Reason, r.Noun, applyAnyway(call.URN))
	}
	if err != nil {
		return &estimate{}, err
	}
	m := u.merge(live)
	p := u.plan(call, live, m.want, previewed)
	if err := u.consent(p, m); err != nil {
		return &estimate{}, err
	}
	u.driftedAtFirst = u.cloudDrift(live, m)
	u.warnOfDrift(live, m, "will leave")
	return u.vet(ctx, p, &live)
}

// adviseOwed adds to the objection of a preview that an apply would run a Finally step all the same.
func (r *Reconciler[A, S, C]) adviseOwed(call Call[A, S], p *Planner[A, S, C], objection error) error {
	for _, step := range p.Steps {
		if step.Finally && journalOf(&p.Have).Unfinished(step.ID) {
			return fmt.Errorf("%w\nThe %s may be down. This command fails too, but runs the step %q:\n    %s", objection, r.Noun, step.Text, applyAnyway(call.URN))
		}
	}
	return objection
}

func applyAnyway(urn string) string {
	return Command("pulumi", "up", "--skip-preview", "--target", urn)
}
