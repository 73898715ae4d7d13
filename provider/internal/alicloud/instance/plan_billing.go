package instance

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const convertKind plan.Kind = "convert"

func (a Args) prepaid() bool { return ptr.Value(a.InstanceChargeType) == prePaid }

func (a Args) isSpot() bool { return !meets(noSpot, a.SpotStrategy) }

// staysPrepaid reports whether the instance is prepaid between the two conversions, where all other steps run.
func (p planner) staysPrepaid() bool { return p.Have.prepaid() && p.Want.prepaid() }

// terms are those of a launch or a conversion.
func (p planner) terms() string {
	switch {
	case !p.Known(plan.At("instanceChargeType"), plan.At("spotStrategy")), p.Want.prepaid() && !p.Known(plan.At("period"), plan.At("periodUnit")):
		return plan.UnknownTerms
	case p.Want.prepaid():
		return plan.Count(ptr.Value(p.Want.Period), strings.ToLower(string(*p.Want.PeriodUnit)))
	case *p.Want.SpotStrategy != noSpot:
		return plan.Spot
	}
	return plan.PayAsYouGo
}

// addedTerms are those of what any other step buys.
func (p planner) addedTerms() string {
	if p.staysPrepaid() {
		return plan.RestOfTerm
	}
	return plan.PayAsYouGo
}

// reviewBilling holds the rules that depend on the charge type, which an existing instance may leave unset.
func (p planner) reviewBilling() {
	if !p.Known(plan.At("instanceChargeType")) {
		return
	}
	prepaid := p.Want.prepaid()
	if prepaid && ptr.Value(p.Want.DeletionProtection) {
		p.Refuse(plan.At("deletionProtection"), "is for PostPaid instances. A PrePaid one cannot be deleted anyway, unless forceDelete is set")
	}
	protects := ptr.Value(p.Want.DeletionProtection) && !ptr.Value(p.Have.DeletionProtection)
	if !prepaid && protects && ptr.Value(p.Want.SpotStrategy) != noSpot && p.Known(plan.At("spotStrategy")) {
		p.Refuse(plan.At("deletionProtection"), "a spot instance (%s) cannot have it", ptr.Value(p.Want.SpotStrategy))
	}
	if prepaid && *p.Declared.SpotStrategy != noSpot {
		p.Refuse(plan.At("spotStrategy"), "a PrePaid instance cannot be a spot instance (%s)", *p.Declared.SpotStrategy)
	}
	if p.Live() && p.Differs("spotDuration") {
		p.Refuse(plan.At("spotDuration"), "the instance was launched with %d, and only a new one can have another", ptr.Value(p.Have.SpotDuration))
	}
	// The renewal that an instance merely has is not judged, since it goes with a conversion.
	if !prepaid && p.Declared.RenewalStatus != nil && p.Want.RenewalStatus != nil {
		p.Refuse(plan.At("renewalStatus"), "a PostPaid instance is not renewed. Remove it, or set instanceChargeType to PrePaid")
	}
}

func (p planner) requirePeriod() {
	if p.Want.Period == nil {
		p.Refuse(plan.At("period"), "is needed to buy a PrePaid instance. Set it to the length of the term")
	}
}

func (p planner) convertTo(chargeType ChargeType) {
	changes := p.Changes("instanceChargeType")
	if len(changes) == 0 || ptr.Value(p.Want.InstanceChargeType) != chargeType {
		return
	}
	s := step{ // A month of PostPaid costs more than a prepaid one.
		ID: convertKind.Of(string(chargeType)), Text: "convert to PostPaid, with a refund out of the monthly quota",
		Changes: changes, Risks: plan.Spends | plan.Irreversible, Action: convert{To: chargeType},
	}
	if chargeType == prePaid {
		p.requirePeriod()
		s.Text, s.Action = "convert to PrePaid", convert{chargeType, p.Want.Period, p.Want.PeriodUnit}
		s.Buys = []plan.LineItem{{For: "the instance", Count: 1, Type: strings.ToLower(p.Want.InstanceType), Terms: p.terms()}}
		for _, d := range p.Want.disks() {
			s.Buys = append(s.Buys, p.diskItem(d, p.terms()))
		}
		if p.terms() != plan.UnknownTerms {
			s.Text += " for " + p.terms()
		}
	}
	p.Add(s)
	p.Affects("expireTime")
	p.affectsRenewal()
}

func (p planner) renewal() {
	_, changes := p.Changed(nil, "renewalStatus", "autoRenewPeriod")
	if len(changes) == 0 || !p.Want.prepaid() || p.Want.RenewalStatus == nil {
		return
	}
	set := setRenewal{Status: *p.Want.RenewalStatus}
	text := fmt.Sprintf("set the renewal to %s", set.Status)
	if set.Status == autoRenewal {
		set.Months = max(1, ptr.Value(p.Want.AutoRenewPeriod))
		text = "renew automatically, for " + plan.Count(set.Months, "month") + " at a time"
	}
	p.Add(step{ID: plan.ID("set-renewal"), Text: text, Changes: changes, Action: set})
	p.affectsRenewal()
}

func (p planner) affectsRenewal() {
	if p.Declared.RenewalStatus == nil {
		p.Affects("renewalStatus")
	}
	if p.Declared.withoutInert(p.Have.Args).AutoRenewPeriod == nil {
		p.Affects("autoRenewPeriod")
	}
}
