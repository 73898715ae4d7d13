package emrcluster

import (
	"context"
	"errors"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type groupTerms struct {
	Name  string
	Terms SubscriptionConfig
}

// convert moves one group to Subscription, or the cluster with several.
type convert struct {
	Groups      []groupTerms
	WithCluster bool
	Terms       SubscriptionConfig
}

func (a convert) Writes(s session) []write {
	ids := s.State().NodeGroupIDs
	groups := ptr.Map(a.Groups, func(g groupTerms) alicloud.Params {
		return alicloud.Params{
			"NodeGroupId": ids[g.Name], "PaymentType": subscription,
			"PaymentDuration": g.Terms.PaymentDuration, "PaymentDurationUnit": g.Terms.PaymentDurationUnit,
		}
	})
	// One order covers all groups, so it is paid automatically only if none of them objects.
	autoPay := a.Terms.autoPay() && !slices.ContainsFunc(a.Groups, func(g groupTerms) bool { return !g.Terms.autoPay() })
	params := s.params(alicloud.Params{"AutoPayOrder": autoPay, "AutoRenew": ptr.Value(a.Terms.AutoRenew)})
	call := "UpdateClusterPaymentType"
	if a.WithCluster {
		params["NodeGroups"] = groups
	} else {
		call, params["NodeGroup"] = "UpdateNodeGroupPaymentType", groups[0]
	}
	order := write{Once: true, Prepaid: true, Patience: orderLimit}
	order.Send = func(ctx context.Context, _ *reconcile.Attempt) error {
		return unpaidUnless(autoPay, s.emr.CallOnce(ctx, call, params, nil))
	}
	order.Look = func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		for _, g := range a.Groups {
			converted := s.groupShows(g.Name, func(live liveGroup) bool { return ptr.Value(live.PaymentType) == subscription })
			if progress, err := converted(ctx, attempt); err != nil || progress != reconcile.Landed() {
				return progress, err
			}
		}
		return reconcile.Landed(), nil
	}
	return []write{order}
}

// unpaidUnless is the outcome of an order whose call has returned err.
func unpaidUnless(autoPay bool, err error) error {
	if err == nil && !autoPay {
		return reconcile.ErrUnpaid
	}
	return err
}

type groupRenewal struct {
	Name    string
	Renewal renewal
	// Own is the group's own terms, if it has any.
	Own *SubscriptionConfig
}

// setRenewal sets the renewal of the cluster and of each prepaid node.
type setRenewal struct {
	Cluster renewal
	Groups  []groupRenewal
}

func (a setRenewal) Writes(s session) []write {
	var nodes []liveNode
	list := func(ctx context.Context, _ reconcile.Attempt) (_ reconcile.Progress, err error) {
		nodes, err = s.nodes(ctx)
		return reconcile.Landed(), err
	}
	return []write{{Look: list}, {Send: func(ctx context.Context, _ *reconcile.Attempt) error { return a.send(ctx, s, nodes) }}}
}

func (a setRenewal) send(ctx context.Context, s session, nodes []liveNode) error {
	var instances []alicloud.Params
	for _, g := range a.Groups {
		id := s.State().NodeGroupIDs[g.Name]
		for _, node := range nodes {
			if node.NodeGroupID == id {
				instance := g.Renewal.params("")
				instance["InstanceId"] = node.NodeID
				instances = append(instances, instance)
			}
		}
	}
	params := a.Cluster.params("Cluster")
	params["AutoRenewInstances"] = instances

	var reply struct{ Success bool }
	if err := s.emr.Call(ctx, "UpdateClusterAutoRenew", s.params(params), &reply); err != nil {
		return err
	}
	if !reply.Success {
		return errors.New("UpdateClusterAutoRenew: EMR answered that it did not change the renewal")
	}
	for _, g := range a.Groups {
		s.recordGroup(g.Name, func(recorded *NodeGroup) {
			recorded.PaymentType, recorded.SubscriptionConfig = new(subscription), g.Own // It may have just been converted.
		})
	}
	return nil
}

func (r renewal) params(prefix string) alicloud.Params {
	return alicloud.Params{
		prefix + "AutoRenew":             r.AutoRenew,
		prefix + "AutoRenewDuration":     ptr.NonZero(r.AutoRenewDuration),
		prefix + "AutoRenewDurationUnit": ptr.NonZero(r.AutoRenewDurationUnit),
	}
}
