package emrcluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// The keys of the steps that convert. A group's name completes the second.
const (
	convertCluster = "convert the cluster"
	convertGroup   = "convert "
)

// prepaid reports whether a group of this cluster is on Subscription.
func (a Args) prepaid(g NodeGroup) bool {
	if g.PaymentType != nil || g.NodeGroupType.elastic() {
		return ptr.Value(g.PaymentType) == subscription
	}
	return ptr.Value(a.PaymentType) == subscription
}

// terms returns the terms that apply to a group.
func (a Args) terms(g NodeGroup) *SubscriptionConfig {
	return cmp.Or(g.SubscriptionConfig, a.SubscriptionConfig, &SubscriptionConfig{})
}

func (c SubscriptionConfig) autoPay() bool { return c.AutoPayOrder == nil || *c.AutoPayOrder }

func (c SubscriptionConfig) term() string {
	if ptr.Value(c.PaymentDuration) == 0 {
		return "a term not known yet"
	}
	return plan.Count(*c.PaymentDuration, strings.ToLower(string(ptr.Value(c.PaymentDurationUnit))))
}

// afterConversion is what a conversion makes of the renewal. It can only switch it on, month by month, and for all its groups alike.
func (c SubscriptionConfig) afterConversion() *SubscriptionConfig {
	return &SubscriptionConfig{AutoRenew: c.AutoRenew}
}

// renewal is the part of the terms that can change after the purchase.
type renewal struct {
	AutoRenew             bool
	AutoRenewDuration     int
	AutoRenewDurationUnit DurationUnit
}

func (c SubscriptionConfig) renewal() renewal {
	if !ptr.Value(c.AutoRenew) {
		return renewal{}
	}
	return renewal{true, cmp.Or(ptr.Value(c.AutoRenewDuration), 1), cmp.Or(ptr.Value(c.AutoRenewDurationUnit), "Month")}
}

// reviewPaymentMix refuses payment types that cannot exist together.
func reviewPaymentMix(want Args, r *plan.Review) {
	clusterPrepaid := ptr.Value(want.PaymentType) == subscription
	for _, name := range plan.Keys(want.NodeGroups) {
		g, path := want.NodeGroups[name], groupPath(name, "paymentType")
		switch prepaid := want.prepaid(g); {
		case !r.Known(plan.At("paymentType"), path, groupPath(name, "nodeGroupType")):
		case clusterPrepaid && !prepaid && !g.NodeGroupType.elastic():
			r.Refuse(path, "a %s group cannot be PayAsYouGo in a Subscription cluster.\nRemove its paymentType, so that it follows the cluster.", g.NodeGroupType)
		case prepaid && !clusterPrepaid:
			r.Refuse(path, "a group cannot be Subscription in a PayAsYouGo cluster.\nSet the cluster's paymentType to Subscription too, or remove the group's.")
		case prepaid && cmp.Or(ptr.Value(g.SpotStrategy), noSpot) != noSpot:
			r.Refuse(groupPath(name, "spotStrategy"), "a Subscription group cannot use spot instances (%s).\nSet NoSpot, or make the group PayAsYouGo.", *g.SpotStrategy)
		case prepaid && g.PrivatePoolOptions != nil:
			r.Refuse(groupPath(name, "privatePoolOptions"), "a Subscription group cannot use private pools.\nMake the group PayAsYouGo.")
		}
	}
}

// demandTerms refuses a purchase for a group, or for the cluster if name is empty, whose length is not given.
func demandTerms(want Args, name string, r *plan.Review) {
	g, path := want.NodeGroups[name], plan.At("subscriptionConfig", "paymentDuration")
	if g.SubscriptionConfig != nil || name != "" && !r.Known(groupPath(name, "subscriptionConfig")) {
		path = groupPath(name, path...)
	}
	told := slices.ContainsFunc(r.Refusals, func(refusal plan.Refusal) bool { return slices.Equal(refusal.Path, path) })
	if want.terms(g).PaymentDuration == nil && !told {
		r.Refuse(path, "is unset, but this buys a Subscription.\nSet it to the length of the term, such as 12 (months).")
	}
}

func (p planner) conversions() {
	const oneWay = "a Subscription cannot go back to PayAsYouGo (Subscription -> PayAsYouGo).\n"
	clusterWas, clusterWill := *p.have.PaymentType == subscription, *p.want.PaymentType == subscription
	if clusterWas && !clusterWill {
		p.Refuse(plan.At("paymentType"), oneWay+"Set Subscription again, and switch autoRenew off to let it expire.")
	}

	var converting []groupTerms
	p.eachGroup(func(g groupPair) {
		if !g.stays() || !p.Known(plan.At("paymentType")) {
			return
		}
		was, will, path := p.have.prepaid(*g.have), p.want.prepaid(*g.want), groupPath(g.name, "paymentType")
		switch {
		case was == will || will && !clusterWill:
		case was && (clusterWill || g.want.NodeGroupType.elastic()):
			p.Refuse(path, oneWay+"Set Subscription again, and declare a new PayAsYouGo group beside it.")
		case was: // It follows the cluster, which has been refused.
		case g.have.NodeCount == 0 || g.want.NodeCount == 0:
			p.Refuse(path, "a group without nodes cannot convert (PayAsYouGo -> Subscription).\nGive it nodes in one update, and convert it in the next.")
		case *g.have.SpotStrategy != noSpot && *g.want.SpotStrategy == noSpot: // One that stays on spot has been refused already.
			p.Refuse(path, "a spot group cannot convert (PayAsYouGo -> Subscription).\nDeclare a new Subscription group beside it, and move the work there.")
		case g.want.AutoScalingPolicy != nil && p.Known(groupPath(g.name, "autoScalingPolicy")):
			p.Refuse(path, "a group with a scaling policy cannot convert (PayAsYouGo -> Subscription).\nRemove its autoScalingPolicy in the same update.")
		default:
			demandTerms(p.want, g.name, &p.Review)
			converting = append(converting, groupTerms{g.name, *p.want.terms(*g.want)})
		}
	})

	const marks = plan.Spends | plan.Irreversible
	if !clusterWas && clusterWill {
		demandTerms(p.want, "", &p.Review)
		action := convert{Groups: converting, WithCluster: true, Terms: *p.want.terms(NodeGroup{})}
		p.Add(step{Key: convertCluster, Text: describeConversion(converting), Marks: marks, Action: action})
		return
	}
	for _, g := range converting {
		one := []groupTerms{g}
		p.Add(step{Key: convertGroup + g.Name, Text: describeConversion(one), Marks: marks, Action: convert{Groups: one, Terms: g.Terms}})
	}
}

func describeConversion(groups []groupTerms) string {
	byTerm := map[string][]string{}
	for _, g := range groups {
		byTerm[g.Terms.term()] = append(byTerm[g.Terms.term()], g.Name)
	}
	return "convert " + strings.Join(ptr.Map(plan.Keys(byTerm), func(term string) string {
		return fmt.Sprintf("%s to Subscription for %s", strings.Join(byTerm[term], ", "), term)
	}), " and ")
}

func (p planner) renewal() {
	if *p.want.PaymentType != subscription {
		return
	}
	cluster := *p.want.terms(NodeGroup{})
	withCluster := *p.have.PaymentType != subscription
	current := p.have.terms(NodeGroup{}).renewal()
	if withCluster {
		current = cluster.afterConversion().renewal()
	}
	needed := current != cluster.renewal()
	action := setRenewal{Cluster: cluster.renewal()}
	p.eachGroup(func(g groupPair) {
		if !g.stays() || !p.want.prepaid(*g.want) {
			return
		}
		terms := *p.want.terms(*g.want)
		action.Groups = append(action.Groups, groupRenewal{g.name, terms.renewal(), g.want.SubscriptionConfig})
		current := p.have.terms(*g.have).renewal()
		if withCluster {
			current = cluster.afterConversion().renewal()
		} else if !p.have.prepaid(*g.have) {
			current = terms.afterConversion().renewal()
		}
		needed = needed || current != terms.renewal()
	})
	if needed {
		p.Add(step{Key: "set renewal", Text: "update the automatic renewal", Action: action})
	}
}
