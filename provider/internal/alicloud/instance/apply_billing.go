package instance

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// order is a purchase whose payment can fail if it is prepaid.
func (s session) order(action string, params alicloud.Params, from string, prepaid bool, look reconcile.Look) write {
	w := s.ecs.Order(action, params, from, look)
	if prepaid {
		w.Prepaid, w.Patience = true, alicloud.OrderLimit
	}
	return w
}

type changeType struct {
	From, To string
	Prepaid  bool
}

func (a changeType) Writes(s session) []write {
	action, params := "ModifyInstanceSpec", s.params(alicloud.Params{"InstanceType": a.To})
	if a.Prepaid {
		action, params["AutoPay"] = "ModifyPrepayInstanceSpec", true
	}
	return []write{s.order(action, params, a.From, a.Prepaid, s.shows(func(i liveInstance) bool { return i.InstanceType == a.To }))}
}

// setBandwidth holds the new values. Nil leaves one alone.
type setBandwidth struct {
	From              string
	Out               int
	In                *int
	ChargeType        *InternetChargeType
	Allocate, Prepaid bool
}

func (a setBandwidth) Writes(s session) []write {
	params := s.params(alicloud.Params{
		"InternetMaxBandwidthOut": a.Out, "InternetMaxBandwidthIn": a.In, "NetworkChargeType": a.ChargeType,
		"AllocatePublicIp": a.Allocate, "AutoPay": true,
	})
	look := s.shows(func(i liveInstance) bool { return i.state().bandwidth() != a.From })
	return []write{s.order("ModifyInstanceNetworkSpec", params, a.From, a.Prepaid, look)}
}

type convert struct {
	To     ChargeType
	Period *int
	Unit   *PeriodUnit
}

func (a convert) Writes(s session) []write {
	params := s.idList(alicloud.Params{"InstanceChargeType": a.To, "Period": a.Period, "PeriodUnit": a.Unit, "IncludeDataDisks": true, "AutoPay": true})
	shows := s.shows(func(i liveInstance) bool { return i.InstanceChargeType == a.To })
	return []write{s.order("ModifyInstanceChargeType", params, "", a.To == prePaid, func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		if a.To == prePaid && !attempt.Sent {
			allOwn, err := s.ownsAllDisks(ctx)
			if params["IncludeDataDisks"] = allOwn; err != nil {
				return reconcile.Progress{}, err
			}
		}
		return shows(ctx, attempt)
	})}
}

// ownsAllDisks matters because a conversion takes all data disks or none, and other people's must not be prepaid.
func (s session) ownsAllDisks(ctx context.Context) (bool, error) {
	disks, err := s.attachedDisks(ctx)
	own := slices.Collect(maps.Values(s.State().DataDiskIDs))
	foreign := slices.IndexFunc(disks, func(d liveDisk) bool { return !d.isSystem() && !slices.Contains(own, d.DiskID) })
	if foreign >= 0 && len(own) > 0 {
		s.Warn(fmt.Sprintf("the data disks stay pay-as-you-go, because converting them would include %s, which is not in dataDisks", disks[foreign].DiskID))
	}
	return foreign < 0, err
}

type setRenewal struct {
	Status RenewalStatus
	Months int
}

func (a setRenewal) Writes(s session) []write {
	params := s.params(alicloud.Params{"RenewalStatus": a.Status, "Duration": ptr.NonZero(a.Months)})
	if a.Months > 0 {
		params["PeriodUnit"] = month
	}
	return []write{s.ecs.Set("ModifyInstanceAutoRenewAttribute", params)}
}
