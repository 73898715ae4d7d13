package emrcluster

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const (
	convertClusterKind plan.Kind = "convert-cluster"
	convertGroupKind   plan.Kind = "convert-group"
)

// longestRenewal is the most months that UpdateClusterAutoRenew takes.
const longestRenewal = 36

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
	AutoRenew bool
	Months    int
}

func (c SubscriptionConfig) renewal() renewal {
	if !ptr.Value(c.AutoRenew) {
		return renewal{}
	}
	return renewal{true, cmp.Or(ptr.Value(c.inMonths().AutoRenewDuration), 1)}
}

// inMonths returns the terms as a purchase takes them, which knows no years.
func (c SubscriptionConfig) inMonths() *SubscriptionConfig {
	if ptr.Value(c.PaymentDurationUnit) == year {
		c.PaymentDuration, c.PaymentDurationUnit = ptr.NonZero(12*ptr.Value(c.PaymentDuration)), new(month)
	}
	if ptr.Value(c.AutoRenewDurationUnit) == year {
		c.AutoRenewDuration, c.AutoRenewDurationUnit = new(12*cmp.Or(ptr.Value(c.AutoRenewDuration), 1)), new(month)
	}
	return &c
}

// reviewPaymentMix refuses payment types that cannot exist together.
func (p planner) reviewPaymentMix() {
	clusterPrepaid := ptr.Value(p.Want.PaymentType) == subscription
	for _, name := range plan.Keys(p.Want.NodeGroups) {
		g, path := p.Want.NodeGroups[name], groupPath(name, "paymentType")
		switch prepaid := p.Want.prepaid(g); {
		case !p.Known(plan.At("paymentType"), path, groupPath(name, "nodeGroupType")):
		case clusterPrepaid && !prepaid && !g.NodeGroupType.elastic():
			p.Refuse(path, "a %s group cannot be PayAsYouGo in a Subscription cluster.\nRemove its paymentType, so that it follows the cluster.", g.NodeGroupType)
		case prepaid && !clusterPrepaid:
			p.Refuse(path, "a group cannot be Subscription in a PayAsYouGo cluster.\nSet the cluster's paymentType to Subscription too, or remove the group's.")
		case prepaid && cmp.Or(ptr.Value(g.SpotStrategy), noSpot) != noSpot:
			p.Refuse(groupPath(name, "spotStrategy"), "a Subscription group cannot use spot instances (%s).\nSet NoSpot, or make the group PayAsYouGo.", *g.SpotStrategy)
		case prepaid && g.PrivatePoolOptions != nil:
			p.Refuse(groupPath(name, "privatePoolOptions"), "a Subscription group cannot use private pools.\nMake the group PayAsYouGo.")
		}
	}
}

// requireTerms refuses a purchase for a group, or for the cluster if name is empty, whose length is not given or not on offer.
func (p planner) requireTerms(name string) {
	g, path := p.Want.NodeGroups[name], plan.At("subscriptionConfig", "paymentDuration")
	if g.SubscriptionConfig != nil || name != "" && !p.Known(groupPath(name, "subscriptionConfig")) {
		path = groupPath(name, path...)
	}
	terms := p.Want.terms(g)
	if terms.PaymentDuration == nil {
		p.Refuse(path, "is unset, but this buys a Subscription.\nSet it to the length of the term, such as 12 (months).")
	}
	validateLength(path, terms.PaymentDuration, terms.PaymentDurationUnit, &p.Review)
}

// nodeItem is some nodes of a group, as the program would have them bought.
func (p planner) nodeItem(g groupPair, count int) plan.LineItem {
	item := plan.LineItem{For: g.Key, Count: count, Terms: plan.PayAsYouGo}
	if g.Want.AckConfig != nil {
		item.Type = "ACK pod"
	} else if p.Known(groupPath(g.Key, "instanceTypes")) {
		item.Type = strings.ToLower(strings.Join(distinct(g.Want.InstanceTypes), " or "))
	}
	switch {
	case !p.Known(plan.At("paymentType"), groupPath(g.Key, "paymentType"), groupPath(g.Key, "spotStrategy")):
		item.Terms = plan.UnknownTerms
	case p.Want.prepaid(*g.Want):
		item.Terms = p.Want.terms(*g.Want).term()
	case ptr.Value(g.Want.SpotStrategy) != noSpot:
		item.Terms = plan.Spot
	}
	return item
}

// diskItems are the disks that come with some nodes.
func (p planner) diskItems(g groupPair, nodes plan.LineItem) (items []plan.LineItem) {
	add := func(label, category string, size int, each *int, path plan.Path) {
		item := plan.LineItem{For: label + " of " + g.Key, Count: plan.NotKnown, Type: category, GiB: p.KnownNumber(size, path.At("size")), Terms: nodes.Terms}
		if nodes.Count != plan.NotKnown && p.Known(path.At("count")) {
			item.Count = nodes.Count * max(1, ptr.Value(each))
		}
		if item.Terms == plan.Spot {
			item.Terms = plan.PayAsYouGo
		}
		items = append(items, item)
	}
	if d := g.Want.SystemDisk; d != nil {
		add("system disks", d.Category, d.Size, d.Count, groupPath(g.Key, "systemDisk"))
	}
	for i, d := range g.Want.DataDisks {
		add("data disks", d.Category, d.Size, d.Count, groupPath(g.Key, "dataDisks", i))
	}
	return items
}

func (p planner) conversions() {
	const oneWay = "a Subscription cannot go back to PayAsYouGo (Subscription -> PayAsYouGo).\n"
	clusterWas, clusterWill := *p.Have.PaymentType == subscription, *p.Want.PaymentType == subscription
	if clusterWas && !clusterWill {
		p.Refuse(plan.At("paymentType"), oneWay+"Set Subscription again, and switch autoRenew off to let it expire.")
	}

	var converting []groupPair
	p.eachGroup(func(g groupPair) {
		if !g.Stays() || !p.Known(plan.At("paymentType")) {
			return
		}
		was, will, path := p.Have.prepaid(*g.Have), p.Want.prepaid(*g.Want), groupPath(g.Key, "paymentType")
		switch {
		case was == will || will && !clusterWill:
		case was && (clusterWill || g.Want.NodeGroupType.elastic()):
			p.Refuse(path, oneWay+"Set Subscription again, and declare a new PayAsYouGo group beside it.")
		case was: // It follows the cluster, which has been refused.
		case g.Have.NodeCount == 0 || g.Want.NodeCount == 0:
			p.Refuse(path, "a group without nodes cannot convert (PayAsYouGo -> Subscription).\nGive it nodes in one update, and convert it in the next.")
		case *g.Have.SpotStrategy != noSpot && *g.Want.SpotStrategy == noSpot: // One that stays on spot has been refused already.
			p.Refuse(path, "a spot group cannot convert (PayAsYouGo -> Subscription).\nDeclare a new Subscription group beside it, and move the work there.")
		case g.Want.AutoScalingPolicy != nil && p.Known(groupPath(g.Key, "autoScalingPolicy")):
			p.Refuse(path, "a group with a scaling policy cannot convert (PayAsYouGo -> Subscription).\nRemove its autoScalingPolicy in the same update.")
		default:
			p.requireTerms(g.Key)
			converting = append(converting, g)
		}
	})

	if !clusterWas && clusterWill {
		p.requireTerms("")
		p.convert(convertClusterKind.ID(), convert{WithCluster: true, Terms: *p.Want.terms(NodeGroup{})}, converting...)
		return
	}
	for _, g := range converting {
		p.convert(convertGroupKind.Of(g.Key), convert{Terms: *p.Want.terms(*g.Want)}, g)
	}
}

func (p planner) convert(id plan.StepID, order convert, groups ...groupPair) {
	s, byTerm := step{ID: id, Changes: p.Changes("paymentType"), Risks: plan.Spends | plan.Irreversible}, map[string][]string{}
	for _, g := range groups {
		terms := *p.Want.terms(*g.Want)
		order.Groups, byTerm[terms.term()] = append(order.Groups, groupTerms{g.Key, terms}), append(byTerm[terms.term()], g.Key)
		s.Changes = append(s.Changes, plan.Overwrite(groupPath(g.Key, "paymentType")...)...)
		nodes := p.nodeItem(g, min(g.Have.NodeCount, g.Want.NodeCount))
		s.Buys = append(append(s.Buys, nodes), p.diskItems(g, nodes)...)
	}
	s.Action, s.Text = order, "convert "+strings.Join(ptr.Map(plan.Keys(byTerm), func(term string) string {
		return fmt.Sprintf("%s to Subscription for %s", strings.Join(byTerm[term], ", "), term)
	}), " and ")
	p.Add(s)
}

func (p planner) renewal() {
	if *p.Want.PaymentType != subscription {
		return
	}
	cluster := *p.Want.terms(NodeGroup{})
	withCluster := *p.Have.PaymentType != subscription
	current, changes := p.Have.terms(NodeGroup{}).renewal(), p.Changes("subscriptionConfig")
	if withCluster {
		current, changes = cluster.afterConversion().renewal(), plan.Overwrite("subscriptionConfig")
	}
	needed := current != cluster.renewal()
	set := setRenewal{Cluster: cluster.renewal()}
	p.eachGroup(func(g groupPair) {
		if !g.Stays() || !p.Want.prepaid(*g.Want) {
			return
		}
		terms := *p.Want.terms(*g.Want)
		set.Groups = append(set.Groups, groupRenewal{g.Key, terms.renewal(), g.Want.SubscriptionConfig})
		current := p.Have.terms(*g.Have).renewal()
		if withCluster {
			current = cluster.afterConversion().renewal()
		} else if !p.Have.prepaid(*g.Have) {
			current = terms.afterConversion().renewal()
		}
		if current != terms.renewal() {
			needed, changes = true, append(changes, plan.Overwrite(groupPath(g.Key, "subscriptionConfig")...)...)
		}
	})
	if needed {
		if months := set.Cluster.Months; months > longestRenewal && p.Known(plan.At("subscriptionConfig")) {
			p.Refuse(plan.At("subscriptionConfig", "autoRenewDuration"), "only a launch can set a renewal of %d months, and every later change of a "+
				"renewal sets the cluster's too.\nSet at most %d months.", months, longestRenewal)
		}
		p.Add(step{ID: plan.ID("set-renewal"), Text: "update the automatic renewal", Changes: changes, Action: set})
	}
}
