package emrcluster

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

type editTags struct{ Edit plan.MapEdit }

func (a editTags) apply(ctx context.Context, s session) error {
	if len(a.Edit.Remove) > 0 {
		if err := aws.Send(ctx, s.api, (*emr.Client).RemoveTags, &emr.RemoveTagsInput{ResourceId: &s.ID, TagKeys: a.Edit.Remove}); err != nil {
			return err
		}
	}
	if len(a.Edit.Set) == 0 {
		return nil
	}
	return aws.Send(ctx, s.api, (*emr.Client).AddTags, &emr.AddTagsInput{ResourceId: &s.ID, Tags: tagsRequest(a.Edit.Set)})
}

type setProtection struct{ On bool }

func (a setProtection) apply(ctx context.Context, s session) error {
	return aws.Send(ctx, s.api, (*emr.Client).SetTerminationProtection,
		&emr.SetTerminationProtectionInput{JobFlowIds: []string{s.ID}, TerminationProtected: &a.On})
}

type setNodeReplacement struct{ On bool }

func (a setNodeReplacement) apply(ctx context.Context, s session) error {
	return aws.Send(ctx, s.api, (*emr.Client).SetUnhealthyNodeReplacement,
		&emr.SetUnhealthyNodeReplacementInput{JobFlowIds: []string{s.ID}, UnhealthyNodeReplacement: &a.On})
}

type setConcurrency struct{ Level int }

func (a setConcurrency) apply(ctx context.Context, s session) error {
	return aws.Send(ctx, s.api, (*emr.Client).ModifyCluster, &emr.ModifyClusterInput{ClusterId: &s.ID, StepConcurrencyLevel: narrow(&a.Level)})
}

// setManagedScaling removes the policy if it has none.
type setManagedScaling struct{ Policy *ManagedScalingPolicy }

func (a setManagedScaling) apply(ctx context.Context, s session) error {
	if a.Policy == nil {
		return aws.Send(ctx, s.api, (*emr.Client).RemoveManagedScalingPolicy, &emr.RemoveManagedScalingPolicyInput{ClusterId: &s.ID})
	}
	return aws.Send(ctx, s.api, (*emr.Client).PutManagedScalingPolicy,
		&emr.PutManagedScalingPolicyInput{ClusterId: &s.ID, ManagedScalingPolicy: recast[*types.ManagedScalingPolicy](a.Policy)})
}

// setAutoTermination removes the policy if it has none.
type setAutoTermination struct{ Policy *AutoTerminationPolicy }

func (a setAutoTermination) apply(ctx context.Context, s session) error {
	if a.Policy == nil {
		return aws.Send(ctx, s.api, (*emr.Client).RemoveAutoTerminationPolicy, &emr.RemoveAutoTerminationPolicyInput{ClusterId: &s.ID})
	}
	return aws.Send(ctx, s.api, (*emr.Client).PutAutoTerminationPolicy,
		&emr.PutAutoTerminationPolicyInput{ClusterId: &s.ID, AutoTerminationPolicy: recast[*types.AutoTerminationPolicy](a.Policy)})
}

type keepAlive struct{}

func (keepAlive) apply(ctx context.Context, s session) error { return s.setKeepAlive(ctx, true) }

// endWhenDone is the last step. The cluster may not be readable after it, so it records what the others have reached.
type endWhenDone struct{ Reached Args }

func (a endWhenDone) apply(ctx context.Context, s session) error {
	a.Reached.KeepJobFlowAliveWhenNoSteps = new(true)
	s.Record(func(state *State) { state.Args = a.Reached })
	if err := s.setKeepAlive(ctx, false); !aws.IsEnded(err) {
		return err
	}
	return nil // An attempt whose reply was lost has ended it.
}

func (s session) setKeepAlive(ctx context.Context, on bool) error {
	return aws.Send(ctx, s.api, (*emr.Client).SetKeepJobFlowAliveWhenNoSteps,
		&emr.SetKeepJobFlowAliveWhenNoStepsInput{JobFlowIds: []string{s.ID}, KeepJobFlowAliveWhenNoSteps: &on})
}
