package emrcluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

type addGroup struct {
	Group  string
	Config groupConfig
}

// apply creates the group. Whether that starts its nodes is undocumented, so it asks for none where the API allows
// that, and the resize that follows buys only what is missing. A prepaid group tries that whatever its type: no read
// would show an unpaid order for its nodes, and the resize would place a second.
func (a addGroup) apply(ctx context.Context, s session) error {
	config, terms := a.Config, a.Config.SubscriptionConfig
	if config.NodeGroupType.elastic() || terms != nil {
		config.NodeCount = 0
	}
	var reply struct{ NodeGroupID string }
	create := func() error {
		return s.Once("", func() error {
			return s.emr.CallOnce(ctx, "CreateNodeGroup", s.params(alicloud.Params{"NodeGroup": config}), &reply)
		})
	}
	err := alicloud.WhenFree(ctx, create)
	mayNeedNodes := !config.NodeGroupType.elastic() && alicloud.HasCode(err, "InvalidParameter", "InvalidParameterValue", "MissingParameter")
	if mayNeedNodes && terms != nil && terms.autoPay() {
		config.NodeCount = a.Config.NodeCount
		err = alicloud.WhenFree(ctx, create)
	}
	if err != nil {
		return err
	}
	s.Record(func(state *State) { state.NodeGroupIDs = plan.With(state.NodeGroupIDs, a.Group, reply.NodeGroupID) })
	s.recordGroup(a.Group, func(g *NodeGroup) {
		*g = config.NodeGroup
		g.NodeCount, g.AutoScalingPolicy = 0, nil
	})
	_, err = s.awaitGroup(ctx, a.Group, nil)
	return err
}

type removeGroup struct{ Group string }

func (a removeGroup) apply(ctx context.Context, s session) error {
	var reply struct{ Success bool }
	err := s.emr.Call(ctx, "DeleteNodeGroup", s.groupParams(a.Group, alicloud.Params{}), &reply)
	switch {
	case alicloud.IsNotFound(err):
		return nil
	case err == nil && !reply.Success:
		return errors.New("DeleteNodeGroup: EMR answered that it did not delete the group")
	}
	return err
}

// resize moves a group towards a size, in one direction only.
type resize struct {
	Group string
	To    int
	Grow  bool
	// Terms is set if new nodes are prepaid.
	Terms *SubscriptionConfig
}

func (a resize) apply(ctx context.Context, s session) error {
	for done := false; !done; {
		if err := alicloud.WhenFree(ctx, func() (err error) { done, err = a.batch(ctx, s); return err }); err != nil {
			return err
		}
	}
	return nil
}

// batch sends one delta. The API knows no absolute size, so the delta always comes from a fresh read.
func (a resize) batch(ctx context.Context, s session) (done bool, _ error) {
	const largestDelta = 500
	group, err := s.awaitGroup(ctx, a.Group, nil)
	if err != nil {
		return false, err
	}
	from := group.RunningNodeCount
	missing, verb := from-a.To, "Decrease"
	if a.Grow {
		missing, verb = -missing, "Increase"
	}
	if missing <= 0 {
		return true, nil
	}
	params := alicloud.Params{verb + "NodeCount": min(missing, largestDelta)}
	if terms := a.Terms; terms != nil {
		maps.Copy(params, alicloud.Params{
			"AutoPayOrder": terms.autoPay(), "AutoRenew": ptr.Value(terms.AutoRenew),
			"PaymentDuration": terms.PaymentDuration, "PaymentDurationUnit": terms.PaymentDurationUnit,
		})
	}

	var reply struct{ OperationID string }
	err = s.Once(strconv.Itoa(from), func() error { return s.emr.CallOnce(ctx, verb+"Nodes", s.groupParams(a.Group, params), &reply) })
	if err != nil {
		return false, err
	}
	if a.Terms != nil && !a.Terms.autoPay() {
		return false, s.Unpaid()
	}
	switch err := s.awaitOperation(ctx, reply.OperationID, a.Terms != nil); {
	case errors.Is(err, errOperationFailed):
		s.Void()
		return false, err
	case errors.Is(err, wait.ErrTooLong):
		return false, s.Unpaid()
	case err != nil:
		return false, err
	}
	_, err = s.awaitGroup(ctx, a.Group, func(g liveGroup) bool { return g.RunningNodeCount != from })
	return missing <= largestDelta, err
}

type growDisks struct {
	Group, Category string
	Size            int
}

func (a growDisks) apply(ctx context.Context, s session) error {
	size := func(g liveGroup) int {
		if len(g.DataDisks) == 0 {
			return 0
		}
		return g.DataDisks[0].Size
	}
	err := alicloud.WhenFree(ctx, func() error {
		group, err := s.awaitGroup(ctx, a.Group, nil)
		if err != nil || size(group) >= a.Size {
			return err
		}
		params := alicloud.Params{"DataDiskSizes": []alicloud.Params{{"Category": a.Category, "Size": a.Size}}}
		return s.Once(strconv.Itoa(size(group)), func() error {
			return s.emr.CallOnce(ctx, "IncreaseNodesDiskSize", s.groupParams(a.Group, params), nil)
		})
	})
	if err == nil {
		_, err = s.awaitGroup(ctx, a.Group, func(g liveGroup) bool { return size(g) >= a.Size })
	}
	return err
}

type setGroupAttributes struct {
	Group  string
	Values alicloud.Params
}

func (a setGroupAttributes) apply(ctx context.Context, s session) error {
	return s.emr.Call(ctx, "UpdateNodeGroupAttributes", s.groupParams(a.Group, maps.Clone(a.Values)), nil)
}

type putPolicy struct {
	Group  string
	Policy AutoScalingPolicy
}

func (a putPolicy) apply(ctx context.Context, s session) error {
	policy := a.Policy
	policy.Constraints = cmp.Or(policy.Constraints, &ScalingConstraints{MinCapacity: new(0), MaxCapacity: new(2000)})
	policy.ScalingRules = slices.Clone(policy.ScalingRules)
	for i, rule := range policy.ScalingRules {
		if rule.TimeTrigger != nil && rule.TimeTrigger.StartTime == nil {
			trigger := *rule.TimeTrigger
			trigger.StartTime = new(float64(time.Now().UnixMilli())) // The API insists on one.
			policy.ScalingRules[i].TimeTrigger = &trigger
		}
	}
	if err := s.emr.Call(ctx, "PutAutoScalingPolicy", s.groupParams(a.Group, alicloud.Fields(policy)), nil); err != nil {
		return err
	}
	s.recordGroup(a.Group, func(g *NodeGroup) { g.AutoScalingPolicy = &a.Policy })
	return nil
}

type removePolicy struct{ Group string }

func (a removePolicy) apply(ctx context.Context, s session) error {
	if err := s.emr.Call(ctx, "RemoveAutoScalingPolicy", s.groupParams(a.Group, alicloud.Params{}), nil); !alicloud.IsNotFound(err) {
		return err
	}
	return nil
}

// recordGroup notes those values of a group that cannot be read back.
func (s session) recordGroup(name string, edit func(*NodeGroup)) {
	s.Record(func(state *State) {
		g := state.NodeGroups[name]
		edit(&g)
		state.NodeGroups = plan.With(state.NodeGroups, name, g)
	})
}
