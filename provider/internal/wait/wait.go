// Package wait polls until a cloud has settled, and shows progress meanwhile.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Done is the status that ends a wait.
const Done = ""

// ErrTooLong is wrapped by the error of a bounded wait that ran out.
var ErrTooLong = errors.New("gave up")

// Poll looks once. It returns Done, or a few words on how things stand.
type Poll func(ctx context.Context) (status string, err error)

// Until polls until poll is done or fails, or ctx ends. what completes "waiting for ...".
func Until(ctx context.Context, what string, poll Poll) error {
	return AtMost(ctx, 1<<62, what, poll)
}

// AtMost is Until with a limit of its own. It always looks at least once.
func AtMost(ctx context.Context, limit time.Duration, what string, poll Poll) error {
	start, last := time.Now(), "nothing yet"
	for {
		status, err := poll(ctx)
		elapsed := time.Since(start)
		switch {
		case err != nil && ctx.Err() != nil:
			return interrupted(ctx, what, last)
		case err != nil || status == Done:
			return err
		case elapsed >= limit:
			return fmt.Errorf("%w waiting for %s after %s; last seen: %s", ErrTooLong, what, elapsed.Round(time.Second), status)
		}
		last = status
		Progress(ctx, fmt.Sprintf("waiting for %s: %s (%s)", what, status, elapsed.Round(time.Second)))
		if Sleep(ctx, Interval(elapsed)) != nil {
			return interrupted(ctx, what, last)
		}
	}
}

// Interval is the pause after a poll. It keeps the delay in noticing an end under a tenth of the time waited or one
// second, whichever is more, and always under ten seconds.
func Interval(elapsed time.Duration) time.Duration {
	const shortest, short, longest = 60 * time.Millisecond, 900 * time.Millisecond, 9 * time.Second
	return min(max(min(elapsed, short), elapsed/11, shortest), longest)
}

// Sleep pauses unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func interrupted(ctx context.Context, what, last string) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("timed out waiting for %s; last seen: %s (customTimeouts allows more time): %w", what, last, ctx.Err())
	}
	return fmt.Errorf("interrupted while waiting for %s; last seen: %s: %w", what, last, ctx.Err())
}

type progressKey struct{}

// WithProgress has status lines sent to show.
func WithProgress(ctx context.Context, show func(line string)) context.Context {
	return context.WithValue(ctx, progressKey{}, show)
}

// Progress shows a transient status line.
func Progress(ctx context.Context, line string) {
	if show, ok := ctx.Value(progressKey{}).(func(string)); ok {
		show(line)
	}
}
