package instance

import (
	"cmp"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Some values have no effect beside others. They are warned of, never sent, and no diff.

// isWindows goes by the IDs of Alibaba's own images. For any other, the cloud has the last word.
func (a Args) isWindows() bool { return strings.HasPrefix(a.ImageID, "win") }

func hasNoLevels(category string) bool { return category != "" && !strings.EqualFold(category, essd) }

// withoutInert unsets those values. have supplies what the program leaves to the cloud.
func (a Args) withoutInert(have Args) Args {
	if ptr.Value(cmp.Or(a.RenewalStatus, have.RenewalStatus)) != autoRenewal || ptr.Value(cmp.Or(a.InstanceChargeType, have.InstanceChargeType)) != prePaid {
		a.AutoRenewPeriod = nil
	}
	if ptr.Value(a.SpotStrategy) != spotWithPriceLimit {
		a.SpotPriceLimit = nil
	}
	if a.isWindows() {
		a.KeyName = nil
	}
	if d := ptr.Value(a.SystemDisk); hasNoLevels(ptr.Value(d.Category)) {
		d.PerformanceLevel, a.SystemDisk = nil, &d
	}
	for name, d := range a.DataDisks {
		if hasNoLevels(ptr.Value(d.Category)) && d.PerformanceLevel != nil {
			d.PerformanceLevel = nil
			a.DataDisks = plan.With(a.DataDisks, name, d)
		}
	}
	return a
}

func warnOfInert(a Args, r *plan.Review) {
	if a.AutoRenewPeriod != nil && ptr.Value(a.RenewalStatus) != autoRenewal && r.Known(plan.At("renewalStatus")) {
		r.Warn("autoRenewPeriod has no effect unless the instance is PrePaid and its renewalStatus is AutoRenewal")
	}
	if ptr.Value(a.SpotPriceLimit) > 0 && ptr.Value(a.SpotStrategy) != spotWithPriceLimit && r.Known(plan.At("spotStrategy")) {
		r.Warn("spotPriceLimit has no effect unless spotStrategy is SpotWithPriceLimit")
	}
	if a.isWindows() && a.KeyName != nil {
		r.Warn("keyName has no effect on Windows, which is logged in to with the password")
	}
	for _, d := range a.disks() {
		if d.Level != "" && hasNoLevels(d.Category) {
			r.Warn("%s has no effect, since only a %s disk has one", d.path("performanceLevel"), essd)
		}
	}
}
