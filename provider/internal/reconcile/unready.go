package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// The engine takes any ID for a success, and then deletes the predecessor sooner or later, whatever the program says by
// then. So a successor that has not become ready gets none while its predecessor works.

// attempt is a create that has launched or resumed something, or has tried to.
type attempt[A, S, C any] struct {
	connection[A, S, C]
	old *Predecessor[A, S]
	// leftover is the ID of what it has resumed.
	leftover string
	result   Result[S]
	err      error
}

// conclude decides what the engine is told, and what becomes of a resource that is not ready.
func (a attempt[A, S, C]) conclude(ctx context.Context) (none Result[S], _ error) {
	id := cmp.Or(a.result.ID, a.leftover)
	failure, _ := errors.AsType[Failure](a.err)
	switch {
	case a.err == nil:
		return a.result, nil
	case a.result.ID != "" && !journalOf(&a.result.State).Creating(): // Only its tag is left to remove.
		return a.result, fmt.Errorf("%w\nThe new %s %s is ready all the same, and is in state. Run `pulumi up` again to finish", a.err, a.Noun, id)
	case id == "":
		return none, a.report(a.err)
	case failure.Ended:
		return none, a.report(a.err, a.logs(), fmt.Sprintf("Nothing is left of %s, so it is not in state. Remove the cause, and run `pulumi up` again.", a.name(id)))
	case a.result.ID != "" && !a.stillWorks(ctx, a.call, a.old):
		if !isInterrupted(ctx) {
			a.retag(ctx, finishedValue)
		}
		return a.result, adviseFailure(a.err)
	}

	kept := Keep("an earlier run has launched it")
	if a.leftover == "" {
		kept = Guard(func() error { return a.discard(ctx) })
	}
	if kept == nil {
		return none, a.report(a.err, a.logs(), fmt.Sprintf("The new %s %s did not become ready, and has been deleted again.", a.Noun, id))
	}
	return none, classified{a.report(a.err, a.logs(), a.describeKept(id, kept)), ErrLeftBehind}
}

// report adds some sentences to an error, and one on the predecessor if that is known to stay.
func (a attempt[A, S, C]) report(err error, sentences ...string) error {
	if old := a.old; old != nil && old.last.works && !old.Deleted && !old.DeleteFirst {
		sentences = append(sentences, old.Log.Censor(fmt.Sprintf("This failure does not touch %s.", a.oldName(old.ID))))
	}
	if sentences = slices.DeleteFunc(sentences, func(s string) bool { return s == "" }); len(sentences) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", err, strings.Join(sentences, "\n"))
}

func (a attempt[A, S, C]) logs() string {
	if a.old == nil {
		return ""
	}
	return a.explain(a.call, a.old, &plan.Review{}).Logs
}

func (a attempt[A, S, C]) describeKept(id string, why error) string {
	reason := "its delete has failed (" + why.Error() + ")"
	if errors.Is(why, errKept) {
		reason = why.Error()
	}
	text := fmt.Sprintf("The new %s %s is not ready, and is in no stack. It is kept, since %s.\n", a.Noun, id, reason)
	if errors.As(a.err, new(Failure)) {
		return text + "It will never work, so delete it in the console. The next `pulumi up` launches another."
	}
	if _, tagged := a.tagger(); tagged {
		return text + "The next `pulumi up` of this program goes on with it. To do without it, delete it in the console."
	}
	return text + cmp.Or(a.ClearUp, "Delete it in the console before you run `pulumi up` again.")
}

// stillWorks reads the predecessor again, since its delete may have gone to another process. In doubt, it works.
func (r *Reconciler[A, S, C]) stillWorks(ctx context.Context, successor Call[A, S], old *Predecessor[A, S]) bool {
	if old == nil || old.Deleted || !old.last.works {
		return false
	}
	if old.ID == "" {
		return true
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	_, seen, err := r.readPredecessor(ctx, successor, old, Query[A]{})
	return !errors.Is(err, ErrGone) && seen.Failed == "" && !seen.Ended
}

var errKept = errors.New("kept")

// Keep is the error of a Discard that leaves its resource as it is. The reason completes "It is kept, since ...".
func Keep(reason string) error { return classified{errors.New(reason), errKept} }

// discard deletes what this call has launched. After a timeout or Ctrl-C it only sends the delete, and does not wait for its effect.
func (c connection[A, S, C]) discard(ctx context.Context) error {
	if ctx.Err() == nil {
		sent, err := c.tryDiscard(ctx, true)
		if ctx.Err() == nil {
			return err
		} else if sent {
			return nil
		}
	}
	limit := finallyLimit // A resource that is still starting may turn its delete away for a while.
	if isInterrupted(ctx) {
		limit = cleanupLimit
	}
	ctx, cancel := cleanupContext(ctx, limit)
	defer cancel()
	_, err := c.tryDiscard(ctx, false)
	return err
}

// tryDiscard reports whether the cloud has accepted the last request, even if the wait for its effect has failed.
func (c connection[A, S, C]) tryDiscard(ctx context.Context, waits bool) (sent bool, _ error) {
	writesOf := c.resource.Delete
	if discarder, ok := c.resource.(Discarder[C]); ok {
		writesOf = discarder.Discard
	}
	err := c.deleteWith(ctx, func(ctx context.Context, session C) ([]Write, error) {
		writes, err := writesOf(ctx, session)
		last := len(writes) - 1
		for last >= 0 && writes[last].Send == nil {
			last--
		}
		if err != nil || last < 0 {
			return writes, err
		}
		send, look := writes[last].Send, writes[last].Look
		writes[last].Send = func(ctx context.Context, attempt *Attempt) error {
			err := send(ctx, attempt)
			sent = err == nil
			return err
		}
		if waits {
			return writes, nil
		}
		if look != nil {
			writes[last].Look = func(ctx context.Context, attempt Attempt) (Progress, error) {
				if sent {
					return Landed(), nil
				}
				return look(ctx, attempt)
			}
		}
		return writes[:last+1], nil
	})
	return sent, err
}
