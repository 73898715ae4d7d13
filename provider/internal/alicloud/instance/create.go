package instance

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

func (p planner) launch() {
	terms := p.terms()
	s := step{Text: "launch the instance", Risks: plan.Spends | plan.Irreversible.If(p.Want.prepaid()), Action: launch{}}
	s.Buys = []plan.LineItem{{For: "the instance", Count: 1, Type: strings.ToLower(p.Want.InstanceType), Terms: terms}}
	if terms == plan.Spot {
		terms = plan.PayAsYouGo
	}
	for _, d := range p.Want.disks() {
		d.reviewLevel(&p.Review)
		s.Buys = append(s.Buys, p.diskItem(d, terms))
	}
	if p.Want.prepaid() {
		p.requirePeriod()
	}
	p.Launch(s, State{Args: p.Want.launched()})
}

// launched leaves renewal, deletion protection and stopping to the steps that follow the launch.
// An instance that failed to start could not be replaced if it were protected.
func (a Args) launched() Args {
	a.RenewalStatus, a.AutoRenewPeriod, a.DeletionProtection, a.DesiredStatus = nil, nil, nil, new(running)
	a.Tags = tags.AtLaunch(a.Tags)
	return a
}

type launch struct{}

func (launch) Writes(s session) []write {
	a := s.State().Args
	params := alicloud.Params{
		"ClientToken": s.Tag.Token, "Amount": 1, "ImageId": a.ImageID, "InstanceType": strings.ToLower(a.InstanceType),
		"IoOptimized": a.IoOptimized, "ZoneId": a.AvailabilityZone, "ResourceGroupId": a.ResourceGroupID,
		"InstanceName": a.InstanceName, "Description": a.Description, "Tag": tags.WithCreationTag(a.Tags, s.Tag),

		"HostName": a.HostName, "Password": a.Password, "KeyPairName": a.KeyName, "RamRoleName": a.RoleName,
		"UserData": encodeUserData(a.UserData),

		"VSwitchId": a.VswitchID, "SecurityGroupIds": a.SecurityGroups, "PrivateIpAddress": a.PrivateIP,
		"InternetChargeType":      a.InternetChargeType,
		"InternetMaxBandwidthOut": a.InternetMaxBandwidthOut, "InternetMaxBandwidthIn": a.InternetMaxBandwidthIn,

		"SystemDisk": a.systemDisk().launchParams(),
		"DataDisk": ptr.Map(plan.Keys(a.DataDisks), func(name string) alicloud.Params {
			params := a.dataDisk(name).launchParams()
			params["DiskName"], params["DeleteWithInstance"] = name, a.DataDisks[name].DeleteWithInstance
			return params
		}),

		"InstanceChargeType": a.InstanceChargeType,
	}
	if a.prepaid() {
		params["Period"], params["PeriodUnit"], params["AutoPay"] = a.Period, a.PeriodUnit, true
	} else {
		params["SpotStrategy"], params["SpotPriceLimit"] = a.SpotStrategy, ptr.NonZero(ptr.Value(a.SpotPriceLimit))
	}
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		var reply struct {
			InstanceIDSets struct{ InstanceIDSet []string }
		}
		if err := s.ecs.Call(ctx, "RunInstances", params, &reply); err != nil {
			return err
		}
		ids := reply.InstanceIDSets.InstanceIDSet
		if len(ids) != 1 {
			return fmt.Errorf("RunInstances: the reply holds %d instance IDs instead of one (%w)", len(ids), transport.ErrUnclear)
		}
		s.ID = ids[0]
		return nil
	}}}
}

func (d disk) launchParams() alicloud.Params {
	return alicloud.Params{"Category": d.categoryToBuy(), "Size": ptr.NonZero(d.Size), "PerformanceLevel": ptr.NonZero(d.Level)}
}

func (resource) FindTagged(ctx context.Context, s session, _ time.Time) ([]reconcile.Tagged, error) {
	found, err := s.listInstances(ctx, alicloud.Params{"Tag": []alicloud.Params{{"Key": s.Tag.Key}}})
	return ptr.Map(found, func(i liveInstance) reconcile.Tagged {
		_, tag := i.tags()
		return reconcile.Tagged{ID: i.InstanceID, ImportID: *s.State().Region + "/" + i.InstanceID, Token: tag.Value}
	}), err
}

func (resource) Untag(key string) action { return tags.Removal[session](key) }
