package emrcluster

import (
	"context"
	"fmt"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

func (p planner) launch() {
	s := step{Text: "launch the cluster", Risks: plan.Spends, Action: launch{}}
	if *p.Want.PaymentType == subscription {
		p.requireTerms("")
		s.Risks |= plan.Irreversible
	}
	p.eachGroup(func(g groupPair) {
		if p.Want.prepaid(*g.Want) {
			p.requireTerms(g.Key)
		}
		p.reviewMasters(g)
		if nodes := p.nodeItem(g, p.KnownNumber(g.Want.NodeCount, groupPath(g.Key, "nodeCount"))); nodes.Count != 0 {
			s.Buys = append(append(s.Buys, nodes), p.diskItems(g, nodes)...)
		}
	})
	p.Launch(s, State{Args: p.Want.launched()})
}

func (p planner) reviewMasters(g groupPair) {
	switch path, count := groupPath(g.Key, "nodeCount"), g.Want.NodeCount; {
	case g.Want.NodeGroupType != master || !p.Known(plan.At("deployMode")):
	case *p.Want.DeployMode == "HA" && count < 3:
		p.Refuse(path, "the deployMode HA needs at least 3 masters, not %d", count)
	case *p.Want.DeployMode != "HA" && count != 1:
		p.Refuse(path, "the deployMode NORMAL has 1 master, not %d; set deployMode to HA", count)
	}
}

// launched leaves scaling policies and deletion protection to the steps that follow the launch.
// A cluster that failed to start could not be replaced if it were protected.
func (a Args) launched() Args {
	a.DeletionProtection, a.Tags = nil, tags.AtLaunch(a.Tags)
	for name, g := range a.NodeGroups {
		g.AutoScalingPolicy = nil
		a.NodeGroups = plan.With(a.NodeGroups, name, g)
	}
	return a
}

type launch struct{}

func (launch) Writes(s session) []write {
	a := s.State().Args
	params := alicloud.Params{
		"ClientToken": s.Tag.Token, "ClusterName": a.ClusterName, "Description": a.Description, "ClusterType": a.ClusterType,
		"ReleaseVersion": a.ReleaseVersion, "DeployMode": a.DeployMode, "SecurityMode": a.SecurityMode,
		"PaymentType": a.PaymentType, "ResourceGroupId": a.ResourceGroupID, "LogCollectStrategy": a.LogCollectStrategy.text(),

		"Applications":       alicloud.JSON(ptr.Map(a.Applications, func(name string) alicloud.Params { return alicloud.Params{"ApplicationName": name} })),
		"ApplicationConfigs": alicloud.JSON(a.ApplicationConfigs),
		"NodeAttributes":     alicloud.JSON(a.NodeAttributes),
		"NodeGroups":         alicloud.JSON(ptr.Map(plan.Keys(a.NodeGroups), a.groupConfig)),
		"BootstrapScripts":   alicloud.JSON(a.BootstrapScripts),
		"Tags":               alicloud.JSON(tags.WithCreationTag(a.Tags, s.Tag)),
	}
	if *a.PaymentType == subscription {
		params["SubscriptionConfig"] = alicloud.JSON(a.SubscriptionConfig)
	}
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		var reply struct{ ClusterID string }
		err := s.emr.Call(ctx, "RunCluster", params, &reply)
		if s.ID = reply.ClusterID; err == nil && s.ID == "" {
			err = fmt.Errorf("RunCluster: the reply holds no cluster ID (%w)", transport.ErrUnclear)
		}
		return err
	}}}
}

func (resource) FindTagged(ctx context.Context, s session, _ time.Time) ([]reconcile.Tagged, error) {
	filter := alicloud.Params{"Tags": []alicloud.Params{{"Key": s.Tag.Key}}}
	clusters, err := alicloud.List[liveCluster](ctx, s.emr, "ListClusters", filter, "Clusters")
	return ptr.Map(clusters, func(found liveCluster) reconcile.Tagged {
		_, tag := tags.Split(found.Tags)
		return reconcile.Tagged{
			ID: found.ClusterID, ImportID: *s.State().Region + "/" + found.ClusterID, Token: tag.Value,
			Ended: !found.starting() && found.ClusterState != running,
		}
	}), err
}

func (resource) Untag(key string) action { return tags.Removal[session](key) }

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
