//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is how long a command may take. One that hangs is interrupted, so that the other rows get their turn.
const patience = 14 * time.Minute

// seconds runs a command that must succeed.
func seconds(t *testing.T, command *exec.Cmd) float64 {
	t.Helper()
	elapsed, err := timed(command)
	require.NoError(t, err)
	return elapsed
}

func timed(command *exec.Cmd) (float64, error) {
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	err := command.Start()
	if err == nil {
		defer time.AfterFunc(patience, func() { _ = command.Process.Signal(os.Interrupt) }).Stop()
		err = command.Wait()
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", command, err, &output)
	}
	return time.Since(start).Seconds(), nil
}

// attempt takes a measurement in a subtest, whose failure loses no other.
func attempt(t *testing.T, name string, measure func(*testing.T) float64) float64 {
	value := math.NaN()
	t.Run(name, func(t *testing.T) { value = measure(t) })
	return value
}

// medians takes the measurements in turn, so that a change in the machine's load touches all alike.
// A first round warms the caches and is dropped.
func medians(rounds int, measures ...func() float64) []float64 {
	samples := make([][]float64, len(measures))
	for range rounds + 1 {
		for i, measure := range measures {
			samples[i] = append(samples[i], measure())
		}
	}
	middles := make([]float64, len(measures))
	for i, taken := range samples {
		middles[i] = median(taken[1:])
	}
	return middles
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
