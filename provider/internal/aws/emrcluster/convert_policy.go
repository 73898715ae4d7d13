package emrcluster

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (p AutoTerminationPolicy) request() types.AutoTerminationPolicy {
	return types.AutoTerminationPolicy{IdleTimeout: new(int64(p.IdleTimeout))}
}

// autoTerminationOf is nil for an empty policy, as is managedScalingOf.
func autoTerminationOf(p *types.AutoTerminationPolicy) *AutoTerminationPolicy {
	return optional(ptr.Value(p).IdleTimeout, func(seconds int64) AutoTerminationPolicy { return AutoTerminationPolicy{IdleTimeout: int(seconds)} })
}

func (p ManagedScalingPolicy) request() types.ManagedScalingPolicy {
	l := p.ComputeLimits
	return types.ManagedScalingPolicy{
		ScalingStrategy: types.ScalingStrategy(ptr.Value(p.ScalingStrategy)), UtilizationPerformanceIndex: narrow(p.UtilizationPerformanceIndex),
		ComputeLimits: &types.ComputeLimits{
			UnitType:             types.ComputeLimitsUnitType(l.UnitType),
			MinimumCapacityUnits: narrow(&l.MinimumCapacityUnits), MaximumCapacityUnits: narrow(&l.MaximumCapacityUnits),
			MaximumCoreCapacityUnits: narrow(l.MaximumCoreCapacityUnits), MaximumOnDemandCapacityUnits: narrow(l.MaximumOndemandCapacityUnits),
		},
	}
}

func managedScalingOf(p *types.ManagedScalingPolicy) *ManagedScalingPolicy {
	return optional(ptr.Value(p).ComputeLimits, func(l types.ComputeLimits) ManagedScalingPolicy {
		return ManagedScalingPolicy{
			ScalingStrategy: enumOf[ScalingStrategy](p.ScalingStrategy), UtilizationPerformanceIndex: widen(p.UtilizationPerformanceIndex),
			ComputeLimits: ComputeLimits{
				UnitType:             ComputeUnit(l.UnitType),
				MinimumCapacityUnits: count(l.MinimumCapacityUnits), MaximumCapacityUnits: count(l.MaximumCapacityUnits),
				MaximumCoreCapacityUnits: widen(l.MaximumCoreCapacityUnits), MaximumOndemandCapacityUnits: widen(l.MaximumOnDemandCapacityUnits),
			},
		}
	})
}

func (p *AutoscalingPolicy) request() *types.AutoScalingPolicy {
	return optional(p.withoutClusterDimension(), func(p AutoscalingPolicy) types.AutoScalingPolicy {
		return types.AutoScalingPolicy{
			Constraints: &types.ScalingConstraints{MinCapacity: narrow(&p.Constraints.MinCapacity), MaxCapacity: narrow(&p.Constraints.MaxCapacity)},
			Rules:       ptr.Map(p.Rules, ScalingRule.request),
		}
	})
}

func autoscalingOf(p types.AutoScalingPolicyDescription) AutoscalingPolicy {
	bounds := ptr.Value(p.Constraints)
	return AutoscalingPolicy{
		Constraints: ScalingConstraints{MinCapacity: count(bounds.MinCapacity), MaxCapacity: count(bounds.MaxCapacity)},
		Rules:       ptr.Map(p.Rules, ruleOf),
	}
}

func (r ScalingRule) request() types.ScalingRule {
	change, alarm := r.Action.SimpleScalingPolicyConfiguration, r.Trigger.CloudWatchAlarmDefinition
	return types.ScalingRule{
		Name: &r.Name, Description: r.Description,
		Action: &types.ScalingAction{SimpleScalingPolicyConfiguration: &types.SimpleScalingPolicyConfiguration{
			AdjustmentType:    types.AdjustmentType(ptr.Value(change.AdjustmentType)),
			ScalingAdjustment: narrow(&change.ScalingAdjustment), CoolDown: narrow(change.CoolDown),
		}},
		Trigger: &types.ScalingTrigger{CloudWatchAlarmDefinition: &types.CloudWatchAlarmDefinition{
			MetricName: &alarm.MetricName, Namespace: alarm.Namespace,
			Dimensions: ptr.Map(alarm.Dimensions, func(d MetricDimension) types.MetricDimension {
				return types.MetricDimension{Key: &d.Key, Value: &d.Value}
			}),
			Unit: types.Unit(strings.ToUpper(ptr.Value(alarm.Unit))), Statistic: types.Statistic(ptr.Value(alarm.Statistic)),
			ComparisonOperator: types.ComparisonOperator(alarm.ComparisonOperator), Threshold: &alarm.Threshold,
			Period: narrow(&alarm.Period), EvaluationPeriods: narrow(alarm.EvaluationPeriods),
		}},
	}
}

func ruleOf(r types.ScalingRule) ScalingRule {
	change, alarm := ptr.Value(ptr.Value(r.Action).SimpleScalingPolicyConfiguration), ptr.Value(ptr.Value(r.Trigger).CloudWatchAlarmDefinition)
	return ScalingRule{
		Name: ptr.Value(r.Name), Description: r.Description,
		Action: ScalingAction{ScalingAdjustment{
			AdjustmentType:    enumOf[AdjustmentType](change.AdjustmentType),
			ScalingAdjustment: count(change.ScalingAdjustment), CoolDown: widen(change.CoolDown),
		}},
		Trigger: ScalingTrigger{AlarmDefinition{
			MetricName: ptr.Value(alarm.MetricName), Namespace: alarm.Namespace,
			Dimensions: ptr.Map(alarm.Dimensions, func(d types.MetricDimension) MetricDimension {
				return MetricDimension{Key: ptr.Value(d.Key), Value: ptr.Value(d.Value)}
			}),
			Unit: enumOf[string](alarm.Unit), Statistic: enumOf[Statistic](alarm.Statistic),
			ComparisonOperator: ComparisonOperator(alarm.ComparisonOperator), Threshold: ptr.Value(alarm.Threshold),
			Period: count(alarm.Period), EvaluationPeriods: widen(alarm.EvaluationPeriods),
		}},
	}
}
