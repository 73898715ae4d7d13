package emrcluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestOnlyARemovedLaunchPropertyIsBlamed(t *testing.T) {
	for path, wrap := range map[string]func([]any) []any{
		"configurations[0]":                   func(list []any) []any { return list },
		"configurations[0].configurations[0]": func(list []any) []any { return []any{et.Inputs{"classification": "env", "configurations": list}} },
	} {
		program := base.With("configurations", wrap([]any{setting("site", "gone", "1")}), path+".properties.changed", "1")
		with(t, program, func(_ *et.Stack, cluster *et.Resource) {
			edited := program.With(path+".properties", et.Inputs{"changed": "2", "added": "1"})
			assert.Equal(t, map[string]string{
				path + ".properties.gone": "DELETE_REPLACE", path + ".properties.changed": "UPDATE", path + ".properties.added": "ADD",
			}, cluster.Preview(edited).Is(et.Replace).Shows("changing "+path+".properties.gone replaces", "site/gone in configurations").Diff)
			cluster.Preview(program.With(path+".classification", "other")).Is(et.Replace).Shows("changing " + path + ".classification replaces")

			kept := edited.With(path+".properties.gone", "0")
			cluster.Up(kept).Is(et.Update)
			cluster.Settled(kept)
		})
	}
}

func TestTheWayRoundAReplacementWorks(t *testing.T) {
	old := base.With("releaseLabel", "emr-5.20.0")
	for says, c := range map[string]struct{ before, replacing, advised et.Inputs }{
		"under taskInstanceGroups": {
			base, base.With("coreInstanceGroup.instanceType", "r5.xlarge"), base.With("taskInstanceGroups.big.instanceType", "r5.xlarge"),
		},
		"a tag such as Name": {base.With("name", "a"), base.With("name", "b"), base.With("name", "a", "tags.Name", "b")},
		"managedScalingPolicy scales the cluster without a role": {base, scaling, base.With("managedScalingPolicy", managed("Instances", 2, 9))},
		"Only a new task group can have other settings": {
			old, old.With("configurations", yarn("1")), old.With("taskInstanceGroups.tuned", group(1).With("configurations", yarn("1"))),
		},
	} {
		t.Run(says, func(t *testing.T) {
			with(t, c.before, func(_ *et.Stack, cluster *et.Resource) {
				cluster.Preview(c.replacing).Is(et.Replace).Shows(says)
				cluster.Up(c.advised).Is(et.Update)
				cluster.Settled(c.advised)
			})
		})
	}
}

func TestAReplacementNamesWhatRunsAgainAndWhatIsLost(t *testing.T) {
	program := base.With("steps", []any{step("load")}, "ec2Attributes.subnetId", "subnet-outpost")
	with(t, program, func(s *et.Stack, cluster *et.Resource) {
		newer := program.With("releaseLabel", "emr-7.2.0", "steps[1]", step("report"))
		assert.NotContains(t, cluster.Preview(newer).Is(et.Replace).Shows(`This runs again: the step "load".`).Log, "will not have")

		theirs := et.Inputs{"Name": "theirs", "InstanceRole": "TASK", "InstanceType": "m5.xlarge", "InstanceCount": 3}
		outside(s, "AddInstanceGroups", "JobFlowId", cluster.ID(), "InstanceGroups", []any{theirs, theirs.With("Name", "emptied", "InstanceCount", 0)})
		outside(s, "ModifyCluster", "ClusterId", cluster.ID(), "ExtendedSupport", true)
		assert.Len(t, cluster.Refresh().Is(et.Same).Calls, 4)
		cluster.Preview(newer).Shows(`will not have the undeclared task group "theirs" (size 3); extended support`)
		cluster.Preview(newer.With("ec2Attributes.subnetId", "subnet-1")).Shows("its place on the Outpost arn:aws:outposts:")

		twin := s.Resource(kind, "twin")
		twin.Import(cluster.ID()).OK().Shows("Outpost or extended support")
		twin.Preview(twin.Inputs().With("releaseLabel", "emr-7.2.0", "steps", []any{step("load")})).Is(et.Replace).
			Shows(`the step "load"`, "any additionalInfo", "osReleaseLabel")
	})
	with(t, fleets, func(s *et.Stack, cluster *et.Resource) {
		outside(s, "AddInstanceFleet", "ClusterId", cluster.ID(),
			"InstanceFleet", et.YAML(`{Name: theirs, InstanceFleetType: TASK, TargetSpotCapacity: 4, InstanceTypeConfigs: [{InstanceType: m5.xlarge}]}`))
		cluster.Refresh().OK()
		cluster.Preview(fleets.With("releaseLabel", "emr-7.2.0")).Shows(`the undeclared task fleet "theirs" (size 4)`)
	})
}
