package lifecycle

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Target is the resource that an operation works on. Whatever is recorded on it reaches state, even after a failure.
type Target[S any] struct {
	ID string
	// Importing says that nothing is declared yet, so Observe takes every part that it finds.
	Importing bool
	// step is the key of the step being applied.
	step string
	*progress[S]
}

// progress is shared by steps that run side by side.
type progress[S any] struct {
	mu    sync.Mutex
	state S
	book  Bookkeeping
}

func newTarget[S any](id string, state S) Target[S] {
	return Target[S]{ID: id, progress: &progress[S]{state: state, book: ptr.Value(booksOf(&state).Bookkeeping)}}
}

// State returns a shallow copy of the state reached so far.
func (t Target[S]) State() S {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := t.state
	booksOf(&state).Bookkeeping = nil
	if book := t.book; !reflect.ValueOf(book).IsZero() {
		booksOf(&state).Bookkeeping = &book
	}
	return state
}

// Record notes what only the step can know, such as a new ID or a value that cannot be read back.
// edit must replace maps, slices and pointers, not write through them: copies are in use elsewhere.
func (t Target[S]) Record(edit func(*S)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit(&t.state)
}

// Owe notes work that must be finished even if this run is cut short and the program is then changed back.
// Until it is repaid, every `up` is an update, and the planner must add a step for it.
func (t Target[S]) Owe(debts ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.book.Debts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.book.Debts, debts))))
}

// Repay closes debts. One that is not open is ignored.
func (t Target[S]) Repay(debts ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	repaid := func(debt string) bool { return slices.Contains(debts, debt) }
	if t.book.Debts = slices.DeleteFunc(slices.Clone(t.book.Debts), repaid); len(t.book.Debts) == 0 {
		t.book.Debts = nil
	}
}

// Once sends a call that is unsafe to repeat. Unless the cloud rejects it, the step is pending: no run sends it again
// while a plan still holds it with the same starting point from. If the reply is lost, return the error as it is;
// the runner then watches for the effect, and carries on when it shows.
func (t Target[S]) Once(from string, send func() error) error {
	err := send()
	if err == nil || errors.Is(err, transport.ErrUnclear) {
		t.Void()
		t.editPending(func(pending []PendingStep) []PendingStep {
			return append(pending, PendingStep{Step: t.step, StartedFrom: ptr.NonZero(from), SentAt: timestamp()})
		})
	}
	return err
}

// Void notes that the cloud has definitely abandoned the call sent with Once, so the step may be tried again.
func (t Target[S]) Void() {
	t.editPending(func(pending []PendingStep) []PendingStep { return slices.DeleteFunc(pending, t.owns) })
}

// Unpaid notes that the call sent with Once has left an unpaid order, and returns the error that says so.
func (t Target[S]) Unpaid() error {
	t.editPending(func(pending []PendingStep) []PendingStep {
		if i := slices.IndexFunc(pending, t.owns); i >= 0 {
			pending[i].Unpaid = new(true)
		}
		return pending
	})
	return unpaidError(t.step)
}

func unpaidError(step string) error {
	return fmt.Errorf("the order to %s is unpaid, and no second one will be placed. Pay it in the console and run "+
		"`pulumi up` once it has taken effect; or cancel it there, and run `pulumi up` without the change", step)
}

func (t Target[S]) owns(pending PendingStep) bool { return pending.Step == t.step }

func (t Target[S]) isPending() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.book.Pending, t.owns)
}

func (t Target[S]) editPending(edit func([]PendingStep) []PendingStep) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.book.Pending = edit(slices.Clone(t.book.Pending)); len(t.book.Pending) == 0 {
		t.book.Pending = nil
	}
}
