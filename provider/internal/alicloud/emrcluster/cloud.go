package emrcluster

import (
	"context"
	"errors"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// cloud implements lifecycle.Cloud.
type cloud struct{ regional.Cloud[Args] }

type target = lifecycle.Target[State]

func (c cloud) open(t target) session {
	args := t.State().Args
	return session{t, c.API(alicloud.EMR, args), c.API(alicloud.ECS, args)}
}

func (c cloud) Marked(ctx context.Context, args Args, mark lifecycle.Mark) ([]lifecycle.Marked, error) {
	filter := alicloud.Params{"Tags": []alicloud.Params{{"Key": mark.Key}}}
	clusters, err := alicloud.List[liveCluster](ctx, c.API(alicloud.EMR, args), "ListClusters", filter, "Clusters")
	return ptr.Map(clusters, func(found liveCluster) lifecycle.Marked {
		_, tag := tags.Split(found.Tags)
		return lifecycle.Marked{
			ID: found.ClusterID, ImportID: *args.Region + "/" + found.ClusterID, Token: tag.Value,
			Ended: !found.starting() && found.ClusterState != running,
		}
	}), err
}

// Launch leaves scaling policies and deletion protection to the steps that follow.
// A cluster that failed to start could not be replaced if it were protected.
func (c cloud) Launch(ctx context.Context, t target, mark lifecycle.Mark) (string, error) {
	a := t.State().Args
	params := alicloud.Params{
		"ClientToken": mark.Token, "ClusterName": a.ClusterName, "Description": a.Description, "ClusterType": a.ClusterType,
		"ReleaseVersion": a.ReleaseVersion, "DeployMode": a.DeployMode, "SecurityMode": a.SecurityMode,
		"PaymentType": a.PaymentType, "ResourceGroupId": a.ResourceGroupID, "LogCollectStrategy": a.LogCollectStrategy.text(),

		"Applications":       alicloud.JSON(ptr.Map(a.Applications, func(name string) alicloud.Params { return alicloud.Params{"ApplicationName": name} })),
		"ApplicationConfigs": alicloud.JSON(a.ApplicationConfigs),
		"NodeAttributes":     alicloud.JSON(a.NodeAttributes),
		"NodeGroups":         alicloud.JSON(ptr.Map(plan.Keys(a.NodeGroups), a.groupConfig)),
		"BootstrapScripts":   alicloud.JSON(a.BootstrapScripts),
		"Tags":               alicloud.JSON(tags.AtLaunch(a.Tags, mark)),
	}
	if *a.PaymentType == subscription {
		params["SubscriptionConfig"] = alicloud.JSON(a.SubscriptionConfig)
	}
	t.Record(func(state *State) { state.DeletionProtection = nil })

	var reply struct{ ClusterID string }
	err := c.open(t).emr.Call(ctx, "RunCluster", params, &reply)
	if err == nil && reply.ClusterID == "" {
		err = errors.New("RunCluster: the reply holds no cluster ID")
	}
	return reply.ClusterID, err
}

func (c cloud) Unmark(ctx context.Context, t target, key string) error {
	return editTags{tags.Removal(key)}.apply(ctx, c.open(t))
}

func (c cloud) Apply(ctx context.Context, t target, a action) error { return a.apply(ctx, c.open(t)) }

// groupConfig is a group as RunCluster and CreateNodeGroup take it, with nothing left to be inherited.
type groupConfig struct {
	NodeGroupName string
	IaaSType      *string
	NodeGroup
}

func (a Args) groupConfig(name string) groupConfig {
	g := a.NodeGroups[name]
	config := groupConfig{NodeGroupName: name, NodeGroup: g}
	config.PaymentType, config.SubscriptionConfig = new(payAsYouGo), nil
	if a.prepaid(g) {
		config.PaymentType, config.SubscriptionConfig = new(subscription), a.terms(g)
	}
	if g.AckConfig != nil {
		config.IaaSType = new("K8S")
	}
	return config
}

// text is the strategy as the API takes it: JSON, with lower-case keys and both lists present.
func (l *LogCollectStrategy) text() *string {
	if l == nil {
		return nil
	}
	return alicloud.JSON(alicloud.Params{"open": append([]string{}, l.Open...), "close": append([]string{}, l.Close...)})
}
