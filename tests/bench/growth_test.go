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
type usage struct{ cpu, peak float64 }

// cost applies each program in turn and then refreshes, on the real CLI.
func cost(t *testing.T, programs ...et.Inputs) (used usage) {
	p := cli.NewProject(t, "")
	p.Env = append(p.Env, "PULUMI_SKIP_CHECKPOINTS=true") // The file backend rewrites all of state at every step.
	plugins := p.TrackPlugins()
	cpu := map[int]float64{}
	watch := func(args ...string) {
		command := p.Command(append(args, "--yes", "--skip-preview", "--parallel=64")...)
		ended := make(chan error)
		go func() {
			_, err := timed(command)
			ended <- err
		}()
		for {
			select {
			case err := <-ended:
				require.NoError(t, err)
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

// growth returns the cost of ten times the work, and of the work itself. Only the smaller is brief enough for noise to matter.
func growth(measure func(scale int) usage) (larger, smaller usage) {
	var cpu, peak []float64
	for range 3 {
		used := measure(1)
		cpu, peak = append(cpu, used.cpu), append(peak, used.peak)
	}
	return measure(10), usage{median(cpu), median(peak)}
}

func TestManyClusters(t *testing.T) {
	emr := fixtures.AlicloudEmr
	larger, smaller := growth(func(scale int) usage { return cost(t, copies(100*scale, emr.Type, emr.Minimal)) })
	report(t, row{
		topic: aboutGrowth, question: "How much CPU time does the plugin need to create and refresh 1,000 Alibaba clusters?", unit: "s",
		ours: figures{larger.cpu}, beside: []peer{{"100 clusters", figures{smaller.cpu}}}, factor: 10,
	})
	report(t, row{
		topic: aboutGrowth, question: "How much memory, at its peak?", unit: "MiB",
		ours: figures{larger.peak}, beside: []peer{{"100 clusters", figures{smaller.peak}}}, limit: figures{150},
	})
}

func TestManyGroups(t *testing.T) {
	larger, smaller := growth(func(scale int) usage {
		kind, tasks := fixtures.AlicloudEmr.Type, 10*scale-2
		return cost(t, copies(1, kind, withTaskGroups(tasks, 1)), copies(1, kind, withTaskGroups(tasks, 2)))
	})
	report(t, row{
		topic: aboutGrowth, question: "How much CPU time to create, resize and refresh a cluster of 100 groups?", unit: "s",
		ours: figures{larger.cpu}, beside: []peer{{"10 groups", figures{smaller.cpu}}}, factor: 10,
	})
}
