package emrcluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestAReplacementNamesWhatTheSuccessorLacks(t *testing.T) {
	with(t, withPolicy, func(s *et.Stack, cluster *et.Resource) {
		program := withPolicy.With("releaseVersion", "EMR-5.17.0")
		assert.NotContains(t, cluster.Preview(program).Is(et.Replace).Log, "will not have")

		cluster.Copy().Up(withPolicy.With("nodeGroups.theirs", group("TASK", 4))).OK()
		s.Outside("emr", "AddApplication", et.Inputs{"ClusterId": cluster.ID(), "ApplicationName": "HIVE"})
		setNodeCount(s, cluster, "burst", 9)
		cluster.Refresh().OK()
		cluster.Preview(program).Is(et.Replace).Shows("the TASK group theirs (4 nodes)", "the application HIVE", "the 9 nodes that burst has scaled to")
	})
	chosen := scripts("a").With("nodeAttributes.ramRole", "EmrNodes", "nodeGroups.core.dataDisks[0].performanceLevel", "PL2")
	with(t, chosen, func(_ *et.Stack, cluster *et.Resource) {
		cluster.Preview(scripts("a").With("releaseVersion", "EMR-5.17.0", "nodeGroups.core.dataDisks[0].count", nil)).Is(et.Replace).Shows(
			"nodeAttributes.ramRole", "the level PL2 of the data disks of core", "3 data disks on each node of core", "the bootstrap script a")
	})
}

func TestAReplacementSaysHowToKeepTheCluster(t *testing.T) {
	with(t, base, func(s *et.Stack, cluster *et.Resource) {
		cluster.Preview(base.With("applications", []any{"HDFS", "HADOOP-COMMON"})).Is(et.Replace).Shows("leave YARN in applications")

		program := base.With("applications[3]", "TEZ")
		cluster.Preview(program).Is(et.Replace).Shows("add TEZ in the EMR console and run `pulumi refresh` first")
		s.Outside("emr", "AddApplication", et.Inputs{"ClusterId": cluster.ID(), "ApplicationName": "TEZ"})
		cluster.Refresh().OK()
		cluster.Settled(program)

		cluster.Preview(program.With("nodeAttributes.securityGroupId", "sg-2")).Is(et.Replace).Shows("each group's additionalSecurityGroupIds")
		program = program.With("nodeGroups.core.additionalSecurityGroupIds[0]", "sg-2", "nodeGroups.master.additionalSecurityGroupIds[0]", "sg-2")
		cluster.Up(program).Is(et.Update)

		program = program.With("nodeAttributes.keyPairName", "new")
		cluster.Preview(program).Is(et.Replace).Shows("put nodeAttributes.keyPairName under ignoreChanges")
		cluster.IgnoreChanges = []string{"nodeAttributes.keyPairName"}
		cluster.Settled(program)
	})
}

func TestASuccessorThatWouldBeRefusedDeletesNothing(t *testing.T) {
	with(t, base, func(s *et.Stack, cluster *et.Resource) {
		cluster.DeleteBeforeReplace = true
		refused(cluster, base.With("deployMode", "HA"), "nodeGroups.master.nodeCount: the deployMode HA needs at least 3 masters")
		assert.Equal(t, []string{cluster.ID()}, s.Existing("cluster"))
	})
}
