package cache

import (
	"context"
	"sync"
	"time"
)

// Answers holds what a cloud has said to each question, for the rest of the run. The zero value is ready for use.
type Answers[Question comparable, T any] struct{ shared sync.Map }

// Get returns the answer, and asks only if there is none yet. A failure is not kept.
func (a *Answers[Question, T]) Get(ctx context.Context, question Question, ask func(context.Context) (T, error)) (T, error) {
	shared, _ := a.shared.LoadOrStore(question, &Shared[T]{})
	answer, _, err := shared.(*Shared[T]).After(ctx, time.Time{}, ask)
	return answer, err
}
