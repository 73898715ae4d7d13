package reconcile

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// queue lets the updates of one group interrupt their resources one at a time. Whoever has the turn waits for no other
// resource, so it cannot deadlock, however few workers the engine has.
type queue struct {
	turn *semaphore.Weighted
	// failed names the resource whose update has failed. It is guarded by the turn.
	failed string
}

// inTurn runs an update once no other of its group is running, unless one has failed.
func (r *Reconciler[A, S, C]) inTurn(ctx context.Context, call Call[A, S], previewed *Planner[A, S, C], update func() (Result[S], error)) (none Result[S], _ error) {
	var group string
	if rolling, ok := r.resource.(Rolling[A]); ok {
		group = rolling.Group(previewed.Declared)
	}
	if group == "" || !slices.ContainsFunc(previewed.Steps, func(step plan.Step[Action[C]]) bool { return step.Risks&plan.Interrupts != 0 }) {
		return update()
	}
	found, _ := r.queues.LoadOrStore(group, &queue{turn: semaphore.NewWeighted(1)})
	q := found.(*queue)
	if !q.turn.TryAcquire(1) {
		what := "its turn in the group " + group
		wait.Progress(ctx, "waiting for "+what)
		stop := wait.Overdue(ctx, what)
		err := q.turn.Acquire(ctx, 1)
		if stop(); err != nil {
			return none, nothingChanged(fmt.Errorf("waiting for %s: %w", what, err))
		}
	}
	defer q.turn.Release(1)
	if q.failed != "" {
		return none, nothingChanged(fmt.Errorf("the %s is not interrupted, because the update of %s, in the same group %s, has failed", r.Noun, q.failed, group))
	}
	q.failed = call.Name // It stands if the update panics.
	result, err := update()
	if err == nil {
		q.failed = ""
	}
	return result, err
}
