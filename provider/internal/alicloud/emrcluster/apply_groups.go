package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// takeOver only records the ID of a group that someone else has added.
type takeOver struct{ Group string }

func (a takeOver) Writes(s session) []write {
	return []write{{Patience: orderLimit, Look: func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		return s.adoptGroup(ctx, a.Group, s.State().UndeclaredNodeGroups[a.Group])
	}}}
}

// adoptGroup finds a group by its name, and records it with the inputs that cannot be read back.
func (s session) adoptGroup(ctx context.Context, name string, inputs NodeGroup) (reconcile.Progress, error) {
	groups, err := s.groups(ctx)
	i := slices.IndexFunc(groups, func(g liveGroup) bool { return g.NodeGroupName == name })
	if err != nil || i < 0 {
		return reconcile.Absent("not listed"), err
	}
	s.Record(func(state *State) { state.NodeGroupIDs = plan.With(state.NodeGroupIDs, name, groups[i].NodeGroupID) })
	s.recordGroup(name, func(g *NodeGroup) { *g = inputs })
	if groups[i].NodeGroupState != running {
		return reconcile.Underway(groups[i].NodeGroupState), nil
	}
	return reconcile.Landed(), nil
}

type addGroup struct {
	Group  string
	Config groupConfig
}

// Writes asks for no nodes where the API allows that, since it is undocumented whether a new group starts them; the
// resize that follows buys what is missing. A prepaid group tries that whatever its type: no read would show an unpaid
// order for its nodes, and the resize would place a second.
func (a addGroup) Writes(s session) []write {
	terms, empty := a.Config.SubscriptionConfig, a.Config
	empty.NodeCount, empty.AutoScalingPolicy = 0, nil
	create := func(ctx context.Context, config groupConfig) error {
		return s.emr.CallOnce(ctx, "CreateNodeGroup", s.params(alicloud.Params{"NodeGroup": config}), nil)
	}
	return []write{{
		Once: true, Patience: orderLimit,
		Send: func(ctx context.Context, _ *reconcile.Attempt) error {
			elastic := a.Config.NodeGroupType.elastic()
			if !elastic && terms == nil {
				return create(ctx, a.Config)
			}
			err := create(ctx, empty)
			if !elastic && terms.autoPay() && alicloud.HasCode(err, "InvalidParameter", "InvalidParameterValue", "MissingParameter") {
				return create(ctx, a.Config)
			}
			return err
		},
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			if !attempt.Sent {
				return reconcile.Absent("not sent"), nil // A group of that name would be someone else's.
			}
			return s.adoptGroup(ctx, a.Group, empty.NodeGroup)
		},
	}}
}

type removeGroup struct{ Group string }

func (a removeGroup) Writes(s session) []write {
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		var reply verdict
		err := s.emr.Call(ctx, "DeleteNodeGroup", s.groupParams(a.Group, alicloud.Params{}), &reply)
		switch {
		case alicloud.IsNotFound(err):
			return nil
		case err == nil && !reply.Success:
			return errors.New("DeleteNodeGroup: EMR answered that it did not delete the group")
		}
		return err
	}}}
}

type resize struct {
	Group    string
	From, To int
	// Terms is set if new nodes are prepaid.
	Terms *SubscriptionConfig
}

func (a resize) Writes(s session) (writes []write) {
	const largestDelta = 500
	for from := a.From; from != a.To; {
		to := min(max(a.To, from-largestDelta), from+largestDelta)
		writes, from = append(writes, resize{a.Group, from, to, a.Terms}.batch(s)), to
	}
	return writes
}

// batch sends one delta. The API knows no absolute size, so it is sent only to a group that is seen at the planned one.
func (a resize) batch(s session) write {
	action, params := "DecreaseNodes", alicloud.Params{"DecreaseNodeCount": a.From - a.To}
	if a.To > a.From {
		action, params = "IncreaseNodes", alicloud.Params{"IncreaseNodeCount": a.To - a.From}
	}
	w := write{Once: true, From: strconv.Itoa(a.From), Patience: orderLimit}
	if a.Terms != nil {
		terms := a.Terms.inMonths()
		w.Prepaid, w.Patience = true, time.Hour // This has to cover the whole operation.
		maps.Copy(params, alicloud.Params{
			"AutoPayOrder": terms.autoPay(), "AutoRenew": ptr.Value(terms.AutoRenew),
			"PaymentDuration": terms.PaymentDuration, "PaymentDurationUnit": terms.PaymentDurationUnit,
		})
	}
	var existing int
	w.Send = func(ctx context.Context, attempt *reconcile.Attempt) error {
		if existing > a.From {
			// The count leaves out nodes that are starting or stopped, and it may be behind.
			return reconcile.TooSoon(fmt.Errorf("the group has %s, but EMR counts only %d as running, so none was bought. "+
				"Start or release the others in the console, then run `pulumi refresh` and `pulumi up`", plan.Count(existing, "node"), a.From))
		}
		var reply receipt
		err := s.emr.CallOnce(ctx, action, s.groupParams(a.Group, params), &reply)
		attempt.Operation = reply.OperationID
		return unpaidUnless(ptr.Value(a.Terms).autoPay(), err)
	}
	w.Look = func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		if attempt.Operation != "" {
			if progress, err := s.operation(ctx, attempt.Operation, w.Prepaid); err != nil || progress != reconcile.Landed() {
				return progress, err
			}
		}
		if a.To > a.From && !attempt.Sent {
			nodes, err := s.nodes(ctx, s.State().NodeGroupIDs[a.Group])
			if existing = len(nodes); err != nil {
				return reconcile.Progress{}, err
			}
		}
		var count int
		progress, err := s.groupShows(a.Group, func(g liveGroup) bool { count = g.running(); return count != a.From })(ctx, attempt)
		if progress == reconcile.Landed() && !attempt.Sent && count != a.To {
			err = fmt.Errorf("the group has %s by now, so this was not sent. Run `pulumi refresh`, then preview again", plan.Count(count, "node"))
		}
		return progress, err
	}
	return w
}

type growDisks struct {
	Group, Category string
	From, To        int
}

func (a growDisks) Writes(s session) []write {
	params := s.groupParams(a.Group, alicloud.Params{"DataDiskSizes": []alicloud.Params{{"Category": a.Category, "Size": a.To}}})
	w := s.emr.Transition("IncreaseNodesDiskSize", params, s.groupShows(a.Group, func(g liveGroup) bool {
		return len(g.DataDisks) > 0 && g.DataDisks[0].Size >= a.To
	}))
	w.Once, w.From, w.Patience = true, strconv.Itoa(a.From), orderLimit
	return []write{w}
}

type setGroupAttributes struct {
	Group  string
	Values alicloud.Params
	// Want is the group afterwards.
	Want NodeGroup
}

func (a setGroupAttributes) Writes(s session) []write {
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		err := s.emr.Call(ctx, "UpdateNodeGroupAttributes", s.groupParams(a.Group, maps.Clone(a.Values)), nil)
		if err == nil {
			s.recordGroup(a.Group, func(g *NodeGroup) {
				g.InstanceTypes, g.NodeResizeStrategy, g.CostOptimizedConfig = a.Want.InstanceTypes, a.Want.NodeResizeStrategy, a.Want.CostOptimizedConfig
				g.SpotStrategy, g.SpotBidPrices = a.Want.SpotStrategy, a.Want.SpotBidPrices
			})
		}
		return err
	}}}
}

type putPolicy struct {
	Group  string
	Policy AutoScalingPolicy
}

func (a putPolicy) Writes(s session) []write {
	policy := AutoScalingPolicy{a.Policy.constraints(), slices.Clone(a.Policy.ScalingRules)}
	for i, rule := range policy.ScalingRules {
		if rule.TimeTrigger != nil && rule.TimeTrigger.StartTime == nil {
			trigger := *rule.TimeTrigger
			trigger.StartTime = new(float64(time.Now().UnixMilli())) // The API insists on one.
			policy.ScalingRules[i].TimeTrigger = &trigger
		}
	}
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		err := s.emr.Call(ctx, "PutAutoScalingPolicy", s.groupParams(a.Group, alicloud.Fields(policy)), nil)
		if err == nil {
			s.recordGroup(a.Group, func(g *NodeGroup) { g.AutoScalingPolicy = &a.Policy })
		}
		return err
	}}}
}

type removePolicy struct{ Group string }

func (a removePolicy) Writes(s session) []write {
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		if err := s.emr.Call(ctx, "RemoveAutoScalingPolicy", s.groupParams(a.Group, alicloud.Params{}), nil); err != nil && !isNoPolicy(err) {
			return err
		}
		s.recordGroup(a.Group, func(g *NodeGroup) { g.AutoScalingPolicy = nil })
		return nil
	}}}
}

// recordGroup notes those values of a group that a read may not return.
func (s session) recordGroup(name string, edit func(*NodeGroup)) {
	s.Record(func(state *State) {
		g := state.NodeGroups[name]
		edit(&g)
		state.NodeGroups = plan.With(state.NodeGroups, name, g)
	})
}
