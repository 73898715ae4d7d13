package main

import (
	"context"
	"errors"
	"slices"
)

// The groups that these add end with the cluster.
var emrProbes = []probe{
	{"emr.notFoundCode", notFoundCode},
	{"emr.missingPolicy", missingPolicy},
	{"emr.createNodeGroupStartsNodes", createNodeGroupStartsNodes},
	{"emr.oneOperationAtATime", oneOperationAtATime},
}

func taskGroup(s *site, name, count string) params {
	return params{
		"ClusterId": s.ids["cluster"], "NodeGroup.NodeGroupName": name, "NodeGroup.NodeGroupType": "TASK", "NodeGroup.NodeCount": count,
		"NodeGroup.PaymentType": "PayAsYouGo", "NodeGroup.InstanceTypes.1": s.values["nodeType"], "NodeGroup.VSwitchIds.1": s.values["vswitchId"],
		"NodeGroup.SystemDisk.Category": "cloud_essd", "NodeGroup.SystemDisk.Size": "80",
		"NodeGroup.DataDisks.1.Category": "cloud_essd", "NodeGroup.DataDisks.1.Size": "80", "NodeGroup.DataDisks.1.Count": "1",
	}
}

// addGroup returns the parameters that name the new group, once that is at rest.
func addGroup(ctx context.Context, s *site, name, count string) (params, error) {
	var reply struct{ NodeGroupID string }
	if err := s.emr().do(ctx, "CreateNodeGroup", taskGroup(s, name, count), &reply); err != nil {
		return nil, err
	}
	group := params{"ClusterId": s.ids["cluster"], "NodeGroupId": reply.NodeGroupID}
	return group, s.until(ctx, "the group "+name, groupIs(ctx, s, group, "RUNNING"))
}

func groupIs(ctx context.Context, s *site, group params, state string) func() (bool, error) {
	return func() (bool, error) {
		type listed struct{ NodeGroupID, NodeGroupState string }
		var reply struct{ NodeGroups []listed }
		err := s.emr().do(ctx, "ListNodeGroups", params{"ClusterId": group["ClusterId"], "NodeGroupIds.1": group["NodeGroupId"]}, &reply)
		return slices.Contains(reply.NodeGroups, listed{group["NodeGroupId"], state}), err
	}
}

func notFoundCode(ctx context.Context, s *site) (finding, error) {
	err := s.emr().do(ctx, "GetCluster", params{"ClusterId": "c-0000000000000000"}, nil)
	if refused(err) {
		return found(code(err), "%v", err)
	}
	return finding{"none", "GetCluster succeeded for an ID that was made up"}, err
}

func missingPolicy(ctx context.Context, s *site) (finding, error) {
	group, err := addGroup(ctx, s, "unscaled", "0")
	if err != nil {
		return finding{}, err
	}
	var reply struct{ ScalingPolicy map[string]any }
	if err = s.emr().do(ctx, "GetAutoScalingPolicy", group, &reply); refused(err) {
		return found("error", "%v", err)
	}
	return finding{"empty", "GetAutoScalingPolicy gave no policy"}, err
}

func createNodeGroupStartsNodes(ctx context.Context, s *site) (finding, error) {
	group, err := addGroup(ctx, s, "counted", "1")
	if err != nil {
		return finding{}, err
	}
	started, err := s.within(ctx, s.patience, func() (bool, error) {
		var reply struct{ Nodes []any }
		err := s.emr().do(ctx, "ListNodes", params{"ClusterId": group["ClusterId"], "NodeGroupIds.1": group["NodeGroupId"]}, &reply)
		return len(reply.Nodes) > 0, err
	})
	if started {
		return finding{"yes", "a group that was created with a count of 1 listed a node"}, s.until(ctx, "the node", groupIs(ctx, s, group, "RUNNING"))
	}
	return finding{"no", "a group that was created with a count of 1 listed no node within " + s.patience.String()}, err
}

func oneOperationAtATime(ctx context.Context, s *site) (finding, error) {
	group, err := addGroup(ctx, s, "growing", "0")
	if err != nil {
		return finding{}, err
	}
	growth := params{"ClusterId": group["ClusterId"], "NodeGroupId": group["NodeGroupId"], "IncreaseNodeCount": "1"}
	if err := s.emr().do(ctx, "IncreaseNodes", growth, nil); err != nil {
		return finding{}, err
	}
	growing := groupIs(ctx, s, group, "INCREASING")
	if err := s.until(ctx, "the scale-out to start", growing); err != nil {
		return finding{}, err
	}
	result := finding{"no", "CreateNodeGroup was accepted while another group was INCREASING"}
	if err = s.emr().Call(ctx, "CreateNodeGroup", taskGroup(s, "meanwhile", "0"), nil); busy(err) {
		result, err = found("yes", "%v", err)
	} else if still, _ := growing(); !still {
		err = errors.Join(err, errors.New("the scale-out ended too soon to tell"))
	}
	return result, errors.Join(err, s.until(ctx, "the scale-out to end", groupIs(ctx, s, group, "RUNNING")))
}
