package instance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// isPrepaid looks afresh, because an earlier step may have converted the instance.
func (s session) isPrepaid(ctx context.Context) (bool, error) {
	i, err := s.instance(ctx)
	return i.InstanceChargeType == prePaid, err
}

type changeType struct{ From, To string }

func (a changeType) apply(ctx context.Context, s session) error {
	prepaid, err := s.isPrepaid(ctx)
	if err != nil {
		return err
	}
	action, params := "ModifyInstanceSpec", s.params(alicloud.Params{"InstanceType": a.To})
	if prepaid {
		action, params["AutoPay"] = "ModifyPrepayInstanceSpec", true
	}
	if err := s.buy(ctx, a.From, action, params, nil); err != nil {
		return err
	}
	return s.delivered(ctx, "the new type", prepaid, s.shows(func(i liveInstance) bool { return i.InstanceType == a.To }))
}

// setBandwidth holds the new values. Nil leaves one alone.
type setBandwidth struct {
	From       string
	Out        int
	In         *int
	ChargeType *InternetChargeType
	Allocate   bool
}

func (a setBandwidth) apply(ctx context.Context, s session) error {
	prepaid, err := s.isPrepaid(ctx)
	if err != nil {
		return err
	}
	params := alicloud.Params{
		"InternetMaxBandwidthOut": a.Out, "InternetMaxBandwidthIn": a.In, "NetworkChargeType": a.ChargeType,
		"AllocatePublicIp": a.Allocate, "AutoPay": true,
	}
	if err := s.buy(ctx, a.From, "ModifyInstanceNetworkSpec", s.params(params), nil); err != nil {
		return err
	}
	return s.delivered(ctx, "the new bandwidth", prepaid, s.shows(func(i liveInstance) bool { return i.state().bandwidth() != a.From }))
}

// reimage swaps the system disk. The login settings go along, or they would be lost with the old one.
type reimage struct {
	From, To          string
	Size              int
	Password, KeyName *string
}

func (a reimage) apply(ctx context.Context, s session) error {
	params := alicloud.Params{"ImageId": a.To, "SystemDisk.Size": ptr.NonZero(a.Size), "Password": a.Password, "KeyPairName": a.KeyName}
	var reply struct{ DiskID string }
	err := s.buy(ctx, a.From, "ReplaceSystemDisk", s.params(params), &reply)
	if err == nil || errors.Is(err, transport.ErrUnclear) {
		s.doubtPassword(a.Password)
	}
	if err != nil {
		return err
	}
	s.Record(func(state *State) { state.SystemDiskID = &reply.DiskID })
	if err := s.delivered(ctx, "the new image", false, s.shows(func(i liveInstance) bool { return i.ImageID == a.To })); err != nil {
		return err
	}
	if err := s.delivered(ctx, "the new system disk", false, s.diskShows(reply.DiskID, func(d liveDisk) bool { return d.Status == inUse })); err != nil {
		return err
	}
	// The call above is not known to bind the key pair in every case.
	return setKeyPair{ptr.Value(a.KeyName)}.apply(ctx, s)
}

type convert struct {
	To     ChargeType
	Period *int
	Unit   *PeriodUnit
}

func (a convert) apply(ctx context.Context, s session) error {
	// The call takes all data disks or none, and other people's must not be prepaid.
	disks, err := s.attachedDisks(ctx)
	if err != nil {
		return err
	}
	own := slices.Collect(maps.Values(s.State().DataDiskIDs))
	foreign := slices.IndexFunc(disks, func(d liveDisk) bool { return !d.isSystem() && !slices.Contains(own, d.DiskID) })
	withDisks := foreign < 0 || a.To == postPaid
	if !withDisks && len(own) > 0 {
		lifecycle.Warn(ctx, fmt.Sprintf("the data disks stay pay-as-you-go, because converting them would include %s, which is not in dataDisks", disks[foreign].DiskID))
	}

	params := alicloud.Params{"InstanceChargeType": a.To, "Period": a.Period, "PeriodUnit": a.Unit, "IncludeDataDisks": withDisks, "AutoPay": true}
	if err := s.buy(ctx, "", "ModifyInstanceChargeType", s.idList(params), nil); err != nil {
		return err
	}
	return s.delivered(ctx, "the conversion", a.To == prePaid, s.shows(func(i liveInstance) bool { return i.InstanceChargeType == a.To }))
}

type setRenewal struct {
	Status RenewalStatus
	Months int
}

func (a setRenewal) apply(ctx context.Context, s session) error {
	params := s.params(alicloud.Params{"RenewalStatus": a.Status})
	if a.Months > 0 {
		params["Duration"], params["PeriodUnit"] = a.Months, month
	}
	return s.ecs.Call(ctx, "ModifyInstanceAutoRenewAttribute", params, nil)
}
