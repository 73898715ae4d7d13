package emrcluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestTheAdviceOfARefusalWorks(t *testing.T) {
	tasks, taskFleet, steps := base.With("taskInstanceGroups.burst", group(1)), fleets.With("taskInstanceFleets.burst", fleet(1, 0)), base.With("steps", []any{step("a")})
	bigger, edited := group(1).With("instanceType", "r5.xlarge"), step("a").With("hadoopJarStep.jar", "other.jar")
	four, stopper := base.With("coreInstanceGroup.instanceCount", 4), step("b").With("actionOnFailure", "CANCEL_AND_WAIT")
	password := func(value string) et.Inputs {
		return base.With("configurations", []any{setting("hive-site", "password", value)})
	}
	prioritized := taskFleet.With("taskInstanceFleets.burst.launchSpecifications.onDemandSpecification.allocationStrategy", "prioritized")
	old := tasks.With("releaseLabel", "emr-5.20.0")
	for says, c := range map[string]struct {
		before, refused, advised et.Inputs
		replace                  bool
	}{
		"declare the group under a new name": {before: tasks, refused: base.With("taskInstanceGroups.burst", bigger), advised: base.With("taskInstanceGroups.big", bigger)},
		"cannot reconfigure": {
			before: old, refused: old.With("taskInstanceGroups.burst.configurations", yarn("1")),
			advised: old.With("taskInstanceGroups", et.Inputs{"new": group(1).With("configurations", yarn("1"))}),
		},
		"a new one needs `pulumi up --replace`": {before: taskFleet, refused: prioritized, advised: prioritized, replace: true},
		"Declare it under that name": {
			before: taskFleet, refused: fleets.With("taskInstanceFleets.other", fleet(0, 2)), advised: fleets.With("taskInstanceFleets.burst", fleet(0, 2)),
		},
		"Give it a starting size":            {before: fleets, refused: fleets.With("taskInstanceFleets.burst", fleet(0, 0)), advised: taskFleet},
		"declare it under a new name to run": {before: steps, refused: steps.With("steps[0]", edited), advised: steps.With("steps[0]", edited.With("name", "b"))},
		"Use CONTINUE": {
			before: steps, refused: steps.With("stepConcurrencyLevel", 2, "steps[1]", stopper), advised: steps.With("stepConcurrencyLevel", 2, "steps[1]", step("b")),
		},
		"set the level to 1": {
			before: steps.With("stepConcurrencyLevel", 2), refused: steps.With("stepConcurrencyLevel", 2, "steps[1]", stopper), advised: steps.With("steps[1]", stopper),
		},
		"Keep 2 nodes": {before: four, refused: base.With("coreInstanceGroup.instanceCount", 1), advised: base},
		"lower dfs.replication": {
			before: four, refused: base.With("coreInstanceGroup.instanceCount", 1),
			advised: base.With("coreInstanceGroup.instanceCount", 1, "configurations", []any{setting("hdfs-site", "dfs.replication", "1")}),
		},
		"Supply the real value":   {before: base, refused: password("********"), advised: password("real")},
		"to launch it again":      {before: job, refused: job.With("steps[1]", step("b")), advised: job.With("steps[1]", step("b")), replace: true},
		"Restore the old value, ": {before: job, refused: job.With("steps[1]", step("b")), advised: job},
		"Remove it, and EMR":      {before: base, refused: base.With("osReleaseLabel", "2.0.20250220.0"), advised: base},
	} {
		t.Run(says, func(t *testing.T) {
			with(t, c.before, func(_ *et.Stack, cluster *et.Resource) {
				time.Sleep(time.Hour)
				cluster.Refresh().OK()
				cluster.Up(c.refused).Fails(says).Wrote()
				cluster.Replace = c.replace
				cluster.Up(c.advised).OK()
				cluster.Replace = false
				time.Sleep(time.Hour)
				cluster.Settled(c.advised)
			})
		})
	}
}

func TestRemovedGroupsKeepTheirSlots(t *testing.T) {
	full := base
	for i := range 48 {
		full = full.With(fmt.Sprintf("taskInstanceGroups.g%d", i), group(1))
	}
	with(t, full, func(_ *et.Stack, cluster *et.Resource) {
		cluster.Up(base).OK()
		cluster.Preview(base.With("taskInstanceGroups.more", group(1))).Fails("49 task groups, removed ones included", "Declare one of undeclaredInstanceGroups")
		cluster.Up(base.With("taskInstanceGroups.g7", group(1))).Is(et.Update)
		cluster.Settled(base.With("taskInstanceGroups.g7", group(1)))
	})
}

func TestASizeThatEmrCannotReachCanBeTakenBack(t *testing.T) {
	sized := func(count int) et.Inputs { return base.With("coreInstanceGroup.instanceCount", count) }
	with(t, sized(10), func(s *et.Stack, cluster *et.Resource) {
		cluster.Up(sized(3)).OK()
		twin := s.Resource(kind, "twin") // An import can only estimate the replication factor.
		twin.Import(cluster.ID()).OK()
		program := twin.Inputs()
		twin.Up(program.With("coreInstanceGroup.instanceCount", 1)).Fails("EMR stopped at 3 of 1", "Set a size that it can reach")
		twin.Up(program).OK()
		twin.Settled(program)
	})
}

func TestLaunchesThatEmrWouldRejectAreRefused(t *testing.T) {
	placed := func(role, strategy string) []any {
		return []any{et.Inputs{"instanceRole": role, "placementStrategy": strategy}}
	}
	var types, steps []any
	for i := range 257 {
		types, steps = append(types, et.Inputs{"instanceType": fmt.Sprintf("m%d.xlarge", i)}), append(steps, step(fmt.Sprint(i)))
	}
	for says, program := range map[string]et.Inputs{
		`releaseLabel: must start with "emr-"`:                  base.With("releaseLabel", "7.1.0"),
		"osReleaseLabel: set this or customAmiId":               base.With("customAmiId", "ami-1", "osReleaseLabel", "2023.6.20250218.2"),
		"name: cannot hold":                                     base.With("name", "a|b"),
		"instanceCount: three masters need emr-5.23.0":          threeMasters.With("releaseLabel", "emr-5.20.0"),
		"coreInstanceGroup: three masters need core nodes":      threeMasters.With("coreInstanceGroup", nil),
		"targetSpotCapacity: three masters in a fleet":          fleets.With("masterInstanceFleet", fleet(0, 3)),
		"instanceRole: EMR places only MASTER":                  threeMasters.With("placementGroupConfigs", placed("CORE", "SPREAD")),
		"placementStrategy: EMR takes SPREAD or NONE":           threeMasters.With("placementGroupConfigs", placed("MASTER", "CLUSTER")),
		"placementGroupConfigs[0]: this needs three masters":    base.With("placementGroupConfigs", placed("MASTER", "SPREAD")),
		"bidPrice: can have three decimals":                     base.With("coreInstanceGroup.bidPrice", "0.1234"),
		"instanceTypeConfigs[0].bidPrice: can have":             fleets.With("coreInstanceFleet.instanceTypeConfigs[0].bidPrice", "0.1234"),
		"enabled: this needs emr-7.11.0":                        watched.With("releaseLabel", "emr-7.10.0"),
		"enabled: this needs AmazonCloudWatchAgent":             watched.With("applications", []any{"Spark"}),
		"burst.targetOnDemandCapacity: a new fleet needs":       fleets.With("taskInstanceFleets.burst", fleet(0, 0)),
		"steps: a launch takes 256":                             base.With("steps", steps),
		"masterInstanceFleet.launchSpecifications: every fleet": fleets.With("coreInstanceFleet.instanceTypeConfigs", types[:6], "coreInstanceFleet.launchSpecifications.onDemandSpecification.allocationStrategy", "lowest-price"),
	} {
		t.Run(says, func(t *testing.T) {
			et.Run(t, func(s *et.Stack) { s.Resource(kind, "spark").Preview(program).Fails(says) })
		})
	}
}

func TestWhatMerelyHasNoEffectIsAWarning(t *testing.T) {
	for says, program := range map[string]et.Inputs{
		"bidPriceAsPercentageOfOnDemandPrice has no effect": fleets.With("coreInstanceFleet.instanceTypeConfigs[0].bidPrice", "1",
			"coreInstanceFleet.instanceTypeConfigs[0].bidPriceAsPercentageOfOnDemandPrice", 50),
		"repoUpgradeOnBoot has no effect": base.With("repoUpgradeOnBoot", "NONE"),
		"visibleToAllUsers has no effect": base.With("visibleToAllUsers", false),
	} {
		et.Run(t, func(s *et.Stack) {
			cluster := s.Resource(kind, "spark")
			cluster.Up(program).Is(et.Create).Shows(says)
			cluster.Settled(program)
		})
	}
}

func TestLimitsThatVaryAreLeftToEmr(t *testing.T) {
	with(t, base, func(_ *et.Stack, cluster *et.Resource) {
		cluster.Preview(base.With("coreInstanceGroup.instanceCount", 2500)).Is(et.Update)
		cluster.Preview(base.With("releaseLabel", "emr-spark-8.0.0")).Is(et.Replace)

		// Only steps that wait or run count towards EMR's 256.
		var steps []any
		for i := range 300 {
			if steps = append(steps, step(fmt.Sprint(i))); len(steps)%150 == 0 {
				assert.Len(t, cluster.Up(base.With("steps", steps)).Is(et.Update).Writes(), 1)
				time.Sleep(time.Hour)
			}
		}
	})
}

func TestAnEmptiedTaskFleetStaysLegal(t *testing.T) {
	with(t, fleets.With("taskInstanceFleets.burst", fleet(1, 0)), func(_ *et.Stack, cluster *et.Resource) {
		emptied := fleets.With("taskInstanceFleets.burst", fleet(0, 0))
		cluster.Up(emptied).Is(et.Update)
		cluster.Settled(emptied)
		cluster.Up(emptied.With("releaseLabel", "emr-7.2.0")).Fails("a new fleet needs").Wrote()
	})
}
