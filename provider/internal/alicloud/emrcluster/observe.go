package emrcluster

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// builtInApplications are installed by EMR unasked. The list only tidies imports, so a new one causes no diff.
var builtInApplications = []string{
	"TRE", "TRE-EXTENSION", "KERBEROS", "METASTORE", "MYSQL", "SPARK-EXTENSION", "SPARK-NATIVE", "TAIHAODOCTOR", "EMRHOOK",
	"JINDOSDK", "EMRRUNTIME", "EMRRUNTIME-EXTENSION",
}

func (c cloud) Observe(ctx context.Context, t target, declared Args) (seen lifecycle.Observation[State], _ error) {
	s := c.open(t)
	cluster, err := s.cluster(ctx)
	if err == nil && t.Importing && cluster.starting() {
		if err = c.Settle(ctx, t); err == nil {
			cluster, err = s.cluster(ctx)
		}
	}
	switch {
	case err != nil:
		return seen, err
	case cluster.ended():
		return seen, lifecycle.ErrGone
	case cluster.ClusterState == "START_FAILED":
		seen.Failed = cluster.failure()
	}
	if cluster.ClusterState != running && !t.Importing {
		// Groups that are starting or ending report no nodes, which would read as drift.
		seen.State = t.State()
		seen.State.Status = &cluster.ClusterState
		return seen, nil
	}

	state := &seen.State
	*state = cluster.state(declared)
	state.Region = t.State().Region
	var mark tags.Tag
	state.Tags, mark = tags.Split(cluster.Tags)
	seen.Mark = mark.Key
	if cluster.LogCollectStrategy != "" && json.Unmarshal([]byte(cluster.LogCollectStrategy), &state.LogCollectStrategy) != nil {
		seen.Warnings = append(seen.Warnings, "logCollectStrategy cannot express the cluster's log strategy: "+cluster.LogCollectStrategy)
	}

	groups, err := s.groups(ctx)
	if err != nil {
		return seen, err
	}
	if err := s.observeGroups(ctx, groups, declared, &seen); err != nil {
		return seen, err
	}
	if err := s.observeApplications(ctx, state); err != nil {
		return seen, err
	}
	if t.Importing {
		state.ApplicationConfigs, err = s.importConfigs(ctx, state.NodeGroupIDs)
	} else {
		state.ApplicationConfigs, err = s.observeConfigs(ctx, declared.ApplicationConfigs, t.State().ApplicationConfigs, state.NodeGroupIDs, groups)
	}
	if err != nil {
		return seen, err
	}
	scripts, err := s.scripts(ctx)
	for _, script := range scripts {
		state.BootstrapScripts = append(state.BootstrapScripts, script.BootstrapScript)
		state.BootstrapScriptIDs = append(state.BootstrapScriptIDs, script.ScriptID)
	}
	return seen, err
}

func (c liveCluster) state(declared Args) State {
	state := State{
		Args: Args{
			ClusterName: c.ClusterName, Description: c.Description, ClusterType: c.ClusterType, ReleaseVersion: c.ReleaseVersion,
			DeployMode: c.DeployMode, SecurityMode: c.SecurityMode, PaymentType: c.PaymentType, ResourceGroupID: c.ResourceGroupID,
			DeletionProtection: &c.DeletionProtection, NodeAttributes: c.NodeAttributes,
			// Terms mean nothing until the cluster is prepaid.
			SubscriptionConfig: declared.SubscriptionConfig,
		},
		Status: &c.ClusterState, CreateTime: instant(c.CreateTime), ExpireTime: instant(c.ExpireTime),
	}
	if ptr.Value(c.PaymentType) == subscription {
		terms := c.SubscriptionConfig
		if !ptr.Value(terms.AutoRenew) {
			terms = ptr.Value(declared.SubscriptionConfig) // Nor does the length of a renewal that is off.
			terms.AutoRenew = new(false)
		}
		state.SubscriptionConfig = &terms
	}
	return state
}

func (s session) observeApplications(ctx context.Context, state *State) error {
	type application struct{ ApplicationName string }
	installed, err := alicloud.List[application](ctx, s.emr, "ListApplications", s.params(alicloud.Params{}), "Applications")
	for _, app := range installed {
		name := strings.ToUpper(app.ApplicationName)
		state.InstalledApplications = append(state.InstalledApplications, name)
		if containsFold(s.State().Applications, name) || s.Importing && !slices.Contains(builtInApplications, name) {
			state.Applications = append(state.Applications, name)
		}
	}
	slices.Sort(state.InstalledApplications)
	return err
}

// observeGroups takes the groups that are recorded or declared. A group that someone else added is not ours to remove.
func (s session) observeGroups(ctx context.Context, groups []liveGroup, declared Args, seen *lifecycle.Observation[State]) error {
	prior, state := s.State(), &seen.State
	names := map[string]string{}
	for name, id := range prior.NodeGroupIDs {
		names[id] = name
	}
	state.NodeGroups, state.NodeGroupIDs, state.RunningNodeCounts = map[string]NodeGroup{}, map[string]string{}, map[string]int{}
	for _, live := range groups {
		name, recorded := names[live.NodeGroupID]
		if !recorded {
			name = live.NodeGroupName
		}
		wanted, isDeclared := declared.NodeGroups[name]
		if _, launched := prior.NodeGroups[name]; !recorded && !isDeclared && !launched && !s.Importing {
			continue
		}
		g := live.inputs(state.Args, wanted)
		g.SubscriptionConfig = wanted.SubscriptionConfig
		if state.prepaid(g) {
			g.SubscriptionConfig = ownTerms(prior, state.Args, name, wanted)
		}
		if len(g.DataDisks) > 1 {
			seen.Warnings = append(seen.Warnings, fmt.Sprintf("group %s has %d kinds of data disk; only the first is managed", name, len(g.DataDisks)))
			g.DataDisks = g.DataDisks[:1]
		}
		if g.NodeGroupType == task {
			var err error
			if g.AutoScalingPolicy, err = s.policy(ctx, live.NodeGroupID); err != nil {
				return err
			}
		}
		state.NodeGroups[name], state.NodeGroupIDs[name], state.RunningNodeCounts[name] = g, live.NodeGroupID, live.RunningNodeCount
	}
	return nil
}

// ownTerms works out the terms of a prepaid group, which the cloud does not return. Its renewal changes only through a step.
func ownTerms(prior State, cluster Args, name string, wanted NodeGroup) *SubscriptionConfig {
	old, known := prior.NodeGroups[name]
	switch {
	case !known || prior.prepaid(old):
	case prior.sent(convertCluster):
		old.SubscriptionConfig = cluster.terms(NodeGroup{}).afterConversion()
	case prior.sent(convertGroup + name):
		old.SubscriptionConfig = prior.terms(old).afterConversion()
	default:
		known = false // Someone else converted it.
	}
	own := wanted.SubscriptionConfig
	if known && cluster.terms(old).renewal() != cluster.terms(wanted).renewal() {
		own = old.SubscriptionConfig
	}
	if own == nil {
		return nil
	}
	// Spelt out, because terms that held only values for a purchase would vanish once the program drops them.
	terms := *own
	terms.AutoRenew = new(ptr.Value(terms.AutoRenew))
	return &terms
}

// sent reports whether a step was sent after the last look at the cluster.
func (s State) sent(key string) bool {
	return slices.ContainsFunc(ptr.Value(s.Bookkeeping).Pending, func(p lifecycle.PendingStep) bool { return p.Step == key })
}

// inputs drops what the cloud remembers but no longer uses, and a payment type that goes without saying.
func (g liveGroup) inputs(cluster Args, declared NodeGroup) NodeGroup {
	inputs := g.NodeGroup
	inputs.NodeCount = g.RunningNodeCount
	if ptr.Value(inputs.SpotStrategy) != spotWithPriceLimit {
		inputs.SpotBidPrices = nil
	}
	if ptr.Value(inputs.NodeResizeStrategy) != costOptimized {
		inputs.CostOptimizedConfig = nil
	}
	if declared.PaymentType == nil && cluster.prepaid(inputs) == cluster.prepaid(NodeGroup{NodeGroupType: g.NodeGroupType}) {
		inputs.PaymentType = nil
	}
	return inputs
}

func (s session) policy(ctx context.Context, groupID string) (*AutoScalingPolicy, error) {
	var reply struct {
		ScalingPolicy struct {
			ScalingPolicyID string
			AutoScalingPolicy
		}
	}
	err := s.emr.Call(ctx, "GetAutoScalingPolicy", s.params(alicloud.Params{"NodeGroupId": groupID}), &reply)
	switch policy := reply.ScalingPolicy; {
	case err != nil && !alicloud.IsNotFound(err):
		return nil, err
	case policy.ScalingPolicyID == "" && len(policy.ScalingRules) == 0:
		return nil, nil
	default:
		return &policy.AutoScalingPolicy, nil
	}
}
