package emrcluster

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/emr"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type editTags struct{ plan.MapEdit }

func (a editTags) Writes(s session) (writes []write) {
	if len(a.Remove) > 0 {
		writes = append(writes, aws.Set(s.api, (*emr.Client).RemoveTags, &emr.RemoveTagsInput{ResourceId: &s.ID, TagKeys: a.Remove}))
	}
	if len(a.Set) > 0 {
		writes = append(writes, aws.Set(s.api, (*emr.Client).AddTags, &emr.AddTagsInput{ResourceId: &s.ID, Tags: tagsRequest(a.Set)}))
	}
	return writes
}

type setProtection struct{ On bool }

func (a setProtection) Writes(s session) []write {
	return []write{aws.Set(s.api, (*emr.Client).SetTerminationProtection,
		&emr.SetTerminationProtectionInput{JobFlowIds: []string{s.ID}, TerminationProtected: &a.On})}
}

type setNodeReplacement struct{ On bool }

func (a setNodeReplacement) Writes(s session) []write {
	return []write{aws.Set(s.api, (*emr.Client).SetUnhealthyNodeReplacement,
		&emr.SetUnhealthyNodeReplacementInput{JobFlowIds: []string{s.ID}, UnhealthyNodeReplacement: &a.On})}
}

type setConcurrency struct{ Level int }

func (a setConcurrency) Writes(s session) []write {
	return []write{aws.Set(s.api, (*emr.Client).ModifyCluster, &emr.ModifyClusterInput{ClusterId: &s.ID, StepConcurrencyLevel: narrow(&a.Level)})}
}

// setManagedScaling removes the policy if it has none.
type setManagedScaling struct{ Policy *ManagedScalingPolicy }

func (a setManagedScaling) Writes(s session) []write {
	if a.Policy == nil {
		return []write{aws.Set(s.api, (*emr.Client).RemoveManagedScalingPolicy, &emr.RemoveManagedScalingPolicyInput{ClusterId: &s.ID})}
	}
	return []write{aws.Set(s.api, (*emr.Client).PutManagedScalingPolicy,
		&emr.PutManagedScalingPolicyInput{ClusterId: &s.ID, ManagedScalingPolicy: new(a.Policy.request())})}
}

// setAutoTermination removes the policy if it has none.
type setAutoTermination struct{ Policy *AutoTerminationPolicy }

func (a setAutoTermination) Writes(s session) []write {
	if a.Policy == nil {
		return []write{aws.Set(s.api, (*emr.Client).RemoveAutoTerminationPolicy, &emr.RemoveAutoTerminationPolicyInput{ClusterId: &s.ID})}
	}
	return []write{aws.Set(s.api, (*emr.Client).PutAutoTerminationPolicy,
		&emr.PutAutoTerminationPolicyInput{ClusterId: &s.ID, AutoTerminationPolicy: new(a.Policy.request())})}
}

type keepAlive struct{}

func (keepAlive) Writes(s session) []write { return []write{s.setKeepAlive(true)} }

// endWhenDone is the last step that writes. The cluster may not be readable after it, so it records what the others have reached.
type endWhenDone struct{ Reached Args }

func (a endWhenDone) Writes(s session) []write {
	a.Reached.KeepJobFlowAliveWhenNoSteps = new(true)
	return []write{{Send: func(ctx context.Context, attempt *reconcile.Attempt) error {
		s.Record(func(state *State) { state.Args = a.Reached })
		if err := s.setKeepAlive(false).Send(ctx, attempt); !aws.IsEnded(err) {
			return err
		}
		return nil // An attempt whose reply was lost has ended it.
	}}}
}

func (s session) setKeepAlive(on bool) write {
	return aws.Set(s.api, (*emr.Client).SetKeepJobFlowAliveWhenNoSteps,
		&emr.SetKeepJobFlowAliveWhenNoStepsInput{JobFlowIds: []string{s.ID}, KeepJobFlowAliveWhenNoSteps: &on})
}
