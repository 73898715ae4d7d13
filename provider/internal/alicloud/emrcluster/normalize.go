package emrcluster

import (
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (resource) Normalize(have State, want *Args) {
	// Naming a component that EMR has installed by itself needs no new cluster.
	if containsAll(want.Applications, have.Applications) && containsAll(have.InstalledApplications, want.Applications) {
		want.Applications = have.Applications
	}
	// An unset subscriptionConfig keeps the renewal, but names no term for the next purchase.
	if want.SubscriptionConfig == nil && have.SubscriptionConfig != nil {
		kept := *have.SubscriptionConfig
		kept.PaymentDuration = nil
		want.SubscriptionConfig = &kept
	}
	// EMR returns the renewal in the months in which it was sent.
	if terms := want.SubscriptionConfig; terms != nil && terms.renewal().AutoRenew && *want.PaymentType == subscription {
		months := terms.inMonths()
		terms.AutoRenewDuration, terms.AutoRenewDurationUnit = months.AutoRenewDuration, months.AutoRenewDurationUnit
	}
	want.SubscriptionConfig.spellRenewalAs(have.SubscriptionConfig)
	if had, wanted := have.LogCollectStrategy, want.LogCollectStrategy; had != nil && wanted != nil {
		if sameNames(had.Open, wanted.Open) && sameNames(had.Close, wanted.Close) {
			want.LogCollectStrategy = had
		}
	}
	for name, wanted := range want.NodeGroups {
		wanted.InstanceTypes, wanted.AutoScalingPolicy = distinct(wanted.InstanceTypes), wanted.AutoScalingPolicy.effective()
		if had, exists := have.NodeGroups[name]; exists {
			wanted.normalize(had, *want)
		}
		want.NodeGroups[name] = wanted
	}
}

func (g *NodeGroup) normalize(had NodeGroup, cluster Args) {
	if had.AutoScalingPolicy != nil && g.AutoScalingPolicy != nil {
		g.NodeCount = had.NodeCount
	}
	if cluster.prepaid(had) == cluster.prepaid(*g) {
		g.PaymentType = had.PaymentType
	}
	g.SubscriptionConfig.spellRenewalAs(had.SubscriptionConfig)
	// Bids and cost settings mean nothing without their strategy.
	if !had.bids() && !g.bids() {
		g.SpotBidPrices = had.SpotBidPrices
	}
	if !had.optimizesCost() && !g.optimizesCost() {
		g.CostOptimizedConfig = had.CostOptimizedConfig
	}
}

func (g NodeGroup) bids() bool          { return ptr.Value(g.SpotStrategy) == spotWithPriceLimit }
func (g NodeGroup) optimizesCost() bool { return ptr.Value(g.NodeResizeStrategy) == costOptimized }

// spellRenewalAs makes a year equal to 12 months. A length that names no unit takes the live one, so it is left alone.
func (c *SubscriptionConfig) spellRenewalAs(had *SubscriptionConfig) {
	if c != nil && had != nil && c.AutoRenewDurationUnit != nil && c.renewal().AutoRenew && c.renewal() == had.renewal() {
		c.AutoRenewDuration, c.AutoRenewDurationUnit = had.AutoRenewDuration, had.AutoRenewDurationUnit
	}
}

// effective returns a copy of a policy in which each rule has only the trigger that it uses.
func (p *AutoScalingPolicy) effective() *AutoScalingPolicy {
	if p == nil {
		return nil
	}
	return &AutoScalingPolicy{p.Constraints, ptr.Map(p.ScalingRules, func(rule ScalingRule) ScalingRule {
		switch rule.TriggerType {
		case timeTrigger:
			rule.MetricsTrigger = nil
		case metricsTrigger:
			rule.TimeTrigger = nil
		}
		return rule
	})}
}

func containsAll(list, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !plan.ContainsFold(list, name) })
}

// distinct drops repeats and empty names.
func distinct(names []string) (kept []string) {
	for _, name := range names {
		if name != "" && !plan.ContainsFold(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// sameNames ignores order, letter case, repeats and empty names.
func sameNames(a, b []string) bool { return containsAll(a, distinct(b)) && containsAll(b, distinct(a)) }
