package alicloud

import (
	"context"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Node is a node of an EMR cluster. One that is being bought may lack its ID.
type Node struct {
	NodeID       string `json:"NodeId"`
	NodeName     string `json:"NodeName"`
	NodeGroupID  string `json:"NodeGroupId"`
	NodeState    string `json:"NodeState"`
	InstanceType string `json:"InstanceType"`
	ZoneID       string `json:"ZoneId"`
	PrivateIP    string `json:"PrivateIp"`
	PublicIP     string `json:"PublicIp"`
	// ExpireTime is 0 unless the node is prepaid.
	ExpireTime int64 `json:"ExpireTime"`
}

// ListNodes returns the nodes of some groups of a cluster, or of all, without those that have been released.
func ListNodes(ctx context.Context, emr API, clusterID string, groupIDs ...string) ([]Node, error) {
	nodes, err := List[Node](ctx, emr, "ListNodes", Params{"ClusterId": clusterID, "NodeGroupIds": groupIDs}, "Nodes")
	for _, n := range nodes {
		if err := (transport.Members{"NodeId": n.NodeID != "" || n.NodeState == "Pending", "NodeGroupId": n.NodeGroupID != ""}).Check("ListNodes"); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(nodes, func(n Node) bool { return n.NodeState == "Terminated" }), err
}

// Instant writes one of EMR's times in RFC 3339. It returns nil for 0, which stands for none.
func Instant(milliseconds int64) *string {
	if milliseconds == 0 {
		return nil
	}
	return new(time.UnixMilli(milliseconds).UTC().Format(time.RFC3339))
}
