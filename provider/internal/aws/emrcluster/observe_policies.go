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

func (s session) readManagedScaling(ctx context.Context, declared Args) (*ManagedScalingPolicy, error) {
	prior := s.State().ManagedScalingPolicy
	reply, err := aws.Call(ctx, s.api, (*emr.Client).GetManagedScalingPolicy, &emr.GetManagedScalingPolicyInput{ClusterId: &s.ID})
	if aws.IsEnded(err) {
		return prior, nil // The next read will show the end.
	}
	return managedScalingOf(ptr.Value(reply).ManagedScalingPolicy), s.excuse(err, "GetManagedScalingPolicy", prior != nil || declared.ManagedScalingPolicy != nil)
}

func (s session) readAutoTermination(ctx context.Context, declared Args) (*AutoTerminationPolicy, error) {
	prior := s.State().AutoTerminationPolicy
	reply, err := aws.Call(ctx, s.api, (*emr.Client).GetAutoTerminationPolicy, &emr.GetAutoTerminationPolicyInput{ClusterId: &s.ID})
	if aws.IsEnded(err) {
		return prior, nil
	}
	return autoTerminationOf(ptr.Value(reply).AutoTerminationPolicy), s.excuse(err, "GetAutoTerminationPolicy", prior != nil || declared.AutoTerminationPolicy != nil)
}

// excuse returns the error of reading a policy, unless the cluster can do without that read.
func (s session) excuse(err error, action string, inUse bool) error {
	switch {
	case errors.Is(err, transport.ErrDenied) && !inUse:
		s.Warn(fmt.Sprintf("elasticmapreduce:%s is denied, so the cluster is taken to have no such policy", action))
	case !aws.IsNoPolicy(err):
		return err
	}
	return nil
}
