//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var report struct {
	sync.Mutex
	rows []string
}

func TestMain(m *testing.M) {
	code := m.Run()
	fmt.Printf("\n| Work | clusters | Beside | Ratio | Target |\n|---|---|---|---|---|\n%s\n", strings.Join(report.rows, "\n"))
	os.Exit(code)
}

// compare adds a row whose target is a ratio of at most limit. Zero means that there is no target.
func compare(work, unit string, ours float64, peer string, theirs, limit float64) {
	target := "none"
	if limit > 0 {
		target = fmt.Sprintf("%.3g: %s", limit, map[bool]string{true: "met", false: "**missed**"}[ours/theirs <= limit])
	}
	row := fmt.Sprintf("| %s | %.4g %s | %s: %.4g %s | %.3f | %s |", work, ours, unit, peer, theirs, unit, ours/theirs, target)
	fmt.Println(row)
	report.Lock()
	defer report.Unlock()
	report.rows = append(report.rows, row)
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

// seconds runs a command that must succeed.
func seconds(t *testing.T, command *exec.Cmd) float64 {
	t.Helper()
	start := time.Now()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s\n%s", command, output)
	return time.Since(start).Seconds()
}
