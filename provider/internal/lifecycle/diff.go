package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Diff classifies changes and never fails over one: a refresh calls it with the drift reversed.
func (c *controller[A, S, X]) Diff(ctx context.Context, req infer.DiffRequest[A, S]) (infer.DiffResponse, error) {
	book := ptr.Value(booksOf(&req.State).Bookkeeping)
	want, changes := c.compare(ctx, req.State, req.Inputs)
	diff := infer.DiffResponse{DetailedDiff: map[string]p.PropertyDiff{}}
	old := predecessor{id: req.ID, failed: book.Failed != nil}
	for _, change := range changes {
		replace := change.Effect == fields.Replace
		diff.DetailedDiff[change.Path.String()] = p.PropertyDiff{Kind: diffKind(change.Old != nil, change.New != nil || change.Unknown, replace)}
		if replace && change.Unknown {
			old.suspects = append(old.suspects, change.Path.String())
		} else if replace {
			old.causes = append(old.causes, change.Path.String())
		}
	}
	if old.failed {
		diff.DetailedDiff["bookkeeping.failed"] = p.PropertyDiff{Kind: p.DeleteReplace}
	}
	if c.Undeletable != nil {
		old.undeletable = c.Undeletable(req.State)
	}
	c.predecessors.Store(requestOf(ctx).urn, old)

	diff.HasChanges = len(diff.DetailedDiff) > 0 || book.unfinished()
	diff.DeleteBeforeReplace = c.DeleteFirst != nil && c.DeleteFirst(req.State, want, c.autoNamed(ctx, want)) || c.keepsExclusive(req.Inputs, changes)
	return diff, nil
}

// compare returns the target to plan for, and how it differs from have.
func (c *controller[A, S, X]) compare(ctx context.Context, have S, declared A) (A, []fields.Change) {
	r := requestOf(ctx)
	diff := func(want A) (A, []fields.Change) {
		if c.Align != nil {
			c.Align(have, &want)
		}
		return c.table.Diff(*argsOf[A](&have), want, fields.Options{
			Unknown: r.unknown, Ignored: r.ignored, Imported: ptr.Value(booksOf(&have).Bookkeeping).Imported != nil,
		})
	}
	want, changes := diff(c.table.Complete(declared))
	if len(r.ignored) > 0 {
		// Only now does want hold the ignored values, which may explain other differences: a policy owns its group's size.
		var left []fields.Change
		want, left = diff(want)
		changes = slices.DeleteFunc(changes, func(change fields.Change) bool {
			return !change.Unknown && !slices.ContainsFunc(left, func(l fields.Change) bool { return slices.Equal(l.Path, change.Path) })
		})
	}
	if c.Classify != nil {
		for i, change := range changes {
			changes[i].Effect = c.Classify(have, want, change)
		}
	}
	return want, changes
}

func (c *controller[A, S, X]) keepsExclusive(declared A, changes []fields.Change) bool {
	return c.Exclusive != "" && !slices.Contains(c.table.LeftToCloud(declared, c.table.Field), c.Exclusive) &&
		!slices.ContainsFunc(changes, func(change fields.Change) bool { return plan.At(c.Exclusive).Contains(change.Path) })
}

func (c *controller[A, S, X]) autoNamed(ctx context.Context, args A) bool {
	return isAutoName(requestOf(ctx).urn, c.table.AutoName(args))
}

func diffKind(had, has, replace bool) p.DiffKind {
	kinds := [2]p.DiffKind{p.Update, p.UpdateReplace}
	if !had {
		kinds = [2]p.DiffKind{p.Add, p.AddReplace}
	} else if !has {
		kinds = [2]p.DiffKind{p.Delete, p.DeleteReplace}
	}
	if replace {
		return kinds[1]
	}
	return kinds[0]
}

func replaces(kind p.DiffKind) bool {
	return slices.Contains([]p.DiffKind{p.AddReplace, p.UpdateReplace, p.DeleteReplace}, kind)
}

// predecessor is what a create needs to know about the resource that it replaces.
//
// The engine tells Create nothing of it, Diff must not fail, and Check sees only stale inputs. But a Create that follows
// a Diff of the same URN is always a replacement, so Diff leaves this note. That also covers replaceOnChanges.
type predecessor struct {
	id     string
	failed bool
	// causes are the paths that force the replacement; suspects might, once they are known.
	causes, suspects []string
	undeletable      error
}

// reviewReplacement warns of lost data, and refuses to buy a successor for a resource that could not be deleted afterwards.
func (c *controller[A, S, X]) reviewReplacement(ctx context.Context, preview bool) error {
	note, ok := c.predecessors.Load(requestOf(ctx).urn)
	if !ok {
		return nil
	}
	old := note.(predecessor)
	certain := len(old.causes) > 0 || len(old.suspects) == 0 || !preview
	why := "this update replaces"
	switch {
	case !certain:
		why = "if " + strings.Join(old.suspects, " or ") + " turns out different, that replaces"
	case len(old.causes) > 0:
		why = "changing " + strings.Join(old.causes, ", ") + " replaces"
	}
	why = fmt.Sprintf("%s the %s %s", why, c.Noun, old.id)

	if old.undeletable != nil && certain {
		return fmt.Errorf("%s, which could not be deleted afterwards, so you would pay for both: %w", why, old.undeletable)
	}
	if preview && c.DataLoss != "" && !old.failed {
		Warn(ctx, why+": "+c.DataLoss)
	}
	return nil
}
