package emrcluster

import (
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
)

// The values that rules refer to.
const (
	atInstanceHour ScaleDownBehavior = "TERMINATE_AT_INSTANCE_HOUR"
	carryOn        ActionOnFailure   = "CONTINUE"
	cancelAndWait  ActionOnFailure   = "CANCEL_AND_WAIT"
	onDemand       Market            = "ON_DEMAND"
	spot           Market            = "SPOT"
	instanceUnits  ComputeUnit       = "Instances"
	vcpuUnits      ComputeUnit       = "VCPU"
	fleetUnits     ComputeUnit       = "InstanceFleetUnits"
)

// ScaleDownBehavior is the moment at which a node is released.
type ScaleDownBehavior string

// Values implements infer.Enum.
func (ScaleDownBehavior) Values() []infer.EnumValue[ScaleDownBehavior] {
	return adapter.Enum[ScaleDownBehavior]("TERMINATE_AT_TASK_COMPLETION", atInstanceHour)
}

// RepoUpgradeOnBoot is the packages that are upgraded at boot.
type RepoUpgradeOnBoot string

const securityUpgrades RepoUpgradeOnBoot = "SECURITY"

// Values implements infer.Enum.
func (RepoUpgradeOnBoot) Values() []infer.EnumValue[RepoUpgradeOnBoot] {
	return adapter.Enum(securityUpgrades, "NONE")
}

// ActionOnFailure is what a failed step leads to.
type ActionOnFailure string

// Values implements infer.Enum.
func (ActionOnFailure) Values() []infer.EnumValue[ActionOnFailure] {
	return adapter.Enum[ActionOnFailure](carryOn, cancelAndWait, "TERMINATE_CLUSTER", "TERMINATE_JOB_FLOW")
}

// InstanceRole is the role of a node.
type InstanceRole string

// Values implements infer.Enum.
func (InstanceRole) Values() []infer.EnumValue[InstanceRole] {
	return adapter.Enum[InstanceRole]("MASTER", "CORE", "TASK")
}

// PlacementStrategy is an EC2 placement strategy.
type PlacementStrategy string

// Values implements infer.Enum.
func (PlacementStrategy) Values() []infer.EnumValue[PlacementStrategy] {
	return adapter.Enum[PlacementStrategy]("SPREAD", "PARTITION", "CLUSTER", "NONE")
}

// Market is the way in which nodes are bought.
type Market string

// Values implements infer.Enum.
func (Market) Values() []infer.EnumValue[Market] {
	return adapter.Enum[Market](onDemand, spot)
}

// OnDemandAllocationStrategy is the way to choose among On-Demand instance types.
type OnDemandAllocationStrategy string

// Values implements infer.Enum.
func (OnDemandAllocationStrategy) Values() []infer.EnumValue[OnDemandAllocationStrategy] {
	return adapter.Enum[OnDemandAllocationStrategy]("lowest-price", "prioritized")
}

// SpotAllocationStrategy is the way to choose among Spot pools.
type SpotAllocationStrategy string

// Values implements infer.Enum.
func (SpotAllocationStrategy) Values() []infer.EnumValue[SpotAllocationStrategy] {
	return adapter.Enum[SpotAllocationStrategy](
		"capacity-optimized", "capacity-optimized-prioritized", "price-capacity-optimized", "lowest-price", "diversified",
	)
}

// SpotTimeoutAction is what happens when no Spot capacity is found.
type SpotTimeoutAction string

// Values implements infer.Enum.
func (SpotTimeoutAction) Values() []infer.EnumValue[SpotTimeoutAction] {
	return adapter.Enum[SpotTimeoutAction]("SWITCH_TO_ON_DEMAND", "TERMINATE_CLUSTER")
}

// ReservationPreference is the use of open capacity reservations.
type ReservationPreference string

// Values implements infer.Enum.
func (ReservationPreference) Values() []infer.EnumValue[ReservationPreference] {
	return adapter.Enum[ReservationPreference]("open", "none")
}

// ReservationUsage is the rank of capacity reservations.
type ReservationUsage string

// Values implements infer.Enum.
func (ReservationUsage) Values() []infer.EnumValue[ReservationUsage] {
	return adapter.Enum[ReservationUsage]("use-capacity-reservations-first")
}

// ScalingStrategy is the kind of managed scaling.
type ScalingStrategy string

// Values implements infer.Enum.
func (ScalingStrategy) Values() []infer.EnumValue[ScalingStrategy] {
	return adapter.Enum[ScalingStrategy]("DEFAULT", "ADVANCED")
}

// ComputeUnit is the unit of managed scaling.
type ComputeUnit string

// Values implements infer.Enum.
func (ComputeUnit) Values() []infer.EnumValue[ComputeUnit] {
	return adapter.Enum[ComputeUnit](instanceUnits, vcpuUnits, fleetUnits)
}

// AdjustmentType is the meaning of a scaling adjustment.
type AdjustmentType string

// Values implements infer.Enum.
func (AdjustmentType) Values() []infer.EnumValue[AdjustmentType] {
	return adapter.Enum[AdjustmentType]("CHANGE_IN_CAPACITY", "PERCENT_CHANGE_IN_CAPACITY", "EXACT_CAPACITY")
}

// Statistic is a summary of a metric's values.
type Statistic string

// Values implements infer.Enum.
func (Statistic) Values() []infer.EnumValue[Statistic] {
	return adapter.Enum[Statistic]("AVERAGE", "SUM", "MINIMUM", "MAXIMUM", "SAMPLE_COUNT")
}

// ComparisonOperator is a comparison with a threshold.
type ComparisonOperator string

// Values implements infer.Enum.
func (ComparisonOperator) Values() []infer.EnumValue[ComparisonOperator] {
	return adapter.Enum[ComparisonOperator]("GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL")
}
