package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Check reviews one set of inputs, and returns them as they are to be recorded.
func (r *Reconciler[A, S, C]) Check(ctx context.Context, args, previous A, review *plan.Review) A {
	complete := r.Inputs.Complete(args)
	r.resource.Validate(ctx, Inputs[A]{review, &complete, r.Inputs.Complete(previous)})
	r.Inputs.CopyEdits(&args, r.Inputs.Complete(args), complete)

	// An edit of nothing but purchase terms is no diff, so no later call could say why it does nothing.
	edits := r.Inputs.Leaves(previous, args)
	if len(review.Unknown) == 0 && !slices.ContainsFunc(edits, func(leaf fields.Leaf) bool { return leaf.Effect != fields.Purchase }) {
		for _, leaf := range edits {
			if leaf.To != nil && r.Inputs.Member(leaf.Path[0].(string)).Into == "" {
				review.Warn("%s is used only when something is bought, so changing it alone does nothing now", leaf.Path)
			}
		}
	}
	return args
}

// Difference is how a resource differs from its declaration.
type Difference struct {
	Changes []fields.Change
	// Unfinished says that an update has work to do even if no input has changed.
	Unfinished bool
	// Failed says that the resource must be replaced even if no input has changed.
	Failed bool
	// Predecessor is for the Create that follows, if the engine decides to replace.
	Predecessor Predecessor
}

// Diff classifies changes and never refuses one, because a refresh calls it with the drift reversed.
// generatedName says that the program leaves the name to the provider.
func (r *Reconciler[A, S, C]) Diff(call Call[A, S], generatedName bool) (Difference, error) {
	state, err := r.open(call.State)
	if err != nil {
		return Difference{}, err
	}
	journal := journalOf(&state)
	_, changes := r.compare(call, state, call.Inputs)
	old := Predecessor{ID: call.ID, failed: journal.Failed != nil}
	for _, change := range changes {
		if change.Effect == fields.Replace && change.Unknown {
			old.suspects = append(old.suspects, change.Path.String())
		} else if change.Effect == fields.Replace {
			old.causes = append(old.causes, change.Path.String())
		}
	}
	if protected, ok := r.resource.(Protected[S]); ok && !old.failed {
		old.undeletable = r.adviseDelete(call.ID, protected.Undeletable(state))
	}
	if exclusive, ok := r.resource.(Exclusive[A, S]); ok {
		declared := r.Inputs.Complete(call.Inputs)
		if generatedName {
			declared = r.Inputs.WithoutName(declared)
		}
		old.DeleteFirst = exclusive.Collides(state, declared)
	}
	unfinished := journal.hasWork() || len(changes) == 0 && r.plan(call, state, call.Inputs, nil).Unfinished
	return Difference{changes, unfinished, old.failed, old}, nil
}

// Predecessor is what a create needs to know about the resource that it replaces.
type Predecessor struct {
	ID string
	// DeleteFirst says that the two cannot exist side by side.
	DeleteFirst bool

	failed bool
	// causes are the paths that force the replacement; suspects might, once they are known.
	causes, suspects []string
	undeletable      error
}

func (p Predecessor) certain(preview bool) bool {
	return len(p.causes) > 0 || len(p.suspects) == 0 || !preview
}

// refuseReplacement refuses to buy a successor for a resource that could not be deleted afterwards.
func (r *Reconciler[A, S, C]) refuseReplacement(old *Predecessor, preview bool) error {
	if old == nil || old.undeletable == nil || !old.certain(preview) {
		return nil
	}
	return fmt.Errorf("%s, which could not be deleted afterwards, so you would pay for both: %w", r.explainReplacement(*old, preview), old.undeletable)
}

func (r *Reconciler[A, S, C]) explainReplacement(old Predecessor, preview bool) string {
	why := "this update replaces"
	switch {
	case !old.certain(preview):
		why = "if " + strings.Join(old.suspects, " or ") + " turns out different, that replaces"
	case len(old.causes) > 0:
		why = "changing " + strings.Join(old.causes, ", ") + " replaces"
	}
	return fmt.Sprintf("%s the %s %s", why, r.Noun, old.ID)
}

// describeReplacement places the delete in the plan. It is no step, since the engine makes it, by options that a provider cannot see.
func (r *Reconciler[A, S, C]) describeReplacement(old Predecessor) string {
	if old.DeleteFirst {
		return fmt.Sprintf("The old %s %s is deleted first.", r.Noun, old.ID)
	}
	return fmt.Sprintf("The old %s %s is deleted afterwards, or first under deleteBeforeReplace.", r.Noun, old.ID)
}
