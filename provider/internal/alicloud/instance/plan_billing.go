package instance

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// longestConversion is in months. Only a new instance can be bought for longer.
const longestConversion = 12

// reviewBilling judges what the program says, and not the renewal that a PrePaid instance merely has.
func (p planner) reviewBilling() {
	declared := p.want
	if !p.Declares("autoRenewPeriod") {
		declared.AutoRenewPeriod = nil
	}
	if !p.Declares("renewalStatus") && !declared.prepaid() {
		declared.RenewalStatus = nil
	}
	reviewBilling(declared, &p.Review)
}

func (p planner) convertTo(chargeType ChargeType) {
	if !p.Differs("instanceChargeType") || ptr.Value(p.want.InstanceChargeType) != chargeType {
		return
	}
	s := step{
		Key: "convert to " + string(chargeType), Text: "convert to PostPaid, with a refund out of the monthly quota",
		Marks: plan.Irreversible, Action: convert{To: chargeType},
	}
	if chargeType == prePaid {
		requirePeriod(p.want, &p.Review)
		period := ptr.Value(p.want.Period)
		if period > longestConversion {
			p.Refuse(plan.At("period"), "a conversion buys at most %d months, not %d. Let renewal buy the rest", longestConversion, period)
		}
		s.Text, s.Marks, s.Action = "convert to PrePaid", plan.Spends|plan.Irreversible, convert{chargeType, p.want.Period, p.want.PeriodUnit}
		if p.Known(plan.At("period"), plan.At("periodUnit")) {
			s.Text += " for " + plan.Count(period, strings.ToLower(string(*p.want.PeriodUnit)))
		}
	}
	p.Add(s)
	p.Affects("expireTime")
	p.affectsRenewal()
}

func (p planner) renewal() {
	if len(p.changed("renewalStatus", "autoRenewPeriod")) == 0 || !p.want.prepaid() || p.want.RenewalStatus == nil {
		return
	}
	set := setRenewal{Status: *p.want.RenewalStatus}
	text := fmt.Sprintf("set the renewal to %s", set.Status)
	if set.Status == autoRenewal {
		set.Months = max(1, ptr.Value(p.want.AutoRenewPeriod))
		text = "renew automatically, for " + plan.Count(set.Months, "month") + " at a time"
	}
	p.Add(step{Key: "set renewal", Text: text, Action: set})
	p.affectsRenewal()
}

func (p planner) affectsRenewal() {
	for _, input := range []string{"renewalStatus", "autoRenewPeriod"} {
		if !p.Declares(input) {
			p.Affects(input)
		}
	}
}
