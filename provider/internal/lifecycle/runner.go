package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// apply runs steps stage by stage. It stops early, without an error, at a lost reply that must be watched.
func (run *convergence[A, S, X]) apply(ctx context.Context, steps []plan.Step[X]) error {
	for _, lanes := range stages(steps) {
		// A failure lets the other lanes finish: cutting them short would only leave more outcomes unclear.
		finished, errs := make([]int, len(lanes)), make([]error, len(lanes))
		var running sync.WaitGroup
		for i, lane := range lanes {
			running.Go(func() { finished[i], errs[i] = run.applyLane(ctx, lane) })
		}
		running.Wait()

		complete := true
		for i, lane := range lanes {
			complete = complete && finished[i] == len(lane)
			for _, step := range lane[:finished[i]] {
				run.applied[step.Key] = true
			}
		}
		if !complete {
			return errors.Join(errs...)
		}
	}
	return nil
}

func (run *convergence[A, S, X]) applyLane(ctx context.Context, lane []plan.Step[X]) (finished int, _ error) {
	for i, step := range lane {
		wait.Progress(ctx, step.Text)
		t := run.target
		t.step = step.Key
		err := run.Cloud.Apply(ctx, t, step.Action)
		if errors.Is(err, transport.ErrUnclear) && t.isPending() {
			return i, nil
		}
		if err != nil {
			return i, fmt.Errorf("%s: %w", step.Text, err)
		}
	}
	return len(lane), nil
}

// stages groups steps into what may run at the same time: each stage is a set of lanes.
func stages[X any](steps []plan.Step[X]) (all [][][]plan.Step[X]) {
	for i, step := range steps {
		if i == 0 || step.Lane == "" || steps[i-1].Lane == "" {
			all = append(all, nil)
		}
		lanes := &all[len(all)-1]
		if l := slices.IndexFunc(*lanes, func(lane []plan.Step[X]) bool { return lane[0].Lane == step.Lane }); l >= 0 {
			(*lanes)[l] = append((*lanes)[l], step)
		} else {
			*lanes = append(*lanes, []plan.Step[X]{step})
		}
	}
	return all
}
