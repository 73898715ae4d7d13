package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

func taskGroup(s *site, name string) params {
	return params{
		"ClusterId": s.ids["cluster"], "NodeGroup.NodeGroupName": name, "NodeGroup.NodeGroupType": "TASK", "NodeGroup.NodeCount": "0",
		"NodeGroup.PaymentType": "PayAsYouGo", "NodeGroup.InstanceTypes.1": s.values["nodeType"], "NodeGroup.VSwitchIds.1": s.values["vswitchId"],
		"NodeGroup.SystemDisk.Category": "cloud_essd", "NodeGroup.SystemDisk.Size": "80",
		"NodeGroup.DataDisks.1.Category": "cloud_essd", "NodeGroup.DataDisks.1.Size": "80", "NodeGroup.DataDisks.1.Count": "1",
	}
}

// addGroup returns the parameters that name the new group, once that is at rest.
func addGroup(ctx context.Context, s *site, request params) (params, error) {
	group, err := createGroup(ctx, s, request)
	if err != nil {
		return nil, err
	}
	return group, s.until(ctx, "a new group", groupIs(ctx, s, group, "RUNNING"))
}

func createGroup(ctx context.Context, s *site, request params) (params, error) {
	var reply struct{ NodeGroupID string }
	err := s.emr().do(ctx, "CreateNodeGroup", request, &reply)
	return params{"ClusterId": s.ids["cluster"], "NodeGroupId": reply.NodeGroupID}, err
}

type nodeGroup struct {
	NodeGroupID, NodeGroupState, NodeResizeStrategy, SpotStrategy string
	InstanceTypes                                                 []string
	SystemDisk                                                    struct{ PerformanceLevel string }
	RunningNodeCount                                              int
}

// readGroup returns the zero group if it is not listed.
func readGroup(ctx context.Context, s *site, group params) (nodeGroup, error) {
	var reply struct{ NodeGroups []nodeGroup }
	err := s.emr().do(ctx, "ListNodeGroups", params{"ClusterId": group["ClusterId"], "NodeGroupIds.1": group["NodeGroupId"]}, &reply)
	for _, listed := range reply.NodeGroups {
		if listed.NodeGroupID == group["NodeGroupId"] {
			return listed, err
		}
	}
	return nodeGroup{}, err
}

// storedGroup adds an empty group with more settings, and returns it as it reads back.
func storedGroup(ctx context.Context, s *site, name string, more params) (nodeGroup, error) {
	group, err := addGroup(ctx, s, with(taskGroup(s, name), more))
	if err != nil {
		return nodeGroup{}, err
	}
	return readGroup(ctx, s, group)
}

func groupIs(ctx context.Context, s *site, group params, state string) func() (bool, error) {
	return func() (bool, error) {
		listed, err := readGroup(ctx, s, group)
		return listed.NodeGroupState == state, err
	}
}

func groupDetails(ctx context.Context, s *site) (finding, error) {
	g, err := storedGroup(ctx, s, "detailed", params{
		"NodeGroup.SystemDisk.PerformanceLevel": "PL0", "NodeGroup.NodeResizeStrategy": "PRIORITY", "NodeGroup.SpotStrategy": "SpotAsPriceGo",
	})
	details := []string{g.SystemDisk.PerformanceLevel, g.NodeResizeStrategy, g.SpotStrategy}
	return finding{either(slices.Contains(details, ""), "omitted", "returned"), fmt.Sprintf("PL0, PRIORITY and SpotAsPriceGo read back as %q", details)}, err
}

func instanceTypeOrder(ctx context.Context, s *site) (finding, error) {
	one, other := s.values["nodeType"], s.values["otherNodeType"]
	if one == other {
		return finding{}, errors.New("otherNodeType must differ from nodeType")
	}
	sent := []string{max(one, other), min(one, other)}
	g, err := storedGroup(ctx, s, "mixed", params{"NodeGroup.InstanceTypes.1": sent[0], "NodeGroup.InstanceTypes.2": sent[1]})
	return finding{either(slices.Equal(g.InstanceTypes, sent), "kept", "sorted"), fmt.Sprintf("%v reads back as %v", sent, g.InstanceTypes)}, err
}

func emptyCoreGroup(ctx context.Context, s *site) (finding, error) {
	_, err := addGroup(ctx, s, with(taskGroup(s, "store"), params{"NodeGroup.NodeGroupType": "CORE"}))
	if refused(err) {
		return found("refused", "%v", err)
	}
	return finding{"accepted", "CreateNodeGroup made an empty CORE group"}, err
}

var oneMore = params{"IncreaseNodeCount": "1"}

func newGroup(ctx context.Context, s *site) (finding, error) {
	group, err := createGroup(ctx, s, taskGroup(s, "hasty"))
	if err != nil {
		return finding{}, err
	}
	if err = s.emr().Call(ctx, "IncreaseNodes", with(group, oneMore), nil); busy(err) {
		return finding{"busy", err.Error()}, s.until(ctx, "the new group", groupIs(ctx, s, group, "RUNNING"))
	} else if err != nil {
		return finding{}, err
	}
	return finding{"ready", "IncreaseNodes was accepted at once"}, s.until(ctx, "the node", func() (bool, error) {
		listed, err := readGroup(ctx, s, group)
		return listed.NodeGroupState == "RUNNING" && listed.RunningNodeCount > 0, err
	})
}

func createNodeGroupStartsNodes(ctx context.Context, s *site) (finding, error) {
	group, err := addGroup(ctx, s, with(taskGroup(s, "counted"), params{"NodeGroup.NodeCount": "1"}))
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
	group, err := addGroup(ctx, s, taskGroup(s, "growing"))
	if err != nil {
		return finding{}, err
	}
	if err := s.emr().do(ctx, "IncreaseNodes", with(group, oneMore), nil); err != nil {
		return finding{}, err
	}
	growing := groupIs(ctx, s, group, "INCREASING")
	if err := s.until(ctx, "the scale-out to start", growing); err != nil {
		return finding{}, err
	}
	result := finding{"no", "CreateNodeGroup was accepted while another group was INCREASING"}
	if err = s.emr().Call(ctx, "CreateNodeGroup", taskGroup(s, "meanwhile"), nil); busy(err) {
		result, err = found("yes", "%v", err)
	} else if still, _ := growing(); !still {
		err = errors.Join(err, errors.New("the scale-out ended too soon to tell"))
	}
	return result, errors.Join(err, s.until(ctx, "the scale-out to end", groupIs(ctx, s, group, "RUNNING")))
}
