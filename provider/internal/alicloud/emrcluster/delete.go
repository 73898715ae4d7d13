package emrcluster

import (
	"context"
	"errors"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var (
	errProtected = reconcile.ProtectedBy("deletionProtection")
	errPrepaid   = reconcile.Protection{Reason: "it is prepaid, so its nodes must be refunded and released", Input: "forceDelete", Value: true}
)

func (resource) Undeletable(state State) (err error) {
	if ptr.Value(state.DeletionProtection) {
		err = errProtected
	}
	if ptr.Value(state.PaymentType) == subscription && !ptr.Value(state.ForceDelete) {
		err = errors.Join(err, errPrepaid)
	}
	return err
}

func (r resource) Delete(ctx context.Context, s session) (writes []write, _ error) {
	cluster, err := s.cluster(ctx)
	if err != nil || cluster.ended() {
		return nil, err
	}
	switch err = cluster.needsToDelete(s.State().Args).Check("GetCluster"); {
	case err != nil:
		return nil, err
	case ptr.Value(cluster.DeletionProtection):
		live := Args{DeletionProtection: cluster.DeletionProtection, PaymentType: &cluster.PaymentType, ForceDelete: s.State().ForceDelete}
		return nil, r.Undeletable(State{Args: live})
	case cluster.PaymentType == subscription && cluster.ClusterState != "TERMINATING":
		writes, err = s.releasePrepaid(ctx)
	}
	return append(writes, s.deleteCluster(cluster)), err
}

// Discard leaves a refund to the user, whatever forceDelete says, since it draws on the account's monthly quota.
func (resource) Discard(ctx context.Context, s session) (writes []write, _ error) {
	cluster, err := s.cluster(ctx)
	switch {
	case err != nil || cluster.ended():
		return nil, err
	case cluster.PaymentType == subscription:
		return nil, reconcile.Keep("it is prepaid")
	case ptr.Value(cluster.DeletionProtection) || s.State().Journal.Touches("deletionProtection"):
		writes = setAttributes{DeletionProtection: new(false)}.Writes(s)
	}
	return append(writes, s.deleteCluster(cluster)), nil
}

func (s session) deleteCluster(cluster liveCluster) write {
	return write{
		Send: func(ctx context.Context, _ *reconcile.Attempt) error {
			err := s.emr.CallOnce(ctx, "DeleteCluster", s.params(alicloud.Params{}), nil)
			switch prepaid := says(err, "nonempty pre-paid nodegroups"); {
			case cluster.starting() && (prepaid || alicloud.HasCode(err, "OperationDenied")):
				return reconcile.ErrOutdated // It has prepaid nodes that were not listed yet.
			case prepaid && !ptr.Value(s.State().ForceDelete):
				return errPrepaid
			case prepaid:
				return reconcile.TooSoon(err) // EMR has yet to notice that ECS has released them.
			}
			return goneIfUnknown(err)
		},
		Look: s.lookForEnd, Patience: 2 * time.Minute,
	}
}

func (s session) lookForEnd(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
	cluster, err := s.cluster(ctx)
	switch {
	case cluster.ClusterState == "TERMINATING":
		return reconcile.Underway(cluster.ClusterState), nil
	case cluster.ClusterState == "TERMINATE_FAILED" && (attempt.Started || attempt.Overdue): // Until then it may be an earlier failure.
		err = errors.New(cluster.failure())
	}
	return reconcile.LandedIf(cluster.ended(), cluster.ClusterState), err
}

// releasePrepaid goes round EMR, which deletes only pay-as-you-go nodes, and releases the prepaid ones through ECS.
func (s session) releasePrepaid(ctx context.Context) ([]write, error) {
	groups, err := s.groups(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := s.nodes(ctx)
	if err != nil {
		return nil, err
	}
	var workers, masters []string
	for _, g := range groups {
		for _, node := range nodes {
			switch {
			case node.NodeGroupID != g.NodeGroupID || *g.PaymentType != subscription || node.NodeID == "":
			case g.NodeGroupType == master:
				masters = append(masters, node.NodeID)
			default:
				workers = append(workers, node.NodeID)
			}
		}
	}
	if len(workers)+len(masters) > 0 && !ptr.Value(s.State().ForceDelete) {
		return nil, errPrepaid
	}
	// The masters go last: the cluster may end with them, and then lists no nodes to resume from.
	return alicloud.ReleaseInstances(ctx, s.ecs, append(workers, masters...))
}
