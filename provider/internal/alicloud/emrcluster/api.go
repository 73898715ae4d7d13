package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

const (
	running = "RUNNING"
	// orderLimit is how long a paid order may take to show any effect.
	orderLimit = 10 * time.Minute
)

// session is the API as seen from one cluster.
type session struct {
	lifecycle.Target[State]
	emr, ecs alicloud.API
}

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

// goneIfUnknown knows every spelling of "no such cluster": the references disagree on which is used.
func goneIfUnknown(err error) error {
	if alicloud.HasCode(err, "NotFound.Cluster", "InvalidParameter.ClusterId", "ClusterNotFound", "InvalidClusterId") {
		return lifecycle.ErrGone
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

// awaitGroup waits until a group is at rest and, if ready is given, satisfies it.
func (s session) awaitGroup(ctx context.Context, name string, ready func(liveGroup) bool) (group liveGroup, _ error) {
	id, lastSeen := s.State().NodeGroupIDs[name], time.Now()
	err := wait.Until(ctx, "group "+name, func(ctx context.Context) (string, error) {
		found, err := s.groups(ctx, id)
		switch {
		case err != nil:
			return "", err
		case len(found) == 0 && time.Since(lastSeen) > alicloud.ShowLimit:
			return "", fmt.Errorf("the group %s (%s) does not exist", name, id)
		case len(found) == 0:
			return "not listed yet", nil
		}
		group = found[0]
		if group.NodeGroupState != running {
			lastSeen = time.Now()
		} else if ready == nil || ready(group) {
			return wait.Done, nil
		} else if time.Since(lastSeen) > orderLimit {
			return "", fmt.Errorf("%w waiting for group %s to show the change", wait.ErrTooLong, name)
		}
		return fmt.Sprintf("%s with %d nodes", group.NodeGroupState, group.RunningNodeCount), nil
	})
	return group, err
}

type liveNode struct{ NodeID, NodeGroupID, NodeState string }

func (s session) nodes(ctx context.Context, groupIDs ...string) ([]liveNode, error) {
	nodes, err := alicloud.List[liveNode](ctx, s.emr, "ListNodes", s.params(alicloud.Params{"NodeGroupIds": groupIDs}), "Nodes")
	return slices.DeleteFunc(nodes, func(n liveNode) bool { return n.NodeState == "Terminated" }), err
}

// errOperationFailed is wrapped when an operation is over, and did not do all that was asked.
var errOperationFailed = errors.New("the operation ended as")

// awaitOperation waits for an operation. One that has an order behind it may never start, so that wait is bounded.
func (s session) awaitOperation(ctx context.Context, id string, ordered bool) error {
	start := time.Now()
	return wait.Until(ctx, "operation "+id, func(ctx context.Context) (string, error) {
		var reply struct {
			Operation struct {
				OperationState    string
				StateChangeReason reason
			}
		}
		err := s.emr.Call(ctx, "GetOperation", s.params(alicloud.Params{"OperationId": id}), &reply)
		if alicloud.IsNotFound(err) && time.Since(start) < alicloud.ShowLimit {
			return "not visible yet", nil
		}
		switch state, why := reply.Operation.OperationState, reply.Operation.StateChangeReason; {
		case err != nil || state == "COMPLETED":
			return wait.Done, err
		case state == "HUMAN_PROCESSING":
			return "", fmt.Errorf("operation %s is waiting for Alibaba's support (%s)", id, why)
		case state == "FAILED" || state == "PARTIAL_COMPLETED" || state == "TERMINATED":
			return "", fmt.Errorf("%w %s (%s)", errOperationFailed, state, why)
		case ordered && time.Since(start) > 6*orderLimit:
			return "", fmt.Errorf("%w waiting for operation %s", wait.ErrTooLong, id)
		default:
			return state, nil
		}
	})
}

func instant(milliseconds int64) *string {
	if milliseconds == 0 {
		return nil
	}
	return new(time.UnixMilli(milliseconds).UTC().Format(time.RFC3339))
}
