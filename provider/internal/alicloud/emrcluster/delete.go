package emrcluster

import (
	"context"
	"errors"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

var (
	errProtected = errors.New("the cluster has deletionProtection on. Set it to false and run `pulumi up` first")
	errPrepaid   = errors.New("the cluster is prepaid. To refund and release its nodes, set forceDelete to true and run `pulumi up` first")
)

func undeletable(state State) error {
	switch {
	case ptr.Value(state.Bookkeeping).Failed != nil:
		return nil
	case ptr.Value(state.DeletionProtection):
		return errProtected
	case ptr.Value(state.PaymentType) == subscription && !ptr.Value(state.ForceDelete):
		return errPrepaid
	}
	return nil
}

func (c cloud) Delete(ctx context.Context, t target) error {
	s := c.open(t)
	cluster, err := s.cluster(ctx)
	switch {
	case err != nil || cluster.ended():
		return err
	case cluster.DeletionProtection:
		return errProtected
	case ptr.Value(cluster.PaymentType) == subscription && cluster.ClusterState != "TERMINATING":
		if err := s.releasePrepaid(ctx); err != nil {
			return err
		}
	}

	// The request is repeated from here, after a fresh look: EMR calls a cluster that is already ending "busy".
	var requested time.Time
	retries := 0
	return wait.Until(ctx, "cluster "+t.ID+" to end", func(ctx context.Context) (string, error) {
		cluster, err := s.cluster(ctx)
		switch {
		case err != nil || cluster.ended():
			return wait.Done, err
		case cluster.ClusterState == "TERMINATING":
			requested = time.Now().Add(-alicloud.ShowLimit) // Reads have caught up with the request.
		case requested.IsZero():
			err = s.emr.CallOnce(ctx, "DeleteCluster", s.params(alicloud.Params{}), nil)
			if err == nil {
				requested = time.Now()
			} else if retries++; !alicloud.IsBusy(err) && (!errors.Is(err, transport.ErrUnclear) || retries > 5) {
				return "", goneIfUnknown(err)
			}
		case cluster.ClusterState == "TERMINATE_FAILED" && time.Since(requested) >= alicloud.ShowLimit:
			return "", errors.New(cluster.failure())
		}
		return cluster.ClusterState, nil
	})
}

// releasePrepaid goes round EMR, which deletes only pay-as-you-go nodes, and releases the prepaid ones through ECS.
func (s session) releasePrepaid(ctx context.Context) error {
	groups, err := s.groups(ctx)
	if err != nil {
		return err
	}
	nodes, err := s.nodes(ctx)
	if err != nil {
		return err
	}
	var workers, masters []string
	for _, g := range groups {
		for _, node := range nodes {
			switch {
			case node.NodeGroupID != g.NodeGroupID || ptr.Value(g.PaymentType) != subscription:
			case g.NodeGroupType == master:
				masters = append(masters, node.NodeID)
			default:
				workers = append(workers, node.NodeID)
			}
		}
	}
	if len(workers)+len(masters) > 0 && !ptr.Value(s.State().ForceDelete) {
		return errPrepaid
	}
	// The masters go last: the cluster may end with them, and then lists no nodes to resume from.
	return alicloud.ReleaseInstances(ctx, s.ecs, append(workers, masters...))
}
