package instance

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// cloud implements lifecycle.Cloud.
type cloud struct{ regional.Cloud[Args] }

type target = lifecycle.Target[State]

func (c cloud) open(t target) session { return session{t, c.API(alicloud.ECS, t.State().Args)} }

func (c cloud) Marked(ctx context.Context, args Args, mark lifecycle.Mark) ([]lifecycle.Marked, error) {
	found, err := listInstances(ctx, c.API(alicloud.ECS, args), alicloud.Params{"Tag": []alicloud.Params{{"Key": mark.Key}}})
	return ptr.Map(found, func(i liveInstance) lifecycle.Marked {
		_, tag := i.tags()
		return lifecycle.Marked{ID: i.InstanceID, ImportID: *args.Region + "/" + i.InstanceID, Token: tag.Value}
	}), err
}

// Launch leaves renewal, deletion protection and stopping to the steps that follow.
// An instance that failed to start could not be replaced if it were protected.
func (c cloud) Launch(ctx context.Context, t target, mark lifecycle.Mark) (string, error) {
	a := t.State().Args
	params := alicloud.Params{
		"ClientToken": mark.Token, "Amount": 1, "ImageId": a.ImageID, "InstanceType": strings.ToLower(a.InstanceType),
		"IoOptimized": a.IoOptimized, "ZoneId": a.AvailabilityZone, "ResourceGroupId": a.ResourceGroupID,
		"InstanceName": a.InstanceName, "Description": a.Description, "Tag": tags.AtLaunch(a.Tags, mark),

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
	t.Record(func(state *State) { state.DeletionProtection = nil })

	var reply struct {
		InstanceIDSets struct{ InstanceIDSet []string }
	}
	if err := c.open(t).ecs.Call(ctx, "RunInstances", params, &reply); err != nil {
		return "", err
	}
	ids := reply.InstanceIDSets.InstanceIDSet
	if len(ids) != 1 {
		return "", fmt.Errorf("RunInstances: the reply holds %d instance IDs instead of one (%w)", len(ids), transport.ErrUnclear)
	}
	return ids[0], nil
}

func (d disk) launchParams() alicloud.Params {
	return alicloud.Params{"Category": d.categoryToBuy(), "Size": ptr.NonZero(d.Size), "PerformanceLevel": ptr.NonZero(d.Level)}
}

func encodeUserData(text *string) *string {
	if text == nil {
		return nil
	}
	return new(base64.StdEncoding.EncodeToString([]byte(*text)))
}

func (c cloud) Unmark(ctx context.Context, t target, key string) error {
	return editTags{tags.Removal(key)}.apply(ctx, c.open(t))
}

func (c cloud) Settle(ctx context.Context, t target) error {
	s, began := c.open(t), time.Now()
	err := wait.Until(ctx, "instance "+t.ID, func(ctx context.Context) (string, error) {
		i, err := s.instance(ctx)
		if err == nil {
			t.Record(func(state *State) { state.Status = new(string(i.Status)) })
			return i.activity(), nil
		}
		// A prepaid instance that has never been seen may only be waiting for its payment. Replacing it would order another.
		if state := t.State(); !errors.Is(err, lifecycle.ErrGone) || state.Status != nil || !state.prepaid() {
			return "", err
		}
		if time.Since(began) < alicloud.ShowLimit {
			return "not visible yet", nil
		}
		return "", fmt.Errorf("the instance %s has not appeared, so its order may be unpaid, and no second one will be placed. Pay it "+
			"in the console and run `pulumi up` again; or cancel it there, and run `pulumi refresh`", t.ID)
	})
	if err != nil {
		return err
	}
	return s.awaitOrderedDisks(ctx)
}

// Apply does not leave the instance stopped over a change that the cloud has turned down. After Ctrl-C, a timeout or
// a call with an unclear outcome, the debt stays for the next run.
func (c cloud) Apply(ctx context.Context, t target, a action) error {
	s := c.open(t)
	err := a.apply(ctx, s)
	_, starting := a.(start)
	state := t.State()
	if err == nil || ctx.Err() != nil || errors.Is(err, transport.ErrUnclear) || starting || !state.Owes(startAgain) || state.Owes(finishStop) {
		return err
	}
	return errors.Join(err, start{}.apply(ctx, s))
}
