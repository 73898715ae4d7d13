package lookup

import (
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Validate implements the adapter's check of arguments.
func (p Purchase) Validate(r *plan.Review) {
	if *p.InstanceChargeType == "PrePaid" && *p.SpotStrategy != "NoSpot" {
		r.Refuse(plan.At("spotStrategy"), "a PrePaid instance cannot be a spot instance")
	}
}

func (p Purchase) terms() alicloud.Purchase {
	return alicloud.Purchase{Prepaid: *p.InstanceChargeType == "PrePaid", SpotStrategy: string(*p.SpotStrategy)}
}
