package emrcluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/emr"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

func (s session) readPolicies(ctx context.Context, live *Args, declared Args) error {
	if !live.release().hasPolicies() {
		return nil
	}
	prior := s.State()
	scaling, err := aws.Call(ctx, s.api, (*emr.Client).GetManagedScalingPolicy, &emr.GetManagedScalingPolicyInput{ClusterId: &s.ID})
	if live.ManagedScalingPolicy = managedScalingOf(ptr.Value(scaling).ManagedScalingPolicy); aws.IsEnded(err) {
		live.ManagedScalingPolicy = prior.ManagedScalingPolicy // The next read will show the end.
	}
	if err := s.excuse(err, "GetManagedScalingPolicy", prior.ManagedScalingPolicy != nil || declared.ManagedScalingPolicy != nil); err != nil {
		return err
	}
	idle, err := aws.Call(ctx, s.api, (*emr.Client).GetAutoTerminationPolicy, &emr.GetAutoTerminationPolicyInput{ClusterId: &s.ID})
	if live.AutoTerminationPolicy = autoTerminationOf(ptr.Value(idle).AutoTerminationPolicy); aws.IsEnded(err) {
		live.AutoTerminationPolicy = prior.AutoTerminationPolicy
	}
	return s.excuse(err, "GetAutoTerminationPolicy", prior.AutoTerminationPolicy != nil || declared.AutoTerminationPolicy != nil)
}

// excuse returns the error of reading a policy, unless the cluster can do without that read.
func (s session) excuse(err error, action string, inUse bool) error {
	switch {
	case errors.Is(err, transport.ErrDenied) && !inUse:
		s.Warn(fmt.Sprintf("elasticmapreduce:%s is denied, so the cluster is taken to have no such policy", action))
	case !aws.IsNoPolicy(err) && !aws.IsEnded(err):
		return err
	}
	return nil
}
