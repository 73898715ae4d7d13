//go:build cli

package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

var instance = fixtures.AlicloudInstance.Minimal

func instanceProgram(inputs et.Inputs) et.Inputs {
	return et.Inputs{"web": Resource(fixtures.AlicloudInstance.Type, inputs)}
}

// purchasesAndDeletes drops the writes that only tag, or that finish a launch.
func purchasesAndDeletes(writes []string) []string {
	return slices.DeleteFunc(writes, func(action string) bool {
		return !strings.HasPrefix(action, "Run") && !strings.HasPrefix(action, "Create") && !strings.HasPrefix(action, "Delete")
	})
}

func TestAFixedAddressIsReplacedDeleteFirst(t *testing.T) {
	t.Parallel()
	fixed := instance.With("privateIp", "10.0.0.2")
	p := NewProject(t, "")
	p.Program(instanceProgram(fixed))
	p.Up()
	old := p.State("web").Text("id")

	p.Program(instanceProgram(fixed.With("imageId", "ubuntu_24_04_x64")))
	writes := p.Writes(func() { assert.Contains(t, p.Run("up", "--yes"), "Plan for web") })
	assert.Equal(t, []string{"DeleteInstance", "RunInstances"}, purchasesAndDeletes(writes))
	state := p.State("web")
	assert.NotEqual(t, old, state.Text("id"))
	assert.Equal(t, "10.0.0.2", state.Text("outputs.privateIp"))
	p.Unchanged()
}

func TestDeleteBeforeReplace(t *testing.T) {
	p := withCluster(t, emr)
	deleteFirst := func(inputs et.Inputs) { p.Program(emrProgram(inputs).With("etl.options.deleteBeforeReplace", true)) }

	// A forced replacement has only the one Check, so this shows that it comes before the delete, as in enginetest.
	deleteFirst(emr.With("clusterName", strings.Repeat("x", 200)))
	require.Empty(t, p.Writes(func() {
		assert.Contains(t, p.Fail("up", "--yes", "--skip-preview", "--replace", p.State("etl").Text("urn")), "clusterName")
	}))

	deleteFirst(emr.With("nodeAttributes.keyPairName", "new"))
	assert.Equal(t, []string{"DeleteCluster", "RunCluster"}, purchasesAndDeletes(p.Writes(func() { p.Up() })))
	p.Unchanged()
	p.Destroy()
}

func TestIgnoreChanges(t *testing.T) {
	p := withCluster(t, emr.With("nodeGroups.burst", fixtures.AliGroup("TASK", 2)))
	ignoring := func(description string) {
		edited := emr.With("nodeGroups.burst", fixtures.AliGroup("TASK", 1), "nodeAttributes.keyPairName", "new", "description", description)
		p.Program(emrProgram(edited).With("etl.options.ignoreChanges", []any{"nodeGroups.burst.nodeCount", "nodeAttributes.keyPairName"}))
	}
	p.Outside("emr", "SetNodeCount", et.Inputs{"ClusterId": p.State("etl").Text("id"), "NodeGroupName": "burst", "NodeCount": 6})

	// The count is left alone whether state has taken it in or not.
	for _, refresh := range []string{"--refresh=false", "--refresh"} {
		ignoring("edited with " + refresh)
		assert.Equal(t, []string{"UpdateClusterAttribute"}, p.Writes(func() { p.Up(refresh) }), refresh)
		assert.Equal(t, "6", p.State("etl").Text("outputs.runningNodeCounts.burst"), refresh)
		p.Unchanged()
	}
}

func TestUpWithRefreshTakesInWhatAPlainUpLeavesAlone(t *testing.T) {
	t.Parallel()
	p := NewProject(t, "")
	p.Program(instanceProgram(instance))
	p.Up()
	p.Outside("ecs", "JoinSecurityGroup", et.Inputs{"InstanceId": p.State("web").Text("id"), "SecurityGroupId": "sg-theirs"})

	p.Program(instanceProgram(instance.With("tags.team", "web")))
	var output string
	require.Equal(t, []string{"TagResources"}, p.Writes(func() { output = p.Run("up", "--yes") }))
	assert.Regexp(t, `securityGroups.* changed outside Pulumi`, output)
	p.Unchanged()

	assert.Equal(t, []string{"ModifyInstanceAttribute"}, p.Writes(func() { output = p.Run("up", "--yes", "--refresh") }))
	assert.Regexp(t, `1\. .*sg-theirs`, output)
	assert.NotContains(t, output, "changed outside Pulumi")
	p.Run("preview", "--refresh", "--expect-no-changes")
}

func TestUpWithRefreshIsTheWayPastAConflict(t *testing.T) {
	p := withCluster(t, emr.With("nodeGroups.burst", fixtures.AliGroup("TASK", 5)))
	p.Outside("emr", "SetNodeCount", et.Inputs{"ClusterId": p.State("etl").Text("id"), "NodeGroupName": "burst", "NodeCount": 30})

	p.Program(emrProgram(emr.With("nodeGroups.burst", fixtures.AliGroup("TASK", 4), "description", "smaller")))
	require.Empty(t, p.Writes(func() {
		output := p.Fail("up", "--yes")
		assert.Contains(t, output, "(5 -> 4)")
		assert.Contains(t, output, "pulumi refresh")
	}))

	assert.Contains(t, p.Run("up", "--yes", "--refresh"), "(30 -> 4)")
	assert.Equal(t, "4", p.State("etl").Text("outputs.runningNodeCounts.burst"))
	p.Unchanged()
}
