package emrcluster

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/emr"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var errProtected = reconcile.ProtectedBy("terminationProtection")

func (resource) Undeletable(s State) error {
	if ptr.Value(s.TerminationProtection) && !s.finished() {
		return errProtected
	}
	return nil
}

func (resource) Delete(_ context.Context, s session) ([]write, error) {
	return []write{{Send: s.terminate}, {Look: s.lookForEnd}}, nil
}

func (s session) terminate(ctx context.Context, _ *reconcile.Attempt) error {
	switch err := aws.Send(ctx, s.api, (*emr.Client).TerminateJobFlows, &emr.TerminateJobFlowsInput{JobFlowIds: []string{s.ID}}); {
	case aws.IsProtected(err):
		// A cluster can end by itself with its protection on.
		if cluster, lookErr := s.api.Describe(ctx, s.ID); lookErr != nil || !isEnding(cluster.Status.State) {
			return errProtected
		}
	case aws.IsNotFound(err):
		if cluster, lookErr := s.api.Describe(ctx, s.ID); lookErr == nil && !isEnding(cluster.Status.State) {
			return err
		}
	case !aws.IsEnded(err):
		return err
	}
	return nil
}

func (s session) lookForEnd(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
	cluster, busy, age, err := s.watch.Look(ctx, s.ID)
	if aws.IsNotFound(err) {
		err = reconcile.ErrGone
	}
	if cluster == nil {
		return reconcile.Underway(busy).Aged(age), err
	}
	return reconcile.LandedIf(isEnding(cluster.Status.State), string(cluster.Status.State)), nil
}
