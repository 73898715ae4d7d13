package emrcluster

import (
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
)

// The values that rules refer to.
const (
	payAsYouGo   PaymentType = "PayAsYouGo"
	subscription PaymentType = "Subscription"

	month DurationUnit = "Month"
	year  DurationUnit = "Year"

	master       NodeGroupType = "MASTER"
	masterExtend NodeGroupType = "MASTER-EXTEND"
	core         NodeGroupType = "CORE"
	task         NodeGroupType = "TASK"
	gateway      NodeGroupType = "GATEWAY"

	noSpot             SpotStrategy = "NoSpot"
	spotWithPriceLimit SpotStrategy = "SpotWithPriceLimit"

	timeTrigger    TriggerType = "TIME_TRIGGER"
	metricsTrigger TriggerType = "METRICS_TRIGGER"

	groupScope    ConfigScope        = "NODE_GROUP"
	costOptimized NodeResizeStrategy = "COST_OPTIMIZED"
)

// ClusterType is the purpose of a cluster.
type ClusterType string

// Values lists the choices.
func (ClusterType) Values() []infer.EnumValue[ClusterType] {
	return adapter.Enum[ClusterType]("DATALAKE", "OLAP", "DATAFLOW", "DATASERVING", "CUSTOM", "HADOOP")
}

// DeployMode is the layout of the masters.
type DeployMode string

// Values lists the choices.
func (DeployMode) Values() []infer.EnumValue[DeployMode] {
	return adapter.Enum[DeployMode]("NORMAL", "HA")
}

// SecurityMode is the way users are authenticated.
type SecurityMode string

// Values lists the choices.
func (SecurityMode) Values() []infer.EnumValue[SecurityMode] {
	return adapter.Enum[SecurityMode]("NORMAL", "KERBEROS")
}

// PaymentType is a way to pay.
type PaymentType string

// Values lists the choices.
func (PaymentType) Values() []infer.EnumValue[PaymentType] {
	return adapter.Enum(payAsYouGo, subscription)
}

// DurationUnit is the unit of a term.
type DurationUnit string

// Values lists the choices.
func (DurationUnit) Values() []infer.EnumValue[DurationUnit] {
	return adapter.Enum(month, year)
}

// ConfigScope is the reach of a setting.
type ConfigScope string

// Values lists the choices.
func (ConfigScope) Values() []infer.EnumValue[ConfigScope] {
	return adapter.Enum("CLUSTER", groupScope)
}

// ExecutionMoment is the point at which a script runs.
type ExecutionMoment string

// Values lists the choices.
func (ExecutionMoment) Values() []infer.EnumValue[ExecutionMoment] {
	return adapter.Enum[ExecutionMoment]("BEFORE_INSTALL", "BEFORE_START", "AFTER_STARTED")
}

// ExecutionFailStrategy is the consequence of a script's failure.
type ExecutionFailStrategy string

// Values lists the choices.
func (ExecutionFailStrategy) Values() []infer.EnumValue[ExecutionFailStrategy] {
	return adapter.Enum[ExecutionFailStrategy]("FAILED_CONTINUE", "FAILED_BLOCK")
}

// NodeSelectType is a way to choose nodes.
type NodeSelectType string

// Values lists the choices.
func (NodeSelectType) Values() []infer.EnumValue[NodeSelectType] {
	return adapter.Enum[NodeSelectType]("CLUSTER", "NODE_GROUP", "NODE")
}

// NodeGroupType is the role of a group.
type NodeGroupType string

// Values lists the choices.
func (NodeGroupType) Values() []infer.EnumValue[NodeGroupType] {
	return adapter.Enum(master, masterExtend, core, task, gateway)
}

// DeploymentSetStrategy is a way to spread nodes over physical servers.
type DeploymentSetStrategy string

// Values lists the choices.
func (DeploymentSetStrategy) Values() []infer.EnumValue[DeploymentSetStrategy] {
	return adapter.Enum[DeploymentSetStrategy]("NONE", "CLUSTER", "NODE_GROUP")
}

// NodeResizeStrategy is a way to choose the type of a new node.
type NodeResizeStrategy string

// Values lists the choices.
func (NodeResizeStrategy) Values() []infer.EnumValue[NodeResizeStrategy] {
	return adapter.Enum("PRIORITY", costOptimized)
}

// SpotStrategy is a way to bid for spot instances.
type SpotStrategy string

// Values lists the choices.
func (SpotStrategy) Values() []infer.EnumValue[SpotStrategy] {
	return adapter.Enum(noSpot, spotWithPriceLimit, "SpotAsPriceGo")
}

// PerformanceLevel is the performance level of an ESSD.
type PerformanceLevel string

// Values lists the choices.
func (PerformanceLevel) Values() []infer.EnumValue[PerformanceLevel] {
	return adapter.Enum[PerformanceLevel]("PL0", "PL1", "PL2", "PL3")
}

// MatchCriteria is a way to choose private pools.
type MatchCriteria string

// Values lists the choices.
func (MatchCriteria) Values() []infer.EnumValue[MatchCriteria] {
	return adapter.Enum[MatchCriteria]("Open", "Target", "None")
}

// TriggerType is the kind of event that sets a rule off.
type TriggerType string

// Values lists the choices.
func (TriggerType) Values() []infer.EnumValue[TriggerType] {
	return adapter.Enum(timeTrigger, metricsTrigger)
}

// ActivityType is the direction of a rule.
type ActivityType string

// Values lists the choices.
func (ActivityType) Values() []infer.EnumValue[ActivityType] {
	return adapter.Enum[ActivityType]("SCALE_OUT", "SCALE_IN")
}

// AdjustmentType is the meaning of a rule's number.
type AdjustmentType string

// Values lists the choices.
func (AdjustmentType) Values() []infer.EnumValue[AdjustmentType] {
	return adapter.Enum[AdjustmentType]("CHANGE_IN_CAPACITY", "EXACT_CAPACITY")
}

// RecurrenceType is the period of a schedule.
type RecurrenceType string

// Values lists the choices.
func (RecurrenceType) Values() []infer.EnumValue[RecurrenceType] {
	return adapter.Enum[RecurrenceType]("MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY")
}

// LogicOperator is a way to combine conditions.
type LogicOperator string

// Values lists the choices.
func (LogicOperator) Values() []infer.EnumValue[LogicOperator] {
	return adapter.Enum[LogicOperator]("And", "Or")
}

// Statistics is a way to combine samples.
type Statistics string

// Values lists the choices.
func (Statistics) Values() []infer.EnumValue[Statistics] {
	return adapter.Enum[Statistics]("MAX", "MIN", "AVG")
}

// ComparisonOperator is a comparison.
type ComparisonOperator string

// Values lists the choices.
func (ComparisonOperator) Values() []infer.EnumValue[ComparisonOperator] {
	return adapter.Enum[ComparisonOperator]("EQ", "NE", "GT", "LT", "GE", "LE")
}
