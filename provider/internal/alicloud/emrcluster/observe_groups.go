package emrcluster

import (
	"context"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// ownName returns the name by which state knows a group, and whether the group is this resource's. The name alone proves
// nothing: it needs a sign that this resource made the group.
func (s session) ownName(g liveGroup, declared Args) (string, bool) {
	state, name := s.State(), g.NodeGroupName
	for recorded, id := range state.NodeGroupIDs {
		if id == g.NodeGroupID {
			return recorded, true
		}
	}
	launched := state.Journal.Creating() && slices.Contains(plan.Keys(state.NodeGroups, declared.NodeGroups), name)
	return name, launched || state.Journal.Unfinished(addGroupKind.Of(name)) || s.Purpose == reconcile.Importing
}

// busyGroup describes a group that is changing. Other people's groups are not waited for.
func (s session) busyGroup(ctx context.Context, groups []liveGroup, declared Args) (string, error) {
	unpaid := slices.ContainsFunc(s.State().Journal.Steps, func(entry reconcile.JournalEntry) bool { return entry.Unpaid })
	for _, g := range groups {
		name, own := s.ownName(g, declared)
		if _, isDeclared := declared.NodeGroups[name]; g.NodeGroupState == running || !own && !isDeclared {
			continue
		}
		if unpaid {
			// A group may count as changing for as long as its order is unpaid. New nodes show that it has been paid.
			if nodes, err := s.nodes(ctx, g.NodeGroupID); err != nil {
				return "", err
			} else if len(nodes) == g.RunningNodeCount {
				continue
			}
		}
		return fmt.Sprintf("group %s is %s", name, g.NodeGroupState), nil
	}
	return "", nil
}

func (s session) observeGroups(ctx context.Context, groups []liveGroup, declared Args, seen *observation) error {
	prior, state := s.State(), &seen.State
	state.NodeGroups, state.NodeGroupIDs, state.RunningNodeCounts = map[string]NodeGroup{}, map[string]string{}, map[string]int{}
	for _, live := range groups {
		name, own := s.ownName(live, declared)
		wanted := declared.NodeGroups[name]
		g := live.inputs(state.Args, wanted)
		g.SubscriptionConfig = wanted.SubscriptionConfig
		if state.prepaid(g) {
			g.SubscriptionConfig = ownTerms(prior, state.Args, name, wanted)
		}
		if len(g.DataDisks) > 1 {
			if own {
				seen.Warnings = append(seen.Warnings, fmt.Sprintf("group %s has %d kinds of data disk; only the first is managed", name, len(g.DataDisks)))
			}
			g.DataDisks = g.DataDisks[:1]
		}
		if g.NodeGroupType == task {
			var err error
			if g.AutoScalingPolicy, err = s.policy(ctx, live.NodeGroupID); err != nil {
				return err
			}
		}
		if own {
			state.NodeGroups[name], state.NodeGroupIDs[name], state.RunningNodeCounts[name] = g, live.NodeGroupID, live.RunningNodeCount
		} else {
			state.UndeclaredNodeGroups = plan.With(state.UndeclaredNodeGroups, name, g)
		}
	}
	return nil
}

// ownTerms works out the terms of a prepaid group, which the cloud does not return. Its renewal changes only through a step.
func ownTerms(prior State, cluster Args, name string, wanted NodeGroup) *SubscriptionConfig {
	old, known := prior.NodeGroups[name]
	switch {
	case !known || prior.prepaid(old):
	case prior.Journal.Entry(convertClusterKind.ID()) != nil:
		old.SubscriptionConfig = cluster.terms(NodeGroup{}).afterConversion()
	case prior.Journal.Entry(convertGroupKind.Of(name)) != nil:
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
