//go:build bench

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// usage is what the plugin's processes cost over some commands.
type usage struct{ cpu, peak, calls float64 }

// cost applies each program in turn and then refreshes, on the real CLI.
func cost(t *testing.T, programs ...et.Inputs) (used usage) {
	p := cli.NewProject(t, "")
	p.Env = append(p.Env, "PULUMI_SKIP_CHECKPOINTS=true") // The file backend rewrites all of state at every step.
	plugins := p.TrackPlugins()
	cpu := map[int]float64{}
	watch := func(args ...string) {
		command := p.Command(append(args, "--yes", "--skip-preview", "--parallel=64")...)
		ended := make(chan error)
		var output []byte
		go func() {
			var err error
			output, err = command.CombinedOutput()
			ended <- err
		}()
		for {
			select {
			case err := <-ended:
				require.NoError(t, err, "%s", output)
				return
			case <-time.After(10 * time.Millisecond):
				for _, pid := range plugins() {
					cpu[pid], used.peak = max(cpu[pid], cpuSeconds(pid)), max(used.peak, memory(pid, "VmHWM"))
				}
			}
		}
	}
	for _, program := range programs {
		p.Program(program)
		watch("up")
	}
	watch("refresh")
	for _, spent := range cpu {
		used.cpu += spent
	}
	used.calls = float64(p.World.CallCount())
	return used
}

func cpuSeconds(pid int) (total float64) {
	const userTime, ticksPerSecond = 13, 100
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if columns := strings.Fields(string(stat)); len(columns) > userTime+1 {
		for _, column := range columns[userTime : userTime+2] {
			ticks, _ := strconv.ParseFloat(column, 64)
			total += ticks / ticksPerSecond
		}
	}
	return total
}

// compareGrowth holds ten times the work against ten times the cost, and returns the peak memory for the larger.
func compareGrowth(larger, smaller string, measure func(scale int) usage) float64 {
	var cpu, peak, calls [2][]float64
	for range 3 {
		for i, scale := range []int{10, 1} {
			used := measure(scale)
			cpu[i], peak[i], calls[i] = append(cpu[i], used.cpu), append(peak[i], used.peak), append(calls[i], used.calls)
		}
	}
	compare("Plugin CPU time, "+larger, "s", median(cpu[0]), smaller, median(cpu[1]), 10)
	compare("Calls, "+larger, "calls", median(calls[0]), smaller, median(calls[1]), 10)
	compare("Peak memory, "+larger, "MiB", median(peak[0]), smaller, median(peak[1]), 10)
	return median(peak[0])
}

func TestGrowth(t *testing.T) {
	emr := fixtures.AlicloudEmr
	peak := compareGrowth("1,000 clusters", "100", func(scale int) usage { return cost(t, copies(100*scale, emr.Type, emr.Minimal)) })
	compare("Peak memory, 1,000 clusters", "MiB", peak, "the limit", 150, 1)

	compareGrowth("100 node groups", "10", func(scale int) usage {
		tasks := 10*scale - 2
		return cost(t, copies(1, emr.Type, withTaskGroups(tasks, 1)), copies(1, emr.Type, withTaskGroups(tasks, 2)))
	})
}
