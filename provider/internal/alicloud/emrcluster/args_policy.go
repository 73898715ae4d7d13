package emrcluster

// AutoScalingPolicy is the rules by which EMR resizes a group.
type AutoScalingPolicy struct {
	// The bounds on the group's size.
	Constraints *ScalingConstraints `pulumi:"constraints,optional"`
	// The rules.
	ScalingRules []ScalingRule `pulumi:"scalingRules,optional" field:"max=100"`
}

// ScalingConstraints are the bounds on a group's size.
type ScalingConstraints struct {
	// The fewest nodes.
	MinCapacity *int `pulumi:"minCapacity,optional" field:"default=0,min=0,max=2000"`
	// The most nodes.
	MaxCapacity *int `pulumi:"maxCapacity,optional" field:"default=2000,min=0,max=2000"`
}

// ScalingRule is one reason to resize a group.
type ScalingRule struct {
	// The rule's name.
	RuleName string `pulumi:"ruleName"`
	// Whether the clock or a metric sets the rule off.
	TriggerType TriggerType `pulumi:"triggerType"`
	// Whether nodes are added or removed.
	ActivityType ActivityType `pulumi:"activityType"`
	// The number of nodes.
	AdjustmentValue int `pulumi:"adjustmentValue" field:"min=1,max=5000"`
	// Whether that number is a change or a total.
	AdjustmentType *AdjustmentType `pulumi:"adjustmentType,optional" field:"default=CHANGE_IN_CAPACITY"`
	// The fewest nodes that make a scale-out worthwhile.
	MinAdjustmentValue *int `pulumi:"minAdjustmentValue,optional" field:"unread,min=0"`
	// The schedule, for the type `TIME_TRIGGER`.
	TimeTrigger *TimeTrigger `pulumi:"timeTrigger,optional"`
	// The load, for the type `METRICS_TRIGGER`.
	MetricsTrigger *MetricsTrigger `pulumi:"metricsTrigger,optional"`
}

// TimeTrigger is the schedule of a rule.
type TimeTrigger struct {
	// The time of day, as `HH:MM`.
	LaunchTime string `pulumi:"launchTime"`
	// When the schedule starts, in milliseconds since 1970. A new rule starts at once.
	StartTime *float64 `pulumi:"startTime,optional" field:"derived,min=0"`
	// When the schedule ends, in milliseconds since 1970.
	EndTime *float64 `pulumi:"endTime,optional" field:"min=0"`
	// For how many seconds a launch that failed is tried again.
	LaunchExpirationTime *int `pulumi:"launchExpirationTime,optional" field:"cloud,min=0,max=3600"`
	// How often the rule repeats.
	RecurrenceType *RecurrenceType `pulumi:"recurrenceType,optional"`
	// When it repeats: a number of days, weekdays as in `MON,THU`, or days of the month as in `1-5` or `1,15`.
	RecurrenceValue *string `pulumi:"recurrenceValue,optional"`
}

// MetricsTrigger is the load that sets a rule off.
type MetricsTrigger struct {
	// The seconds over which each metric is measured.
	TimeWindow int `pulumi:"timeWindow" field:"min=30,max=1800"`
	// How many windows in a row must meet the conditions.
	EvaluationCount int `pulumi:"evaluationCount" field:"min=1,max=5"`
	// The seconds to rest after scaling.
	CoolDownInterval *int `pulumi:"coolDownInterval,optional" field:"cloud,min=0,max=10800"`
	// Whether all conditions must hold, or any.
	ConditionLogicOperator *LogicOperator `pulumi:"conditionLogicOperator,optional" field:"default=Or"`
	// The times of day at which the rule applies.
	TimeConstraints []TimeConstraint `pulumi:"timeConstraints,optional"`
	// The conditions.
	Conditions []MetricCondition `pulumi:"conditions,optional"`
}

// TimeConstraint is a part of the day.
type TimeConstraint struct {
	// Its start, as `HH:MM`.
	StartTime *string `pulumi:"startTime,optional"`
	// Its end, as `HH:MM`.
	EndTime *string `pulumi:"endTime,optional"`
}

// MetricCondition is a test of one metric.
type MetricCondition struct {
	// The metric.
	MetricName string `pulumi:"metricName"`
	// How its samples are combined.
	Statistics Statistics `pulumi:"statistics"`
	// How the result is compared with the threshold.
	ComparisonOperator ComparisonOperator `pulumi:"comparisonOperator"`
	// The threshold.
	Threshold float64 `pulumi:"threshold"`
	// Narrows the metric, for instance to one queue.
	Tags []KeyValue `pulumi:"tags,optional" field:"set"`
}
