package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Predecessor is a resource as it would be replaced by the program's new inputs.
type Predecessor[A, S any] struct {
	// Call holds its ID and its state beside those inputs. The ID is empty if neither the engine nor the journal has it.
	Call[A, S]
	// DeleteFirst says that the two cannot exist side by side.
	DeleteFirst bool

	// causes are the paths that force the replacement; suspects might, once they are known.
	causes, suspects plan.Paths
	// present is the best knowledge of its state: the live one once that has been read, and nil if it is gone.
	present *S
}

func (p *Predecessor[A, S]) journal() *Journal { return journalOf(&p.State) }

func (p *Predecessor[A, S]) failed() bool { return p.journal().Failed != nil }

func (p *Predecessor[A, S]) certain() bool { return len(p.causes) > 0 || len(p.suspects) == 0 }

func replacing(changes []fields.Change, unknown bool) plan.Paths {
	return pathsOf(slices.DeleteFunc(slices.Clone(changes), func(c fields.Change) bool { return c.Effect != fields.Replace || c.Unknown != unknown }))
}

// CheckReplacement refuses to replace a resource whose recorded state shows that it could not be deleted.
func (r *Reconciler[A, S, C]) CheckReplacement(old *Predecessor[A, S]) error {
	if protected, ok := r.resource.(Protected[S]); ok && old != nil && old.certain() && !old.failed() {
		return r.refuseUndeletable(old, protected.Undeletable(old.State))
	}
	return nil
}

func (r *Reconciler[A, S, C]) refuseUndeletable(old *Predecessor[A, S], why error) error {
	protection, ok := errors.AsType[Protection](why)
	if !ok {
		return why
	}
	return fmt.Errorf("%s, which cannot be deleted, so you would pay for both: %s.\n%s Leave the replacement for the update after that.\n"+
		"If the old one is to stay, as under retainOnDelete, run\n    %s",
		r.explainReplacement(old), why, r.adviseLifting(protection), Command("pulumi", "up", "--replace", old.URN))
}

// ConfirmReplacement reads the live predecessor, and objects if that could not be deleted or need not be.
// It comes before the first write of a replacement, be that the launch or the delete.
func (r *Reconciler[A, S, C]) ConfirmReplacement(ctx context.Context, old *Predecessor[A, S]) error {
	if old == nil || old.ID == "" {
		return nil
	}
	ctx, cancel := withDefaultTimeout(ctx, r.Timeout)
	defer cancel()
	if err := r.inspect(ctx, old); errors.Is(err, ErrGone) {
		old.present = nil
	} else if err != nil {
		return nothingChanged(errors.New(old.Log.Censor(err.Error())))
	}
	return nil
}

func (r *Reconciler[A, S, C]) inspect(ctx context.Context, old *Predecessor[A, S]) error {
	target := newTarget(old.ID, Refreshing, old.State, old.Log)
	if old.failed() {
		// Only an update's own kind of read can confirm its verdict. No update will run to record new settings.
		target = newTarget(old.ID, Changing, r.withSettings(old.State, old.Inputs), old.Log)
	}
	target.edit(func(j *Journal) { j.ReadBack = new(true) }) // The new inputs are not what it was launched with.
	c, err := r.connect(ctx, old.Call, target)
	var seen Observation[S]
	if err == nil {
		seen, err = c.await(ctx, old.failed())
	}
	if err != nil {
		return fmt.Errorf("%s, so that is read first: %w", r.explainReplacement(old), err)
	}

	live := target.State()
	old.present = &live
	_, changes := r.compare(old.Call, live, old.Inputs)
	if seen.Failed == "" && len(replacing(changes, false)) == 0 {
		const advice = "so it is not replaced. Run `pulumi refresh`, then preview again"
		switch {
		case len(old.causes) > 0:
			return fmt.Errorf("the %s %s already has the new %s, %s", r.Noun, old.ID, old.causes, advice)
		case old.failed():
			return fmt.Errorf("the %s %s was recorded as failed and does not read so now, %s", r.Noun, old.ID, advice)
		}
	}
	if protected, ok := r.resource.(Protected[S]); ok {
		if err := protected.Undeletable(live); err != nil && seen.Failed == "" {
			return r.refuseUndeletable(old, err)
		}
	}
	if len(old.causes) == 0 && !old.failed() {
		return nil // The successor may take over whatever is in the way of the delete, as an attachment's does.
	}
	_, err = r.resource.Delete(ctx, c.session) // It only reads: its writes are dropped.
	return r.refuseUndeletable(old, err)
}

// withSettings returns a state that has the settings of other inputs, such as forceDelete.
func (r *Reconciler[A, S, C]) withSettings(state S, from A) S {
	own := *argsOf[A](&state)
	return withArgs(state, r.Inputs.Record(own, from, own, false))
}

func (r *Reconciler[A, S, C]) explainReplacement(old *Predecessor[A, S]) string {
	why := "this update replaces"
	switch {
	case !old.certain():
		why = "if " + strings.Join(ptr.Map(old.suspects, plan.Path.String), " or ") + " turns out different, that replaces"
	case len(old.causes) > 0:
		why = "changing " + old.causes.String() + " replaces"
	}
	return why + " " + r.name(old.ID)
}

// previewReplacement adds the warnings of a replacement to its plan, and returns the notes that follow the steps.
// The delete is no step, since the engine makes it, by options that a provider cannot see.
func (r *Reconciler[A, S, C]) previewReplacement(p *Planner[A, S, C], old *Predecessor[A, S]) []string {
	when := "afterwards, or first under deleteBeforeReplace"
	if old.DeleteFirst {
		when = "first"
	}
	notes := []string{fmt.Sprintf("The old %s is deleted %s.", strings.TrimPrefix(r.name(old.ID), "the "), when)}
	if old.failed() {
		return notes
	}
	if r.DataLoss != "" {
		p.Warn("%s: %s", r.explainReplacement(old), r.DataLoss)
	}
	var more Explanation
	if replaceable, ok := r.resource.(Replaceable[A, S]); ok {
		more = replaceable.ExplainReplacement(old.State, p.Declared, old.causes)
	}
	if len(more.Lacks) > 0 {
		p.Warn("the new %s will not have %s", r.Noun, old.Log.Censor(strings.Join(more.Lacks, "; ")))
	}
	p.Warnings = append(p.Warnings, more.Warnings...)
	if len(more.Repeats) > 0 {
		notes = append(notes, "This runs again: "+strings.Join(more.Repeats, ", ")+".")
	}
	if chosen := slices.DeleteFunc(r.Inputs.Chosen(*argsOf[A](&old.State), p.Declared), p.Unknown.Overlaps); len(chosen) > 0 {
		notes = append(notes, "The program leaves these unset, so their live values are not carried over: "+chosen.String()+".")
	}
	return ptr.Map(append(notes, more.Avoid...), old.Log.Censor)
}

// name is "the cluster c-1", or "the cluster" if the ID is not known.
func (r *Reconciler[A, S, C]) name(id string) string {
	return strings.TrimSpace("the " + r.Noun + " " + id)
}
