package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

func (c cloud) Settle(ctx context.Context, t target) error {
	s, start := c.open(t), time.Now()
	return wait.Until(ctx, "cluster "+t.ID, func(ctx context.Context) (string, error) {
		cluster, err := s.cluster(ctx)
		switch {
		case err != nil:
			return "", err
		case cluster.ended() || cluster.ClusterState == "START_FAILED":
			return "", lifecycle.Failure{Reason: cluster.failure()}
		case cluster.ClusterState == running:
			return s.busyGroup(ctx)
		case cluster.ClusterState == "TERMINATE_FAILED":
			return "", errors.New(cluster.failure())
		case cluster.ClusterState == "STARTING" && ptr.Value(cluster.PaymentType) == subscription:
			return cluster.ClusterState, s.checkPaid(ctx, time.Since(start))
		}
		return cluster.ClusterState, nil
	})
}

func (c liveCluster) failure() string {
	return fmt.Sprintf("the cluster %s is %s (%s).", c.ClusterID, c.ClusterState, c.StateChangeReason)
}

// busyGroup describes one of the declared groups that is changing. Other people's groups are not waited for.
func (s session) busyGroup(ctx context.Context) (string, error) {
	groups, err := s.groups(ctx)
	state := s.State()
	for _, g := range groups {
		_, recorded := state.NodeGroups[g.NodeGroupName]
		pending := ptr.Value(state.Bookkeeping).Pending
		if g.NodeGroupState == running || !recorded && len(pending) == 0 {
			continue
		}
		if slices.ContainsFunc(pending, func(p lifecycle.PendingStep) bool { return p.Unpaid != nil }) {
			// A group may count as changing for as long as its order is unpaid. New nodes show that it has been paid.
			if nodes, err := s.nodes(ctx, g.NodeGroupID); err != nil {
				return "", err
			} else if len(nodes) == g.RunningNodeCount {
				continue
			}
		}
		return fmt.Sprintf("group %s is %s", g.NodeGroupName, g.NodeGroupState), nil
	}
	return wait.Done, err
}

// checkPaid notices a prepaid cluster that waits for its order: no state says so, but it has no nodes.
func (s session) checkPaid(ctx context.Context, waited time.Duration) error {
	patience := orderLimit
	if !s.State().terms(NodeGroup{}).autoPay() {
		patience = 5 * time.Second
	}
	if waited < patience {
		return nil
	}
	nodes, err := s.nodes(ctx)
	if err == nil && len(nodes) == 0 {
		return fmt.Errorf("the order for cluster %s is unpaid, and no second one will be placed. Pay it in the console and run `pulumi up` again", s.ID)
	}
	return err
}
