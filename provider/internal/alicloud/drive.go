package alicloud

import (
	"context"
	"errors"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// ShowLimit is how long an accepted write may take to show in reads.
const ShowLimit = 2 * time.Minute

// Transition is a call that does no harm if it is repeated, but is then turned down: stopping an instance, attaching
// a disk. Since replies get lost and reads lag, neither a refusal nor one look says whether it has happened.
type Transition struct {
	// What completes "waiting for ...".
	What string
	// Look reports whether the effect shows.
	Look wait.Poll
	// Send makes one attempt, with CallOnce.
	Send func(context.Context) error
	// Repeated lists the codes, other than busy ones, with which a repeat is turned down.
	Repeated []string
}

// Drive sends the call until it is accepted or its effect shows, and returns once it shows.
func (t Transition) Drive(ctx context.Context) error {
	const maxDoubts = 6
	var (
		accepted  bool
		doubts    int
		refusal   error
		refusedAt time.Time
	)
	return wait.Until(ctx, t.What, func(ctx context.Context) (string, error) {
		status, err := t.Look(ctx)
		switch {
		case err != nil || status == wait.Done || accepted:
			return status, err
		case refusal != nil && time.Since(refusedAt) > ShowLimit:
			return "", refusal
		case refusal != nil:
			return refusal.Error(), nil
		}
		switch err := t.Send(ctx); {
		case err == nil:
			accepted = true
		case IsBusy(err):
			status = err.Error()
		case errors.Is(err, transport.ErrUnclear) && doubts < maxDoubts:
			doubts++
		case HasCode(err, t.Repeated...):
			refusal, refusedAt = err, time.Now()
		default:
			return "", err
		}
		return status, nil
	})
}

// WhenFree repeats attempt for as long as another operation is in its way. Each attempt must look afresh.
func WhenFree(ctx context.Context, attempt func() error) error {
	return wait.Until(ctx, "another operation to end", func(context.Context) (string, error) {
		err := attempt()
		if IsBusy(err) {
			return err.Error(), nil
		}
		return wait.Done, err
	})
}
