package lifecycle

import (
	"context"
	"slices"
	"sync"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// controller is the typed side of a resource, which infer calls.
type controller[A, S, X any] struct {
	Spec[A, S, X]
	table   fields.Table[A]
	outputs *fields.Field
	// predecessors maps each URN that Diff has seen to its predecessor.
	predecessors sync.Map
}

// infer silently ignores a method with the wrong signature.
var _ interface {
	infer.CustomResource[int, int]
	infer.CustomCheck[int]
	infer.CustomDiff[int, int]
	infer.CustomRead[int, int]
	infer.CustomUpdate[int, int]
	infer.CustomDelete[int]
	infer.ExplicitDependencies[int, int]
} = (*controller[int, int, int])(nil)

// WireDependencies stops infer from blanking outputs in a preview. The wrapper marks those that really are unknown.
func (*controller[A, S, X]) WireDependencies(f infer.FieldSelector, _ *A, state *S) {
	f.OutputField(state).AlwaysKnown()
}

// Check names the resource and reports everything that is wrong with one set of inputs.
func (c *controller[A, S, X]) Check(ctx context.Context, req infer.CheckRequest) (infer.CheckResponse[A], error) {
	r := requestOf(ctx)
	inputs := req.NewInputs
	for _, f := range c.table.Fields {
		if f.AutoName && inputs.Get(f.Name).IsNull() {
			name := req.OldInputs.Get(f.Name)
			if name.IsNull() {
				name = property.New(autoName(r.urn))
			}
			inputs = inputs.Set(f.Name, name)
		}
	}
	args, failures, err := infer.DefaultCheck[A](ctx, inputs)
	if err != nil {
		return infer.CheckResponse[A]{}, err
	}

	// A malformed value counts as unknown, so that it draws one complaint and no more.
	review := plan.Review{Unknown: slices.Clone(r.unknown), Refusals: r.problems}
	for _, problem := range r.problems {
		review.Unknown = append(review.Unknown, problem.Path)
	}
	if c.Prepare != nil {
		c.Prepare(ctx, &args, &review)
	}
	c.Validate(c.table.Complete(args), &review)
	warnAll(ctx, review.Warnings)
	for _, refusal := range review.Refusals {
		// The path goes into the reason because the engine prints the value of a named property, and only finds top-level ones.
		failures = append(failures, p.CheckFailure{Reason: refusal.String()})
	}
	return infer.CheckResponse[A]{Inputs: args, Failures: failures}, nil
}
