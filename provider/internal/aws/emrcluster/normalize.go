package emrcluster

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (resource) Normalize(have State, want *Args) {
	if want.LogURI != nil && have.LogURI != nil && logLocation(*want.LogURI) == logLocation(*have.LogURI) {
		want.LogURI = have.LogURI
	}
	if sameJSON(want.AdditionalInfo, have.AdditionalInfo) {
		want.AdditionalInfo = have.AdditionalInfo
	}
	if ec2 := &want.Ec2Attributes; slices.Equal(ec2.subnets(), have.Ec2Attributes.subnets()) {
		ec2.SubnetID, ec2.SubnetIDs = have.Ec2Attributes.SubnetID, have.Ec2Attributes.SubnetIDs
	}
	if have.finished() {
		want.TerminationProtection = have.TerminationProtection // It may have ended before that could be set.
		if !slices.ContainsFunc(want.Steps, func(s Step) bool { return !reflect.DeepEqual(stepNamed(have.Steps, s.Name), &s) }) {
			want.Steps = have.Steps // Its state no longer changes, so a removed or moved step would be a diff for ever.
		}
	}
	normalizeOmitted(have.Args, want)
	if want.ManagedScalingPolicy != nil {
		normalizeLimits(ptr.Value(have.ManagedScalingPolicy).ComputeLimits, &want.ManagedScalingPolicy.ComputeLimits)
	}
	normalizeNodes(have.Args, want)
	normalizeSizes(have.Args, want)
	normalizeSettings(have, want)
}

// normalizeOmitted knows the defaults that EMR does not report, so that spelling one out replaces nothing.
func normalizeOmitted(have Args, want *Args) {
	want.SessionEnabled = unlessImplied(have.SessionEnabled, want.SessionEnabled, false)
	want.RepoUpgradeOnBoot = unlessImplied(have.RepoUpgradeOnBoot, want.RepoUpgradeOnBoot, securityUpgrades)
	logs := ptr.Value(want.MonitoringConfiguration).CloudWatchLogConfiguration
	if logs != nil && !logs.Enabled && ptr.Value(have.MonitoringConfiguration).CloudWatchLogConfiguration == nil {
		want.MonitoringConfiguration.CloudWatchLogConfiguration = nil
	}
}

// unlessImplied returns want, or nil if that is only what an absent have stands for.
func unlessImplied[T comparable](have, want *T, implied T) *T {
	if have == nil && want != nil && *want == implied {
		return nil
	}
	return want
}

// logLocation undoes EMR's rewriting of s3://b/logs to s3n://b/logs/.
func logLocation(uri string) string {
	return strings.TrimSuffix(strings.Replace(uri, "s3n://", "s3://", 1), "/")
}

func sameJSON(a, b *string) bool {
	var x, y any
	return a != nil && b != nil && json.Unmarshal([]byte(*a), &x) == nil && json.Unmarshal([]byte(*b), &y) == nil && reflect.DeepEqual(x, y)
}

func (e Ec2Attributes) subnets() []string {
	if e.SubnetIDs == nil && e.SubnetID != nil {
		return []string{*e.SubnetID}
	}
	return slices.Sorted(slices.Values(e.SubnetIDs))
}

// normalizeLimits lets a maximum that EMR copied from the overall one move with that.
func normalizeLimits(have ComputeLimits, want *ComputeLimits) {
	follow := func(old *int) *int {
		if old != nil && (*old == have.MaximumCapacityUnits || *old > want.MaximumCapacityUnits) {
			return new(want.MaximumCapacityUnits)
		}
		return old
	}
	want.MaximumCoreCapacityUnits = cmp.Or(want.MaximumCoreCapacityUnits, follow(have.MaximumCoreCapacityUnits))
	want.MaximumOndemandCapacityUnits = cmp.Or(want.MaximumOndemandCapacityUnits, follow(have.MaximumOndemandCapacityUnits))
}

func normalizeNodes(have Args, want *Args) {
	groups, machines := have.groups(), have.machines()
	want.editGroups(func(key string, g *InstanceGroup) {
		old := groups[key]
		g.InstanceType = cmp.Or(g.InstanceType, old.InstanceType) // An unknown type is already a change of its own.
		if g.market() == old.market() {
			g.Market = old.Market
		}
		g.AutoscalingPolicy = g.AutoscalingPolicy.withoutClusterDimension()
	})
	want.editMachines(func(at place, m *Machine) {
		old, exists := machines[at]
		if price(m.BidPrice) == price(old.BidPrice) {
			m.BidPrice = old.BidPrice
		}
		if m.EbsConfigs == nil || sameVolumes(old.EbsConfigs, m.EbsConfigs) {
			m.EbsConfigs = old.EbsConfigs
		}
		if exists {
			m.EbsOptimized = cmp.Or(unlessImplied(old.EbsOptimized, m.EbsOptimized, false), old.EbsOptimized)
		}
		if maps.Equal(flatten(m.Configurations), flatten(old.Configurations)) {
			m.Configurations = old.Configurations
		}
	})
}

func (g GroupNodes) market() Market {
	if g.BidPrice != nil {
		return spot
	}
	return cmp.Or(ptr.Value(g.Market), onDemand)
}

// withoutClusterDimension drops what EMR adds to every alarm, and what AWS's samples spell as ${emr.clusterId}.
func (p *AutoscalingPolicy) withoutClusterDimension() *AutoscalingPolicy {
	if p == nil {
		return nil
	}
	return &AutoscalingPolicy{p.Constraints, ptr.Map(p.Rules, func(rule ScalingRule) ScalingRule {
		alarm := &rule.Trigger.CloudWatchAlarmDefinition
		alarm.Dimensions = slices.DeleteFunc(slices.Clone(alarm.Dimensions), func(d MetricDimension) bool { return d.Key == "JobFlowId" })
		return rule
	})}
}

// sameVolumes compares volume by volume, since EMR does not say how they were grouped.
func sameVolumes(have, want []EbsConfig) bool {
	singly := func(configs []EbsConfig) Args {
		var m Machine
		for _, c := range configs {
			count := ptr.Value(c.VolumesPerInstance)
			c.VolumesPerInstance = nil
			m.EbsConfigs = append(m.EbsConfigs, slices.Repeat([]EbsConfig{c}, max(0, count))...)
		}
		return Args{MasterInstanceGroup: &MasterInstanceGroup{GroupNodes: GroupNodes{Machine: m}}}
	}
	return satisfies(singly(have), singly(want))
}

// satisfies compares by the field table's rules.
func satisfies(have, want Args) bool {
	_, changes := table.Diff(have, want, fields.Options{})
	return len(changes) == 0
}

// normalizeSizes leaves a size to the policy that has it now and will keep it.
func normalizeSizes(have Args, want *Args) {
	groups, fleets := have.groups(), have.fleets()
	want.editGroups(func(key string, g *InstanceGroup) {
		if old, ok := groups[key]; ok && have.scaled(key) && want.scaled(key) {
			g.InstanceCount = old.InstanceCount
		}
	})
	want.editFleets(func(key string, f *InstanceFleet) {
		if old, ok := fleets[key]; ok && have.scaled(key) && want.scaled(key) {
			f.TargetOnDemandCapacity, f.TargetSpotCapacity = old.TargetOnDemandCapacity, old.TargetSpotCapacity
		}
	})
}

// normalizeSettings ignores order, and also moves between the cluster and its groups that leave every node as it is.
func normalizeSettings(have State, want *Args) {
	shared := flatten(want.Configurations)
	if maps.Equal(shared, flatten(have.Configurations)) {
		want.Configurations = have.Configurations
	}
	if len(shared.lacks(flatten(have.LaunchConfigurations))) == 0 && maps.EqualFunc(have.effective(), want.effective(), maps.Equal) {
		machines := have.machines()
		want.Configurations = have.Configurations
		want.editMachines(func(at place, m *Machine) { m.Configurations = machines[at].Configurations })
	}
}

// Classify knows the changes whose effect depends on the cluster's launch or release.
// A list that is partly unknown is judged by its known parts, since names are mostly known where a value is not.
func (resource) Classify(have State, want Args, change fields.Change) fields.Effect {
	input := change.Path[0].(string)
	switch {
	case input == "steps":
		return fields.Update // They are matched by name, not by position, and Plan refuses an edit.
	case strings.HasPrefix(input, "task"), input == "tags":
		return change.Effect
	case input == "configurations":
		shared := want.Configurations
		if change.Unknown {
			shared = recast[[]Configuration](change.New)
		}
		if len(flatten(shared).lacks(flatten(have.LaunchConfigurations))) > 0 {
			return fields.Replace
		}
	case input == "masterInstanceFleet" && slices.Contains(change.Path, "instanceTypeConfigs"):
		list := ptr.Value(want.MasterInstanceFleet).InstanceTypeConfigs
		if change.Unknown {
			list = recast[[]InstanceTypeConfig](change.New)
		}
		if !sameHardware(ptr.Value(have.MasterInstanceFleet).InstanceTypeConfigs, list) {
			return fields.Replace
		}
	case !slices.Contains(change.Path, "configurations") && !slices.Contains(change.Path, "instanceTypeConfigs"):
		return change.Effect
	}
	changed := reconfigured(have.Args, want)
	if have.whyNotReconfigurable() != "" && (change.Unknown || len(changed[master])+len(changed[core]) > 0) {
		return fields.Replace
	}
	return fields.Update
}

// sameHardware compares two lists of instance types apart from their settings.
func sameHardware(have, want []InstanceTypeConfig) bool {
	return satisfies(hardware(have), hardware(want))
}

// hardware puts a list of instance types, without their settings, where the field table can compare it.
func hardware(list []InstanceTypeConfig) Args {
	a := Args{MasterInstanceFleet: &MasterInstanceFleet{InstanceTypeConfigs: list}}
	a.editMachines(func(_ place, m *Machine) { m.Configurations = nil })
	return a
}
