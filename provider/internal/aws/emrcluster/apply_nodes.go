package emrcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// addSet, reconfigureGroup and modifyFleet take their set out of inputs whose places hold overrides (Args.overriding).
type addSet struct {
	Key     string
	Sending Args
}

func (a addSet) apply(ctx context.Context, s session) error {
	err := s.begin(a.Key, s.Once("", func() (err error) {
		if a.Sending.usesFleets() {
			_, err = aws.CallOnce(ctx, s.api, (*emr.Client).AddInstanceFleet,
				&emr.AddInstanceFleetInput{ClusterId: &s.ID, InstanceFleet: new(a.Sending.fleets()[a.Key].request(a.Key, &a.Key))})
		} else {
			_, err = aws.CallOnce(ctx, s.api, (*emr.Client).AddInstanceGroups, &emr.AddInstanceGroupsInput{
				JobFlowId: &s.ID, InstanceGroups: []types.InstanceGroupConfig{a.Sending.groups()[a.Key].request(a.Key, &a.Key)},
			})
		}
		return err
	}))
	if err != nil {
		return err
	}
	return s.awaitSize(ctx, a.Key, liveSet{})
}

type claimSet struct{ Key string }

func (a claimSet) apply(_ context.Context, s session) error {
	s.Record(func(state *State) { state.claim(a.Key) })
	return nil
}

type resizeSet struct {
	Key    string
	Target size
}

func (a resizeSet) apply(ctx context.Context, s session) error {
	before, err := s.look(ctx, a.Key)
	if err != nil {
		return err
	}
	return s.resize(ctx, a.Key, before, a.Target)
}

// awaitSet finishes what an earlier run began.
type awaitSet struct{ Key string }

func (a awaitSet) apply(ctx context.Context, s session) error {
	before, err := s.look(ctx, a.Key)
	if err != nil {
		return err
	}
	return s.resize(ctx, a.Key, before, before.requested)
}

// forgetSet gives up on a set that an earlier run asked for, and that is no longer declared.
type forgetSet struct{ Debt string }

func (a forgetSet) apply(_ context.Context, s session) error {
	s.Repay(a.Debt)
	return nil
}

type retireSet struct{ Key string }

func (a retireSet) apply(ctx context.Context, s session) error {
	if err := (resizeSet{Key: a.Key}).apply(ctx, s); err != nil {
		return err
	}
	s.Record(func(state *State) { state.disown(a.Key) })
	return nil
}

// resize asks again for the size of a suspended set, since that is what resumes it.
func (s session) resize(ctx context.Context, key string, before liveSet, target size) (err error) {
	switch first, second := new(int32(target.OnDemand)), new(int32(target.Spot)); {
	case before.requested == target && !before.stuck():
		before = liveSet{} // Nothing is sent, so no read can be behind.
	case before.fleet != nil:
		err = s.modifyFleet(ctx, types.InstanceFleetModifyConfig{InstanceFleetId: &before.id, TargetOnDemandCapacity: first, TargetSpotCapacity: second})
	default:
		err = s.modifyGroup(ctx, types.InstanceGroupModifyConfig{InstanceGroupId: &before.id, InstanceCount: first})
	}
	if err = s.begin(key, err); err != nil {
		return err
	}
	return s.awaitSize(ctx, key, before)
}

func (s session) modifyGroup(ctx context.Context, change types.InstanceGroupModifyConfig) error {
	return aws.Send(ctx, s.api, (*emr.Client).ModifyInstanceGroups,
		&emr.ModifyInstanceGroupsInput{ClusterId: &s.ID, InstanceGroups: []types.InstanceGroupModifyConfig{change}})
}

func (s session) modifyFleet(ctx context.Context, change types.InstanceFleetModifyConfig) error {
	return aws.Send(ctx, s.api, (*emr.Client).ModifyInstanceFleet, &emr.ModifyInstanceFleetInput{ClusterId: &s.ID, InstanceFleet: &change})
}

func rolledBack(now liveSet) error {
	return fmt.Errorf("EMR could not apply the new settings and rolled back (%s)", now.status())
}

type reconfigureGroup struct {
	Key     string
	Sending Args
}

func (a reconfigureGroup) apply(ctx context.Context, s session) error {
	before, err := s.lookOnceReconfigured(ctx, a.Key)
	if err != nil {
		return err
	}
	if before.holdsSettings(a.Key, a.Sending) {
		return s.recordSettings(ctx, a.Key, a.Sending, nil)
	}
	overrides := a.Sending.groups()[a.Key].Configurations
	err = s.modifyGroup(ctx, types.InstanceGroupModifyConfig{
		InstanceGroupId: &before.id, ReconfigurationType: types.ReconfigurationTypeOverwrite,
		Configurations: append([]types.Configuration{}, configurationsRequest(overrides)...), // Only an empty list clears them.
	})
	if err != nil {
		return err
	}
	err = s.watch(ctx, a.Key, before, func(now liveSet, h history) (bool, error) {
		switch {
		case now.version > before.version && now.appliedVersion == now.version:
			return now.state == running, nil
		case now.state == running && (h.wasBusy || now.version > before.version && saysRollback(now) || h.overdue):
			return false, rolledBack(now)
		}
		return false, nil
	})
	return s.recordSettings(ctx, a.Key, a.Sending, err)
}

type modifyFleet struct {
	Key                                 string
	Sending                             Args
	NewTypes, NewResizing, Reconfigures bool
}

// A fleet's settings have no version, so a rollback shows only in the values and in the reason for its state.
func (a modifyFleet) apply(ctx context.Context, s session) error {
	before, err := s.lookOnceReconfigured(ctx, a.Key)
	if err != nil {
		return err
	}
	if !a.NewTypes && !a.NewResizing && before.holdsSettings(a.Key, a.Sending) {
		return s.recordSettings(ctx, a.Key, a.Sending, nil)
	}
	wanted := a.Sending.fleets()[a.Key].request(a.Key, nil)
	change := types.InstanceFleetModifyConfig{
		InstanceFleetId: &before.id, ResizeSpecifications: wanted.ResizeSpecifications,
		TargetOnDemandCapacity: new(int32(before.requested.OnDemand)), TargetSpotCapacity: new(int32(before.requested.Spot)),
	}
	if a.NewTypes || a.Reconfigures {
		change.InstanceTypeConfigs = wanted.InstanceTypeConfigs
	}
	if err := s.modifyFleet(ctx, change); err != nil || !a.Reconfigures {
		return err
	}
	err = s.watch(ctx, a.Key, before, func(now liveSet, h history) (bool, error) {
		if now.state != running || !h.moved && !h.overdue {
			return false, nil
		}
		live := Args{Configurations: a.Sending.Configurations}
		now.addTo(&live, a.Key)
		if len(reconfigured(live, a.Sending)) > 0 || saysRollback(now) {
			return false, rolledBack(now)
		}
		return true, nil
	})
	return s.recordSettings(ctx, a.Key, a.Sending, err)
}

// holdsSettings reports whether an interrupted run has already put the settings in force. A masked password never proves it.
func (l liveSet) holdsSettings(key string, sending Args) bool {
	live, wanted := Args{Configurations: sending.Configurations}, sending.effective()
	l.addTo(&live, key)
	for at, inForce := range live.effective() {
		if !maps.Equal(inForce, wanted[at]) {
			return false
		}
	}
	return !l.stuck()
}

// settingsDebt follows a set's key in the debt of a reconfiguration whose end nobody saw. The key alone owes a size.
const settingsDebt = " (settings)"

// recordSettings notes what is in force after a reconfiguration without an error, since reads mask passwords.
// One that was cut short may still take effect or roll back, so the next update must settle it, whatever is declared then.
func (s session) recordSettings(ctx context.Context, key string, sent Args, err error) error {
	if err == nil {
		s.Record(func(state *State) { state.takeSettings(key, sent.effective()) })
		s.Repay(key + settingsDebt)
	} else if ctx.Err() != nil {
		s.Owe(key + settingsDebt)
	}
	return err
}

// setAutoscaling removes the policy if it has none.
type setAutoscaling struct {
	Key    string
	Policy *AutoscalingPolicy
}

func (a setAutoscaling) apply(ctx context.Context, s session) error {
	before, err := s.look(ctx, a.Key)
	if err != nil {
		return err
	}
	if a.Policy == nil {
		err = aws.Send(ctx, s.api, (*emr.Client).RemoveAutoScalingPolicy, &emr.RemoveAutoScalingPolicyInput{ClusterId: &s.ID, InstanceGroupId: &before.id})
	} else {
		err = aws.Send(ctx, s.api, (*emr.Client).PutAutoScalingPolicy,
			&emr.PutAutoScalingPolicyInput{ClusterId: &s.ID, InstanceGroupId: &before.id, AutoScalingPolicy: a.Policy.request()})
	}
	if err != nil {
		return err
	}
	sent := time.Now()
	return s.poll(ctx, a.Key, func(now liveSet) (string, error) {
		switch state := types.AutoScalingPolicyState(now.policyState); {
		case state == types.AutoScalingPolicyStateFailed && (now.policyState != before.policyState || time.Since(sent) > startLimit):
			return "", errors.New("the policy has failed: " + now.policyReason)
		case state == "" && (ptr.Value(now.group).AutoscalingPolicy == nil) == (a.Policy == nil),
			state == types.AutoScalingPolicyStateDetached && a.Policy == nil, state == types.AutoScalingPolicyStateAttached && a.Policy != nil:
			return wait.Done, nil
		}
		return "its policy is " + cmp.Or(now.policyState, "not listed yet"), nil
	})
}
