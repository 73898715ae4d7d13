// Package lifecycle is what every resource shares. A resource supplies a Spec: its field table, pure rules, a pure
// planner and a Cloud that does the I/O. From those this package makes Check, Diff, Create, Read, Update and Delete,
// with previews, refusals, partial state and secrets handled once.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Spec declares a resource with inputs A, state S and step actions X. S embeds A (named Args) and Books.
type Spec[A, S, X any] struct {
	// Module and Name make the token. Noun is what messages call the resource.
	Module, Name, Noun string
	// Description is Markdown. Source holds the Go files whose doc comments describe the types and properties.
	Description string
	Source      fs.FS
	// DataLoss says what a replacement destroys. It is empty if nothing is lost.
	DataLoss string
	// Timeout bounds a create, update or delete that has no customTimeouts.
	Timeout time.Duration
	// IDFromInputs says that the ID is spelt out of inputs. Secrets are then blanked in it, so Cloud must not parse it.
	IDFromInputs bool

	// Validate holds the rules about one set of inputs, beyond the field table's.
	Validate func(A, *plan.Review)
	// Plan adds the steps from have to want, or refusals. Equal values are identical on both sides (fields.Table.Diff).
	// It is run again after its steps, and must then find none. Changes tagged refuse are refused for it.
	Plan  func(have S, want A, p *plan.Plan[X])
	Cloud Cloud[A, S, X]

	// The rest is optional.

	// Prepare rewrites inputs before they are validated and recorded, for instance by reading an asset.
	Prepare func(context.Context, *A, *plan.Review)
	// Admit holds the rules for a create. Rules that updates share are called from here and from Plan, not from Validate,
	// so that they are reported together with the plan's own refusals.
	Admit func(A, *plan.Review)
	// Align copies have's value into want wherever the two mean the same for a reason that the table cannot express.
	Align func(have S, want *A)
	// Classify gives the effect of a change that depends on more than its field.
	Classify func(have S, want A, change fields.Change) fields.Effect
	// WayOut says what to do instead of a change that is tagged refuse.
	WayOut func(plan.Path) string
	// DeleteFirst reports whether a replacement cannot exist beside the old resource.
	DeleteFirst func(have S, want A, autoNamed bool) bool
	// Exclusive names an input whose value only one resource can hold. A replacement that asks for it again deletes first.
	Exclusive string
	// Undeletable says why Delete would fail and how to allow it, or returns nil.
	Undeletable func(S) error
}

// Cloud is the I/O of one resource.
type Cloud[A, S, X any] interface {
	// Place fills in where a new resource goes, such as the provider's default region.
	Place(ctx context.Context, args *A) error
	// Locate reads an import ID. It returns the resource's ID, and enough of its inputs to observe it.
	Locate(ctx context.Context, importID string) (id string, args A, err error)
	// Marked finds the resources that carry the mark's key, whatever its token.
	Marked(ctx context.Context, args A, mark Mark) ([]Marked, error)
	// Launch asks for the resource with the mark on it, and does not wait. It returns the ID if there is one, even with an error.
	Launch(ctx context.Context, t Target[S], mark Mark) (id string, err error)
	// Unmark takes the mark off.
	Unmark(ctx context.Context, t Target[S], key string) error
	// Settle waits until no operation is under way. It may return ErrGone or a Failure.
	Settle(ctx context.Context, t Target[S]) error
	// Observe reads the resource, or returns ErrGone. declared tells it which parts are this resource's to manage.
	Observe(ctx context.Context, t Target[S], declared A) (Observation[S], error)
	// Apply runs one step. It need wait only for what later steps depend on, or for what can fail slowly.
	Apply(ctx context.Context, t Target[S], action X) error
	// Delete waits until the resource is gone. ErrGone counts as success.
	Delete(ctx context.Context, t Target[S]) error
}

// Observation is one look at a resource.
type Observation[S any] struct {
	// State holds the live values. Inputs tagged unread, purchase or setting are filled in afterwards, as is Books.
	State S
	// Failed gives the cloud's reason if the resource will never work.
	Failed string
	// Mark is the key of a Mark that is still on the resource.
	Mark string
	// Warnings are shown on refresh and import: live settings that no input can express, or poor health.
	Warnings []string
}

// ErrGone means that the cloud definitely has no such resource, or that it has ended.
var ErrGone = errors.New("the resource no longer exists")

// Failure is the error of a resource that will never work. The next update replaces it.
type Failure struct{ Reason string }

func (f Failure) Error() string { return f.Reason + "\nThe next `pulumi up` will replace it." }

// Failed makes a Failure.
func Failed(format string, args ...any) error { return Failure{fmt.Sprintf(format, args...)} }
