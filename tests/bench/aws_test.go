//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/tofu"
)

// The same cluster for both tools.
var awsCluster = et.YAML(`
releaseLabel: emr-7.1.0
osReleaseLabel: 2023.6.20250218.2
serviceRole: EMR_DefaultRole
ec2Attributes: {instanceProfile: EMR_EC2_DefaultRole, subnetId: subnet-1}
masterInstanceGroup: {instanceType: m5.xlarge}
coreInstanceGroup: {instanceType: m5.xlarge, instanceCount: 2}
`)

const awsClusterHCL = `
resource "aws_emr_cluster" "it" {
  count            = %d
  name             = "tofu-${count.index}"
  release_label    = "emr-7.1.0"
  os_release_label = "2023.6.20250218.2"
  service_role     = "EMR_DefaultRole"
  ec2_attributes {
    instance_profile = "EMR_EC2_DefaultRole"
    subnet_id        = "subnet-1"
  }
  master_instance_group { instance_type = "m5.xlarge" }
  core_instance_group {
    instance_type  = "m5.xlarge"
    instance_count = 2
  }
}`

func copies(count int, kind string, inputs et.Inputs) et.Inputs {
	resources := et.Inputs{}
	for i := range count {
		resources[fmt.Sprint("it", i)] = cli.Resource(kind, inputs)
	}
	return resources
}

// bothTools declares count clusters to each tool, against one simulator.
func bothTools(t *testing.T, count int) (*cli.Project, *tofu.Workspace) {
	p := cli.NewProject(t, "")
	p.Program(copies(count, "aws:EmrCluster", awsCluster))
	w, err := tofu.New(t.TempDir(), p.Endpoint, tofu.AWS)
	require.NoError(t, err)
	require.NoError(t, w.Write("main.tf", fmt.Sprintf(awsClusterHCL, count)))
	require.NoError(t, w.Init(t.Context()))
	return p, w
}

func TestPreview(t *testing.T) {
	p, w := bothTools(t, 1)
	p.Up()
	require.NoError(t, w.Apply(t.Context()))
	empty := cli.NewProject(t, "")
	empty.Up()
	times := medians(7,
		func() float64 { return seconds(t, p.Command("preview", "--expect-no-changes")) },
		func() float64 {
			return seconds(t, w.Command(t.Context(), "plan", "-refresh=false", "-detailed-exitcode"))
		},
		func() float64 { return seconds(t, empty.Command("preview", "--expect-no-changes")) },
	)
	compare("No-change preview of one cluster", "s", times[0], "tofu plan -refresh=false", times[1], 0.2)
	compare("The same", "s", times[0], "pulumi preview of an empty program", times[2], 0)
}

// TestFleet runs on the real clock, and mostly waits.
func TestFleet(t *testing.T) {
	t.Parallel()
	const clusters, refill = 50, 30 * time.Second
	p, w := bothTools(t, clusters)
	require.NoError(t, p.World.Configure(core.Settings{RateLimits: true, Durations: map[string]time.Duration{"aws-emr.create": 5 * time.Minute}}))
	measure := func(run func() float64) (elapsed float64, calls []core.Call) {
		time.Sleep(refill)
		before := p.World.CallCount()
		return run(), p.World.CallsSince(before)
	}
	pulumi := func(args ...string) func() float64 {
		return func() float64 {
			return seconds(t, p.Command(append(args, "--yes", "--skip-preview", "--parallel=50")...))
		}
	}
	peer := func(args ...string) func() float64 {
		return func() float64 {
			return seconds(t, w.Command(t.Context(), "apply", append(args, "-auto-approve", "-parallelism=50")...))
		}
	}

	ourTime, ourCalls := measure(pulumi("up"))
	peerTime, peerCalls := measure(peer())
	compare("Creating 50 clusters", "s", ourTime, "OpenTofu", peerTime, 1)
	compare("The same, with throttled calls counted", "calls", float64(len(ourCalls)), "OpenTofu", float64(len(peerCalls)), 0.5)

	ourTime, ourCalls = measure(pulumi("refresh"))
	peerTime, _ = measure(peer("-refresh-only"))
	compare("Refreshing 50 clusters", "s", ourTime, "OpenTofu", peerTime, 0.55)
	compare("The same", "s", ourTime, "the floor that the limits allow", floor(ourCalls), 1.15)
}

// floor is the least time in which AWS's default buckets admit the calls that were answered.
func floor(calls []core.Call) float64 {
	buckets := map[string]core.Rate{
		"": {Burst: 25, PerSecond: 5}, "DescribeCluster": {Burst: 10, PerSecond: 1},
		"ListInstanceGroups": {Burst: 10, PerSecond: 1}, "ListBootstrapActions": {Burst: 10, PerSecond: 1},
	}
	counts, least := map[string]int{}, 0.0
	for _, call := range calls {
		if call.Error == "" {
			counts[""]++
			counts[call.Action]++
		}
	}
	for action, bucket := range buckets {
		least = max(least, float64(counts[action]-bucket.Burst)/bucket.PerSecond)
	}
	return least
}
