package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const settleOrder = "Pay or cancel it in the console, and run `pulumi up` again once that has taken effect"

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
		terms := g.Terms.inMonths()
		return alicloud.Params{
			"NodeGroupId": ids[g.Name], "PaymentType": subscription,
			"PaymentDuration": terms.PaymentDuration, "PaymentDurationUnit": terms.PaymentDurationUnit,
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
		err := s.emr.CallOnce(ctx, call, params, nil)
		if says(err, "unpaid") {
			return fmt.Errorf("%w\nAn earlier order is still open, perhaps from an interrupted run, so no second one was placed. %s", err, settleOrder)
		}
		return unpaidUnless(autoPay, err)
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
	var nodes []alicloud.Node
	list := func(ctx context.Context, _ reconcile.Attempt) (_ reconcile.Progress, err error) {
		nodes, err = s.nodes(ctx)
		return reconcile.Landed(), err
	}
	return []write{{Look: list}, {Send: func(ctx context.Context, _ *reconcile.Attempt) error { return a.send(ctx, s, nodes) }}}
}

func (a setRenewal) send(ctx context.Context, s session, nodes []alicloud.Node) error {
	var instances []alicloud.Params
	for _, g := range a.Groups {
		id := s.State().NodeGroupIDs[g.Name]
		for _, node := range nodes {
			if node.NodeGroupID == id {
				instance := g.Renewal.params("AutoRenew", "AutoRenewDuration", "AutoRenewDurationUnit")
				// A node has two subscriptions: ECS's for the machine, and EMR's for the software.
				instance["EmrAutoRenewDuration"], instance["EmrAutoRenewDurationUnit"] = instance["AutoRenewDuration"], instance["AutoRenewDurationUnit"]
				instance["InstanceId"] = node.NodeID
				instances = append(instances, instance)
			}
		}
	}
	params := a.Cluster.params("ClusterAutoRenew", "ClusterAutoRenewDuration", "ClusterAutoRenewDurationUnit")
	params["AutoRenewInstances"] = instances

	var reply verdict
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

// params puts a renewal under the names that a request has for it.
func (r renewal) params(flag, length, unit string) alicloud.Params {
	if !r.AutoRenew {
		return alicloud.Params{flag: false}
	}
	return alicloud.Params{flag: true, length: r.Months, unit: month}
}
