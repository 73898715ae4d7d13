package lifecycle

import (
	"reflect"
	"slices"
	"time"
)

// Books is embedded in every resource's state.
type Books struct {
	// The provider's own notes on unfinished work. Programs should not depend on it.
	Bookkeeping *Bookkeeping `pulumi:"bookkeeping,optional"`
}

// Bookkeeping is what the provider must remember in order to resume.
type Bookkeeping struct {
	// When the resource was requested, as long as its creation is unfinished.
	CreatingSince *string `pulumi:"creatingSince,optional"`
	// The key of the mark that identifies an unfinished creation, as long as it is on the resource.
	Mark *string `pulumi:"mark,optional"`
	// Why the resource will never work, and so will be replaced.
	Failed *string `pulumi:"failed,optional"`
	// Whether the resource was imported, so that values which cannot be read are unknown.
	Imported *bool `pulumi:"imported,optional"`
	// Calls that are unsafe to repeat, were sent, and have not been seen to take effect.
	Pending []PendingStep `pulumi:"pending,optional"`
	// Work that was begun and that no input asks for, such as starting an instance that was stopped for an update.
	Debts []string `pulumi:"debts,optional"`
}

// Owes reports whether a debt is open. See Target.Owe.
func (b Books) Owes(debt string) bool {
	return b.Bookkeeping != nil && slices.Contains(b.Bookkeeping.Debts, debt)
}

// PendingStep is a step that must not be sent again until its outcome is known.
type PendingStep struct {
	// Identifies the step.
	Step string `pulumi:"step"`
	// The value that the step started from.
	StartedFrom *string `pulumi:"startedFrom,optional"`
	// When it was sent.
	SentAt string `pulumi:"sentAt"`
	// Whether it waits for an order to be paid.
	Unpaid *bool `pulumi:"unpaid,optional"`
}

// unfinished reports whether an update has work to do even if no input has changed.
func (b Bookkeeping) unfinished() bool {
	return b.CreatingSince != nil || b.Mark != nil || len(b.Pending) > 0 || len(b.Debts) > 0
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }

func since(stamp string) time.Duration {
	then, _ := time.Parse(time.RFC3339, stamp)
	return time.Since(then)
}

// Type parameters cannot name fields, so the two that every state embeds are reached by reflection.

func argsOf[A, S any](state *S) *A {
	return reflect.ValueOf(state).Elem().FieldByName("Args").Addr().Interface().(*A)
}

func booksOf[S any](state *S) *Books {
	return reflect.ValueOf(state).Elem().FieldByName("Books").Addr().Interface().(*Books)
}
