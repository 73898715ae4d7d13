package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// controller is the typed side of one call. infer decodes the request for it, and encodes its answer.
type controller[A, S, C any] struct {
	reconciler *reconcile.Reconciler[A, S, C]
	call       *call
	names      *notes[nameNote]
	history    *notes[history[A, S]]
}

// infer silently ignores a method with the wrong signature.
var _ interface {
	infer.CustomResource[int, int]
	infer.CustomCheck[int]
	infer.CustomRead[int, int]
	infer.CustomUpdate[int, int]
	infer.CustomDelete[int]
	infer.ExplicitDependencies[int, int]
} = (*controller[int, int, int])(nil)

// WireDependencies stops infer from blanking outputs in a preview. Resource marks those that really are unknown.
func (*controller[A, S, C]) WireDependencies(f infer.FieldSelector, _ *A, state *S) {
	f.OutputField(state).AlwaysKnown()
}

func (c *controller[A, S, C]) with(id string, state S, inputs A) reconcile.Call[A, S] {
	return reconcile.Call[A, S]{
		URN: string(c.call.urn), Name: c.call.urn.Name(), ID: id, State: state, Inputs: inputs,
		Unknown: c.call.inputs.Unknown, Ignored: c.call.ignored, Secret: c.call.inputs.Secret, Log: c.call,
		GeneratedName: c.names.get(c.call.urn).generated, Settings: c.call.settings.Settings,
	}
}

// edit is the call of a Diff or an Update.
func (c *controller[A, S, C]) edit(id string, state S, inputs A) reconcile.Call[A, S] {
	call := c.with(id, state, inputs)
	call.Managed = c.reconciler.Inputs.OptedIn(decode[A](c.call.previous))
	return call
}

// Check reports everything that is wrong with one set of inputs.
func (c *controller[A, S, C]) Check(ctx context.Context, req infer.CheckRequest) (infer.CheckResponse[A], error) {
	args, failures, err := infer.DefaultCheck[A](ctx, req.NewInputs)
	if err != nil {
		return infer.CheckResponse[A]{}, err
	}
	var previous A
	if req.OldInputs.Len() > 0 {
		if previous, _, err = infer.DefaultCheck[A](ctx, req.OldInputs); err != nil {
			return infer.CheckResponse[A]{}, err
		}
	}

	// A malformed value counts as unknown, so that it draws one complaint and no more.
	review := plan.Review{Unknown: slices.Clone(c.call.inputs.Unknown), Refusals: c.call.inputs.Problems}
	for _, problem := range review.Refusals {
		review.Unknown = append(review.Unknown, problem.Path)
	}
	args = c.reconciler.Check(ctx, args, previous, &review)
	if c.call.imported {
		c.warnOfLeftOut(previous, args, &review)
	}
	for _, warning := range review.Warnings {
		c.call.Warn(warning)
	}
	if !c.call.state.Given && len(review.Refusals)+len(failures) == 0 {
		var nothing S
		review.Refusals = c.reconciler.CheckCreate(c.with("", nothing, args))
	}
	for _, refusal := range review.Refusals {
		refusal.Path = c.call.tags.under(c.call.settings.DefaultTags.Setting, refusal.Path)
		// The path goes into the reason because the engine prints the value of a named property, and only finds top-level ones.
		failures = append(failures, p.CheckFailure{Reason: refusal.String()})
	}
	successor, err := c.noteCheck(ctx, args)
	if successor != nil && len(c.call.inputs.Problems) == 0 {
		creation := c.creation()
		if refusal := c.reconciler.CheckReplacement(ctx, *successor, creation); refusal != nil {
			failures = append(failures, p.CheckFailure{Reason: refusal.Error()})
		}
		args = creation.Predecessor.Successor(args)
	}
	return infer.CheckResponse[A]{Inputs: args, Failures: failures}, err
}

// warnOfLeftOut names the optin inputs that an import wrote and that the first program does not have.
func (c *controller[A, S, C]) warnOfLeftOut(imported, args A, review *plan.Review) {
	declared := c.reconciler.Inputs.OptedIn(args)
	for _, path := range c.reconciler.Inputs.OptedIn(imported) {
		if review.Known(path) && !declared.Covers(path) {
			review.Warn("%s was imported and the program leaves it out, so it stays as it is. To clear it, set it for one update first", path)
		}
	}
}

// diff does without infer, since its answer holds no values to encode.
func (c *controller[A, S, C]) diff(id string) (p.DiffResponse, error) {
	call := c.edit(id, decode[S](c.call.state.Values), decode[A](c.call.inputs.Values))
	difference, err := c.reconciler.Diff(call)
	if err != nil {
		return p.DiffResponse{}, err
	}
	c.noteDiff(difference.Predecessor)
	return diffResponse(c.call, difference), nil
}

func (c *controller[A, S, C]) Create(ctx context.Context, req infer.CreateRequest[A]) (infer.CreateResponse[S], error) {
	if earlier := c.history.get(c.call.urn).failed; earlier != nil && errors.Is(earlier.err, reconcile.ErrLeftBehind) {
		return infer.CreateResponse[S]{}, earlier.err // A search so soon might miss what that attempt has launched.
	}
	create := c.reconciler.Create
	if req.DryRun {
		create = c.reconciler.PreviewCreate
		c.hushIfSkipped()
	}
	var nothing S
	result, err := create(ctx, c.with("", nothing, req.Inputs), c.creation())
	c.noteOutcome(result, err)
	return infer.CreateResponse[S]{ID: result.ID, Output: result.State}, c.conclude(result, err)
}

// Update goes on from the state that a failed attempt has reached. When a hook has it repeated, the engine sends the state
// from before that attempt, and keeps only what the last one returns.
func (c *controller[A, S, C]) Update(ctx context.Context, req infer.UpdateRequest[A, S]) (infer.UpdateResponse[S], error) {
	update := c.reconciler.Update
	if req.DryRun {
		update = c.reconciler.PreviewUpdate
		c.hushIfSkipped()
	}
	reached := ptr.Value(c.history.get(c.call.urn).failed).Result
	if reached.ID != "" {
		req.State = reached.State
	}
	result, err := update(ctx, c.edit(req.ID, req.State, req.Inputs))
	if result.ID == "" && err != nil {
		result = reached
	}
	c.noteOutcome(result, err)
	return infer.UpdateResponse[S]{Output: result.State}, c.conclude(result, err)
}

// conclude has the engine keep the state that a failed call has reached.
func (c *controller[A, S, C]) conclude(result reconcile.Result[S], err error) error {
	c.call.unknownOutputs = result.Unknown
	if err != nil && result.ID != "" {
		return infer.ResourceInitFailedError{Reasons: []string{err.Error()}}
	}
	return err
}

// Read serves refresh and import.
func (c *controller[A, S, C]) Read(ctx context.Context, req infer.ReadRequest[A, S]) (infer.ReadResponse[A, S], error) {
	read := c.reconciler.Import
	if c.call.state.Given {
		read = c.reconciler.Refresh
	}
	reading, err := read(ctx, c.with(req.ID, req.State, req.Inputs))
	c.history.edit(c.call.urn, func(h *history[A, S]) { h.refreshed = true })
	c.call.optedIn = len(c.reconciler.Inputs.OptedIn(reading.Inputs)) > 0
	return infer.ReadResponse[A, S]{ID: reading.ID, State: reading.State, Inputs: reading.Inputs}, err
}

// Delete adds what the history allows to the delete's own checks: it holds back after a successor's failure, and before a
// successor it makes the checks that the Check could not.
func (c *controller[A, S, C]) Delete(ctx context.Context, req infer.DeleteRequest[S]) (none infer.DeleteResponse, err error) {
	var nothing A
	h, call := c.history.get(c.call.urn), c.with(req.ID, req.State, nothing)
	if h.failed != nil {
		return none, fmt.Errorf("the old %s %s is not deleted, since its successor has failed in this run. "+
			"It is deleted after the next `pulumi up` that succeeds", c.reconciler.Noun, req.ID)
	}
	if h.current != nil && c.reconciler.Revives(*h.current, req.State) {
		return none, nil
	}
	old := h.predecessor
	if old != nil && old.ID != req.ID && old.ID != "" {
		return none, c.reconciler.Delete(ctx, call, h.program) // An earlier run has replaced this one.
	}
	if h.successor != nil {
		if old, err = c.reconciler.ConfirmReplacement(ctx, *h.successor, c.creation(), call); err != nil {
			return none, err
		}
	}
	if err = c.reconciler.Delete(ctx, call, h.program); err == nil && old != nil {
		old.Deleted = true
		c.history.edit(c.call.urn, func(h *history[A, S]) { h.predecessor = old })
	}
	return none, err
}
