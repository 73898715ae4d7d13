//go:build bench

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

func lasting(operation string, length time.Duration) core.Settings {
	return core.Settings{Durations: map[string]time.Duration{operation: length}}
}

// TestNoticing compares our worst delay, on a fake clock and over all clouds, with that of Terraform's create waiter on
// the real one. Polls fall at fixed times, so each length is tried with several small offsets.
func TestNoticing(t *testing.T) {
	t.Parallel()
	for _, length := range []time.Duration{5 * time.Second, time.Minute, 10 * time.Minute} {
		t.Run(length.String(), func(t *testing.T) {
			t.Parallel()
			var worst time.Duration
			for _, f := range fixtures.All() {
				operation, slow := map[string]string{
					"alicloud:EmrCluster": "emr.create", "aws:EmrCluster": "aws-emr.create", "alicloud:Instance": "ecs.create", "gcp:AwsNodePool": "gke.create",
				}[f.Type]
				for step := 0; slow && step < 20; step++ {
					actual := length - length*time.Duration(step)/200
					et.Run(t, func(s *et.Stack) {
						s.Configure(lasting(operation, actual))
						start := time.Now()
						s.Resource(f.Type, "it").Up(f.Minimal).OK()
						worst = max(worst, time.Since(start)-actual)
					})
				}
			}
			peer, allowed := terraformsDelay(t, length), min(max(length/10, time.Second), 10*time.Second)
			compare(fmt.Sprintf("Delay in noticing the end of a %s create", length), "s", worst.Seconds(), "Terraform's waiter", peer.Seconds(), allowed.Seconds()/peer.Seconds())
		})
	}
}

func terraformsDelay(t *testing.T, length time.Duration) time.Duration {
	// Its polls fall on multiples of ten seconds. Ending midway between two shows the average delay.
	if length > 30*time.Second {
		length -= 5 * time.Second
	}
	p, w := bothTools(t, 1)
	require.NoError(t, p.World.Configure(lasting("aws-emr.create", length)))
	require.NoError(t, w.Apply(t.Context()))
	calls := p.World.Calls()
	ready := calls[slices.IndexFunc(calls, func(c core.Call) bool { return c.Action == "RunJobFlow" })].Time.Add(length)
	return calls[slices.IndexFunc(calls, func(c core.Call) bool { return c.Time.After(ready) })].Time.Sub(ready)
}

func withTaskGroups(groups, nodes int) et.Inputs {
	program := fixtures.AlicloudEmr.Minimal
	for i := range groups {
		program = program.With(fmt.Sprint("nodeGroups.task", i), fixtures.AliGroup("TASK", nodes))
	}
	return program
}

func TestResizing(t *testing.T) {
	resize := func(groups int) (elapsed float64) {
		et.Run(t, func(s *et.Stack) {
			cluster := s.Resource(fixtures.AlicloudEmr.Type, "it")
			cluster.Up(withTaskGroups(groups, 1)).OK()
			s.Configure(core.Settings{RealDurations: true})
			start := time.Now()
			cluster.Up(withTaskGroups(groups, 2)).OK()
			elapsed = time.Since(start).Seconds()
		})
		return elapsed
	}
	compare("Resizing 10 node groups", "s", resize(10), "resizing one", resize(1), 1.2)
}
