// Package cache lets many resources share one read of a cloud.
package cache

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Shared is the latest result of a read that many callers want. Whoever finds it too old reads it again for all, so it
// needs no goroutine. The zero value is ready for use, and callers must not change what it returns.
type Shared[T any] struct {
	init  sync.Once
	turn  *semaphore.Weighted
	value T
	at    time.Time
}

// After returns a result that is newer than since, and its time.
func (s *Shared[T]) After(ctx context.Context, since time.Time, read func(context.Context) (T, error)) (value T, at time.Time, _ error) {
	s.init.Do(func() { s.turn = semaphore.NewWeighted(1) })
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return value, at, err
	}
	defer s.turn.Release(1)
	if !s.at.After(since) {
		fresh, err := read(ctx)
		if err != nil {
			return value, at, err
		}
		s.value, s.at = fresh, time.Now()
	}
	return s.value, s.at, nil
}
