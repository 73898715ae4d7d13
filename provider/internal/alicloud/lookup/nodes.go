package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type listedGroup struct {
	ID   string `json:"NodeGroupId"`
	Name string `json:"NodeGroupName"`
	Type string `json:"NodeGroupType"`
}

func getEmrNodes(ctx context.Context, emr alicloud.API, a NodesArgs) (NodesResult, error) {
	instances, err := a.find(ctx, emr)
	if err != nil {
		return NodesResult{}, fmt.Errorf("the nodes of the cluster %s: %w", a.ClusterID, err)
	}
	instances = transport.InOrder(instances, func(a, b Instance) int {
		// The names in a group differ only in a number at the end, so the shorter has the lower one.
		return cmp.Or(cmp.Compare(a.NodeGroupName, b.NodeGroupName), cmp.Compare(len(a.InstanceName), len(b.InstanceName)),
			cmp.Compare(a.InstanceName, b.InstanceName), cmp.Compare(a.InstanceID, b.InstanceID))
	})
	return NodesResult{
		IDs:   ptr.Map(instances, func(i Instance) string { return i.InstanceID }),
		Names: ptr.Map(instances, func(i Instance) string { return i.InstanceName }), Instances: instances,
	}, nil
}

// find reads the groups last, so that they include the one of every node.
func (a NodesArgs) find(ctx context.Context, emr alicloud.API) (found []Instance, _ error) {
	nodes, err := alicloud.ListNodes(ctx, emr, a.ClusterID)
	if err != nil {
		return nil, err
	}
	groups, err := alicloud.List[listedGroup](ctx, emr, "ListNodeGroups", alicloud.Params{"ClusterId": a.ClusterID}, "NodeGroups")
	if err != nil {
		return nil, err
	}
	for _, n := range slices.DeleteFunc(nodes, func(n alicloud.Node) bool { return n.NodeID == "" }) {
		if err := (transport.Members{"NodeName": n.NodeName != "", "NodeState": n.NodeState != ""}).Check("ListNodes"); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(groups, func(g listedGroup) bool { return g.ID == n.NodeGroupID && g.Name != "" && g.Type != "" })
		if i < 0 {
			return nil, fmt.Errorf("ListNodeGroups: %w", transport.Lacks("the name and type of the group "+n.NodeGroupID))
		}
		if g := groups[i]; among(a.NodeGroupIDs, g.ID) && among(a.NodeGroupNames, g.Name) && among(a.NodeGroupTypes, g.Type) &&
			among(a.IDs, n.NodeID) && among(a.InstanceStates, n.NodeState) {
			found = append(found, Instance{
				InstanceID: n.NodeID, InstanceName: n.NodeName, InstanceState: n.NodeState, InstanceType: ptr.NonZero(n.InstanceType),
				NodeGroupID: g.ID, NodeGroupName: g.Name, NodeGroupType: g.Type,
				ZoneID: ptr.NonZero(n.ZoneID), PrivateIP: ptr.NonZero(n.PrivateIP), PublicIP: ptr.NonZero(n.PublicIP),
			})
		}
	}
	return found, nil
}
