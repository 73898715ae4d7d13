package emrcluster

import (
	"slices"
	"strings"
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
	for name, wanted := range want.NodeGroups {
		had, exists := have.NodeGroups[name]
		if !exists {
			continue
		}
		if had.AutoScalingPolicy != nil && wanted.AutoScalingPolicy != nil {
			wanted.NodeCount = had.NodeCount
		}
		if want.prepaid(had) == want.prepaid(wanted) {
			wanted.PaymentType = had.PaymentType
		}
		want.NodeGroups[name] = wanted
	}
}

func containsFold(list []string, name string) bool {
	return slices.ContainsFunc(list, func(element string) bool { return strings.EqualFold(element, name) })
}

func containsAll(list, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !containsFold(list, name) })
}
