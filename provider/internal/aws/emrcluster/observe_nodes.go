package emrcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// liveSet is a group or a fleet as EMR lists it.
type liveSet struct {
	id, name, role     string
	created            time.Time
	state, reason      string
	requested, running size
	// One of group and fleet is set. They hold the set's own overrides, masked.
	group *InstanceGroup
	fleet *InstanceFleet

	// The rest is for groups: the requested and the applied version of the settings, and how the policy stands.
	version, appliedVersion   int64
	policyState, policyReason string
}

const running, reconfiguring = "RUNNING", "RECONFIGURING"

func (l liveSet) stuck() bool { return l.state == "SUSPENDED" || l.state == "ARRESTED" }

func (l liveSet) status() string { return strings.TrimSuffix(l.state+": "+l.reason, ": ") }

func (l liveSet) warnings(label string) (all []string) {
	if l.stuck() {
		all = append(all, fmt.Sprintf("%s is %s", label, l.status()))
	}
	if l.policyState == string(types.AutoScalingPolicyStateFailed) {
		all = append(all, fmt.Sprintf("the auto scaling policy of %s has failed: %s", label, l.policyReason))
	}
	return all
}

func (l liveSet) addTo(a *Args, key string) {
	if l.fleet != nil {
		a.setFleet(key, &l.name, *l.fleet)
	} else {
		a.setGroup(key, &l.name, *l.group)
	}
}

func (s session) listSets(ctx context.Context, fleets bool) (map[string]liveSet, error) {
	var all []liveSet
	var err error
	if fleets {
		in := &emr.ListInstanceFleetsInput{ClusterId: &s.ID}
		err = aws.Pages(ctx, s.api, (*emr.Client).ListInstanceFleets, in, &in.Marker, func(page *emr.ListInstanceFleetsOutput) *string {
			all = append(all, ptr.Map(page.InstanceFleets, liveFleet)...)
			return page.Marker
		})
	} else {
		in := &emr.ListInstanceGroupsInput{ClusterId: &s.ID}
		err = aws.Pages(ctx, s.api, (*emr.Client).ListInstanceGroups, in, &in.Marker, func(page *emr.ListInstanceGroupsOutput) *string {
			all = append(all, ptr.Map(page.InstanceGroups, liveGroup)...)
			return page.Marker
		})
	}
	if err != nil {
		return nil, err
	}

	// Of two task sets with one name the older keeps it, so that no key ever moves.
	slices.SortFunc(all, func(a, b liveSet) int { return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.id, b.id)) })
	byKey := map[string]liveSet{}
	for _, set := range all {
		key := strings.ToLower(set.role)
		if _, taken := byKey[set.name]; isTask(key) && (taken || set.name == "" || !isTask(set.name)) {
			key = set.id
		} else if isTask(key) {
			key = set.name
		}
		byKey[key] = set
	}
	if _, ok := byKey[master]; !ok {
		return nil, errors.New("the cluster's groups or fleets were listed without a master; check the endpoint and any proxy")
	}
	return byKey, nil
}

func count(n *int32) int { return int(ptr.Value(n)) }

func liveGroup(g types.InstanceGroup) liveSet {
	status, policy := ptr.Value(g.Status), ptr.Value(ptr.Value(g.AutoScalingPolicy).Status)
	set := liveSet{
		id: ptr.Value(g.Id), name: ptr.Value(g.Name), role: string(g.InstanceGroupType),
		created: ptr.Value(ptr.Value(status.Timeline).CreationDateTime),
		state:   string(status.State), reason: ptr.Value(ptr.Value(status.StateChangeReason).Message),
		requested: size{OnDemand: count(g.RequestedInstanceCount)}, running: size{OnDemand: count(g.RunningInstanceCount)},
		version: ptr.Value(g.ConfigurationsVersion), appliedVersion: ptr.Value(g.LastSuccessfullyAppliedConfigurationsVersion),
		policyState: string(policy.State), policyReason: ptr.Value(ptr.Value(policy.StateChangeReason).Message),
	}
	inForce := g.Configurations
	if set.version != set.appliedVersion {
		inForce = g.LastSuccessfullyAppliedConfigurations
	}
	set.group = &InstanceGroup{InstanceType: ptr.Value(g.InstanceType), InstanceCount: new(set.requested.total())}
	set.group.Machine = Machine{g.BidPrice, g.CustomAmiId, volumesOf(g.EbsBlockDevices), g.EbsOptimized, recast[[]Configuration](inForce)}
	if price(g.BidPrice) == 0 {
		set.group.BidPrice = nil
		if g.Market == types.MarketTypeSpot {
			set.group.Market = new(spot)
		}
	}
	if !slices.Contains([]string{"DETACHING", "DETACHED", "FAILED"}, set.policyState) {
		set.group.AutoscalingPolicy = recast[*AutoscalingPolicy](g.AutoScalingPolicy).withoutClusterDimension()
	}
	return set
}

func liveFleet(f types.InstanceFleet) liveSet {
	status := ptr.Value(f.Status)
	fleet := &InstanceFleet{
		TargetOnDemandCapacity: widen(f.TargetOnDemandCapacity), TargetSpotCapacity: widen(f.TargetSpotCapacity),
		LaunchSpecifications: recast[*LaunchSpecifications](f.LaunchSpecifications),
		ResizeSpecifications: recast[*ResizeSpecifications](f.ResizeSpecifications),
		InstanceTypeConfigs: ptr.Map(f.InstanceTypeSpecifications, func(t types.InstanceTypeSpecification) InstanceTypeConfig {
			config := InstanceTypeConfig{
				InstanceType: ptr.Value(t.InstanceType), WeightedCapacity: widen(t.WeightedCapacity), Priority: t.Priority,
				Machine: Machine{t.BidPrice, t.CustomAmiId, volumesOf(t.EbsBlockDevices), t.EbsOptimized, recast[[]Configuration](t.Configurations)},
			}
			if t.BidPrice == nil {
				config.BidPriceAsPercentageOfOnDemandPrice = t.BidPriceAsPercentageOfOnDemandPrice
			}
			return config
		}),
	}
	fleet.respell()
	return liveSet{
		id: ptr.Value(f.Id), name: ptr.Value(f.Name), role: string(f.InstanceFleetType),
		created: ptr.Value(ptr.Value(status.Timeline).CreationDateTime),
		state:   string(status.State), reason: ptr.Value(ptr.Value(status.StateChangeReason).Message),
		requested: fleet.size(), running: size{count(f.ProvisionedOnDemandCapacity), count(f.ProvisionedSpotCapacity)},
		fleet: fleet,
	}
}

// respell turns LOWEST_PRICE, as EMR returns it, back into lowest-price.
func (f *InstanceFleet) respell() {
	launch, resize := ptr.Value(f.LaunchSpecifications), ptr.Value(f.ResizeSpecifications)
	if launch.OnDemandSpecification != nil {
		hyphenate(&launch.OnDemandSpecification.AllocationStrategy)
	}
	hyphenate(ptr.Value(launch.SpotSpecification).AllocationStrategy)
	hyphenate(ptr.Value(resize.OnDemandResizeSpecification).AllocationStrategy)
	hyphenate(ptr.Value(resize.SpotResizeSpecification).AllocationStrategy)
	for _, options := range []*CapacityReservationOptions{
		ptr.Value(launch.OnDemandSpecification).CapacityReservationOptions, ptr.Value(resize.OnDemandResizeSpecification).CapacityReservationOptions,
	} {
		hyphenate(ptr.Value(options).UsageStrategy)
	}
}

func hyphenate[S ~string](value *S) {
	if value != nil {
		*value = S(strings.ToLower(strings.ReplaceAll(string(*value), "_", "-")))
	}
}

// volumesOf counts equal volumes, which EMR lists one by one.
func volumesOf(devices []types.EbsBlockDevice) (configs []EbsConfig) {
	var kinds []types.VolumeSpecification
	for _, device := range devices {
		v := ptr.Value(device.VolumeSpecification)
		if i := slices.IndexFunc(kinds, func(kind types.VolumeSpecification) bool { return reflect.DeepEqual(kind, v) }); i >= 0 {
			*configs[i].VolumesPerInstance++
			continue
		}
		config := EbsConfig{Type: ptr.Value(v.VolumeType), Size: count(v.SizeInGB), VolumesPerInstance: new(1)}
		if config.Type == "gp3" || strings.HasPrefix(config.Type, "io") { // For other types they cannot be asked for.
			config.Iops, config.Throughput = ptr.NonZero(count(v.Iops)), ptr.NonZero(count(v.Throughput))
		}
		kinds, configs = append(kinds, v), append(configs, config)
	}
	return configs
}
