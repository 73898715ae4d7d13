package emrcluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
		p.reviewNewGroup(g)
		p.reviewMasters(g)
		if nodes := p.nodeItem(g, p.KnownNumber(g.Want.NodeCount, groupPath(g.Key, "nodeCount"))); nodes.Count != 0 {
			s.Buys = append(append(s.Buys, nodes), p.diskItems(g, nodes)...)
		}
	})
	p.reviewApplications()
	p.Launch(s, State{Args: p.Want.launched(p.DefaultTagKeys())})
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

// reviewApplications only warns, since what an application needs differs from release to release.
func (p planner) reviewApplications() {
	applications := p.Want.Applications
	if !p.Known(plan.At("applications")) {
		return
	}
	if *p.Want.DeployMode == "HA" && !plan.ContainsFold(applications, "ZOOKEEPER") {
		p.Warn("applications lacks ZOOKEEPER, without which EMR is likely to reject the deployMode HA")
	}
	for _, name := range []string{"HIVE", "SPARK2", "SPARK3"} {
		configured := slices.ContainsFunc(p.Want.ApplicationConfigs, func(c ApplicationConfig) bool {
			return strings.EqualFold(c.ApplicationName, name) && c.ConfigItemKey == "hive.metastore.type"
		})
		if plan.ContainsFold(applications, name) && !configured && p.Known(plan.At("applicationConfigs")) {
			p.Warn("applicationConfigs sets no hive.metastore.type for %s, without which EMR is likely to reject the cluster", name)
		}
	}
}

// launched leaves scaling policies and deletion protection to the steps that follow the launch.
// A cluster that failed to start could not be replaced if it were protected.
func (a Args) launched(defaultTags []string) Args {
	a.DeletionProtection, a.Tags = nil, tags.AtLaunch(a.Tags, defaultTags...)
	for name, g := range a.NodeGroups {
		g.InstanceTypes, g.AutoScalingPolicy = distinct(g.InstanceTypes), nil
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
		params["SubscriptionConfig"] = alicloud.JSON(a.terms(NodeGroup{}).inMonths())
	}
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		var reply struct {
			ClusterID string `json:"ClusterId"`
		}
		err := s.emr.Call(ctx, "RunCluster", params, &reply)
		if s.ID = reply.ClusterID; err == nil && s.ID == "" {
			err = fmt.Errorf("RunCluster: the reply holds no cluster ID (%w)", transport.ErrUnclear)
		}
		return err
	}}}
}

// FindTagged checks each cluster's tags itself, since EMR may ignore a filter that has no value.
func (resource) FindTagged(ctx context.Context, s session, _ time.Time) (found []reconcile.Tagged, _ error) {
	filter := alicloud.Params{"Tags": []alicloud.Params{{"Key": s.Tag.Key}}}
	clusters, err := list[listedCluster](ctx, s, "ListClusters", filter, "Clusters")
	for _, c := range clusters {
		if i := slices.IndexFunc(c.Tags, func(tag tags.Tag) bool { return tag.Key == s.Tag.Key }); i >= 0 {
			tagged := reconcile.Tagged{ID: c.ClusterID, ImportID: *s.State().Region + "/" + c.ClusterID, Value: c.Tags[i].Value, Ended: c.over()}
			if c.ClusterState == "START_FAILED" {
				tagged.Remark = reconcile.FailedLeftover
			}
			found = append(found, tagged)
		}
	}
	return found, err
}

func (resource) Untag(key string) action { return tags.Removal[session](key) }

func (resource) Retag(key, value string) action { return tags.Setting[session](key, value) }

// groupConfig is a group as RunCluster and CreateNodeGroup take it, with nothing left to be inherited.
type groupConfig struct {
	NodeGroupName string  `wire:"NodeGroupName"`
	IaaSType      *string `wire:"IaaSType"`
	NodeGroup
}

func (a Args) groupConfig(name string) groupConfig {
	g := a.NodeGroups[name]
	config := groupConfig{NodeGroupName: name, NodeGroup: g}
	config.PaymentType, config.SubscriptionConfig = new(payAsYouGo), nil
	if a.prepaid(g) {
		config.PaymentType, config.SubscriptionConfig = new(subscription), a.terms(g).inMonths()
	}
	if g.AckConfig != nil {
		config.IaaSType = new("K8S")
	}
	return config
}

// text is the strategy as the API takes it: JSON, with both lists present. An unused one holds an empty string.
func (l *LogCollectStrategy) text() *string {
	if l == nil {
		return nil
	}
	filled := func(names []string) []string {
		if names = distinct(names); names == nil {
			return []string{""}
		}
		return names
	}
	return alicloud.JSON(LogCollectStrategy{filled(l.Open), filled(l.Close)})
}
