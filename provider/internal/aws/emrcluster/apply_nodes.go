package emrcluster

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type addSet struct {
	Key string
	// Sending comes from planner.sending.
	Sending Args
}

func (a addSet) Writes(s session) []write {
	group, fleet := a.Sending.groups()[a.Key], a.Sending.fleets()[a.Key]
	listed := s.lookAt(a.Key, func(now liveSet, _ reconcile.Attempt) (reconcile.Progress, error) {
		now.group, now.fleet = &group, nil // What was sent has the passwords that a read masks.
		if a.Sending.usesFleets() {
			now.fleet = &fleet
		}
		s.Record(func(state *State) { now.addTo(&state.Args, a.Key) })
		return reconcile.Landed(), nil
	})
	add := write{Once: true, Patience: startLimit}
	add.Look = func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		if !attempt.Sent {
			return reconcile.Absent("not sent"), nil // A set of that name would be someone else's.
		}
		return listed(ctx, attempt)
	}
	add.Send = func(ctx context.Context, _ *reconcile.Attempt) error {
		id, err := a.send(ctx, s)
		if id != "" {
			s.Record(func(state *State) { state.setID(a.Key, id) })
		}
		return err
	}
	return []write{add, s.awaitSize(a.Key)}
}

// send returns the new set's ID, if the reply has one.
func (a addSet) send(ctx context.Context, s session) (string, error) {
	if a.Sending.usesFleets() {
		reply, err := aws.CallOnce(ctx, s.api, (*emr.Client).AddInstanceFleet,
			&emr.AddInstanceFleetInput{ClusterId: &s.ID, InstanceFleet: new(a.Sending.fleets()[a.Key].request(a.Key, &a.Key))})
		return ptr.Value(ptr.Value(reply).InstanceFleetId), err
	}
	reply, err := aws.CallOnce(ctx, s.api, (*emr.Client).AddInstanceGroups,
		&emr.AddInstanceGroupsInput{JobFlowId: &s.ID, InstanceGroups: []types.InstanceGroupConfig{a.Sending.groups()[a.Key].request(a.Key, &a.Key)}})
	return cmp.Or(ptr.Value(reply).InstanceGroupIds...), err
}

type claimSet struct{ Key string }

func (a claimSet) Writes(s session) []write {
	return []write{s.Recording(func(state *State) { state.claim(a.Key) })}
}

// resizeSet keeps the size that the set asks for if it has no target, and so finishes what an earlier run began.
type resizeSet struct {
	Key    string
	Target *size
}

func (a resizeSet) Writes(s session) []write {
	return []write{s.change(a.Key, setChange{
		// Asking again for the size of a suspended set is what resumes it.
		ready: func(now liveSet) (reconcile.Progress, error) {
			return reconcile.LandedIf(now.requested == *cmp.Or(a.Target, &now.requested) && !now.stuck(), now.progress()), nil
		},
		send: func(ctx context.Context, before liveSet) error {
			target := cmp.Or(a.Target, &before.requested)
			first, second := narrow(&target.OnDemand), narrow(&target.Spot)
			if before.fleet != nil {
				return s.modifyFleet(ctx, types.InstanceFleetModifyConfig{InstanceFleetId: &before.id, TargetOnDemandCapacity: first, TargetSpotCapacity: second})
			}
			return aws.Send(ctx, s.api, (*emr.Client).ModifyInstanceGroups, s.groupChange(types.InstanceGroupModifyConfig{InstanceGroupId: &before.id, InstanceCount: first}))
		},
	}), s.awaitSize(a.Key)}
}

type retireSet struct{ Key string }

func (a retireSet) Writes(s session) []write {
	return append(resizeSet{a.Key, &size{}}.Writes(s), s.Recording(func(state *State) {
		state.setSize(a.Key, size{})
		state.disown(a.Key)
	}))
}

// setAutoscaling removes the policy if it has none.
type setAutoscaling struct {
	Key    string
	Policy *AutoscalingPolicy
}

func (a setAutoscaling) Writes(s session) []write {
	return []write{s.change(a.Key, setChange{
		send: func(ctx context.Context, before liveSet) error {
			if a.Policy == nil {
				return aws.Send(ctx, s.api, (*emr.Client).RemoveAutoScalingPolicy, &emr.RemoveAutoScalingPolicyInput{ClusterId: &s.ID, InstanceGroupId: &before.id})
			}
			return aws.Send(ctx, s.api, (*emr.Client).PutAutoScalingPolicy,
				&emr.PutAutoScalingPolicyInput{ClusterId: &s.ID, InstanceGroupId: &before.id, AutoScalingPolicy: a.Policy.request()})
		},
		outcome: func(now, before liveSet, attempt reconcile.Attempt) (reconcile.Progress, error) {
			switch state := types.AutoScalingPolicyState(now.policyState); {
			case state == types.AutoScalingPolicyStateFailed && (now.policyState != before.policyState || attempt.Overdue):
				return reconcile.Progress{}, errors.New("the policy has failed: " + now.policyReason)
			case state == "" && (ptr.Value(now.group).AutoscalingPolicy == nil) == (a.Policy == nil),
				state == types.AutoScalingPolicyStateDetached && a.Policy == nil, state == types.AutoScalingPolicyStateAttached && a.Policy != nil:
				return reconcile.Landed(), nil
			}
			return reconcile.Absent("its policy is " + cmp.Or(now.policyState, "not listed yet")), nil
		},
	})}
}
