package emrcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const (
	running = "RUNNING"
	// orderLimit is how long a paid order may take to show any effect.
	orderLimit = 10 * time.Minute
)

func (s session) params(params alicloud.Params) alicloud.Params {
	params["ClusterId"] = s.ID
	return params
}

type reason struct{ Code, Message string }

func (r reason) String() string {
	if r == (reason{}) {
		return "no reason given"
	}
	return r.Code + ": " + r.Message
}

type liveCluster struct {
	ClusterID, ClusterState, LogCollectStrategy string
	StateChangeReason                           reason
	CreateTime, ExpireTime                      int64
	Tags                                        []tags.Tag

	ClusterName, Description, ResourceGroupID *string
	ClusterType                               ClusterType
	ReleaseVersion                            string
	DeployMode                                *DeployMode
	SecurityMode                              *SecurityMode
	PaymentType                               *PaymentType
	SubscriptionConfig                        SubscriptionConfig
	DeletionProtection                        bool
	NodeAttributes                            NodeAttributes
}

func (c liveCluster) ended() bool {
	return c.ClusterState == "TERMINATED" || c.ClusterState == "TERMINATED_WITH_ERRORS"
}

func (c liveCluster) starting() bool {
	return c.ClusterState == "STARTING" || c.ClusterState == "BOOTSTRAPPING"
}

func (c liveCluster) failure() string {
	return fmt.Sprintf("the cluster %s is %s (%s).", c.ClusterID, c.ClusterState, c.StateChangeReason)
}

// goneIfUnknown knows every spelling of "no such cluster": the references disagree on which is used.
func goneIfUnknown(err error) error {
	if alicloud.HasCode(err, "NotFound.Cluster", "InvalidParameter.ClusterId", "ClusterNotFound", "InvalidClusterId") {
		return reconcile.ErrGone
	}
	return err
}

func (s session) cluster(ctx context.Context) (liveCluster, error) {
	var reply struct{ Cluster liveCluster }
	err := s.emr.Call(ctx, "GetCluster", s.params(alicloud.Params{}), &reply)
	if err == nil && reply.Cluster.ClusterState == "" {
		err = errors.New("GetCluster: the reply holds no cluster")
	}
	return reply.Cluster, goneIfUnknown(err)
}

type liveGroup struct {
	NodeGroupID, NodeGroupName, NodeGroupState string
	RunningNodeCount                           int
	NodeGroup
}

func (s session) groups(ctx context.Context, ids ...string) ([]liveGroup, error) {
	groups, err := alicloud.List[liveGroup](ctx, s.emr, "ListNodeGroups", s.params(alicloud.Params{"NodeGroupIds": ids}), "NodeGroups")
	return slices.DeleteFunc(groups, func(g liveGroup) bool { return g.NodeGroupState == "TERMINATED" }), err
}

func (s session) groupParams(name string, params alicloud.Params) alicloud.Params {
	params["NodeGroupId"] = s.State().NodeGroupIDs[name]
	return s.params(params)
}

// groupShows looks for a group that is at rest, with a change in place.
func (s session) groupShows(name string, changed func(liveGroup) bool) reconcile.Look {
	return func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		id := s.State().NodeGroupIDs[name]
		found, err := s.groups(ctx, id)
		if err != nil || len(found) == 0 {
			return reconcile.Progress{}, cmp.Or(err, fmt.Errorf("the group %s (%s) does not exist", name, id))
		}
		status := fmt.Sprintf("%s with %d nodes", found[0].NodeGroupState, found[0].RunningNodeCount)
		if found[0].NodeGroupState != running {
			return reconcile.Underway(status), nil
		}
		return reconcile.LandedIf(changed(found[0]), status), nil
	}
}

type liveNode struct{ NodeID, NodeGroupID, NodeState string }

func (s session) nodes(ctx context.Context, groupIDs ...string) ([]liveNode, error) {
	nodes, err := alicloud.List[liveNode](ctx, s.emr, "ListNodes", s.params(alicloud.Params{"NodeGroupIds": groupIDs}), "Nodes")
	return slices.DeleteFunc(nodes, func(n liveNode) bool { return n.NodeState == "Terminated" }), err
}

// operation looks at an operation. One that has an order behind it may never start, so that counts as silence.
func (s session) operation(ctx context.Context, id string, ordered bool) (reconcile.Progress, error) {
	var reply struct {
		Operation struct {
			OperationState    string
			StateChangeReason reason
		}
	}
	err := s.emr.Call(ctx, "GetOperation", s.params(alicloud.Params{"OperationId": id}), &reply)
	switch state, why := reply.Operation.OperationState, reply.Operation.StateChangeReason; {
	case alicloud.IsNotFound(err):
		return reconcile.Absent("operation " + id + " is not visible yet"), nil
	case err != nil || state == "COMPLETED":
		return reconcile.Landed(), err
	case state == "HUMAN_PROCESSING":
		return reconcile.Progress{}, fmt.Errorf("operation %s is waiting for Alibaba's support (%s)", id, why)
	case state == "FAILED" || state == "PARTIAL_COMPLETED" || state == "TERMINATED":
		return reconcile.Progress{}, reconcile.Abandoned(fmt.Errorf("the operation ended as %s (%s)", state, why))
	case ordered:
		return reconcile.Absent("operation " + id + " is " + state), nil
	default:
		return reconcile.Underway("operation " + id + " is " + state), nil
	}
}

func instant(milliseconds int64) *string {
	if milliseconds == 0 {
		return nil
	}
	return new(time.UnixMilli(milliseconds).UTC().Format(time.RFC3339))
}
