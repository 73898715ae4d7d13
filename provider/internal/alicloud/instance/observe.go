package instance

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type observation = reconcile.Observation[State]

func (resource) Observe(ctx context.Context, s session, query reconcile.Query[Args]) (seen observation, _ error) {
	recorded := s.State()
	i, err := s.instance(ctx)
	if errors.Is(err, reconcile.ErrGone) && recorded.Status == nil && recorded.prepaid() {
		return s.awaitPayment(query)
	} else if err != nil {
		return seen, err
	}
	if query.Settle {
		seen.Busy = i.activity()
	}
	if seen.Busy != "" || i.Status == "Pending" { // A pending instance has no disks or addresses, which would read as drift.
		seen.State, seen.State.Status = recorded, new(string(i.Status))
		return seen, nil
	}
	if i.VpcAttributes.VSwitchID == "" && s.Purpose == reconcile.Importing {
		return seen, fmt.Errorf("the instance %s is in the classic network, and only instances in a VPC can be managed", s.ID)
	}

	_, creation := i.tags()
	seen.State, seen.CreationTag = i.state(), creation.Key
	seen.State.Region = recorded.Region
	if reason, lasting := i.lock(); lasting {
		seen.Warnings = append(seen.Warnings, fmt.Sprintf("the instance is locked (%s)", reason))
	}
	role, err := s.role(ctx)
	if err != nil {
		return seen, err
	}
	seen.State.RoleName = ptr.NonZero(role)
	if err := s.observeUserData(ctx, i, &seen); err != nil {
		return seen, err
	}
	if err := s.observeRenewal(ctx, &seen); err != nil {
		return seen, err
	}
	err = s.observeDisks(ctx, query, &seen)
	return seen, err
}

// awaitPayment does not take a prepaid instance that has never been seen for gone. A new one would be a second order.
func (s session) awaitPayment(query reconcile.Query[Args]) (observation, error) {
	const showLimit = 2 * time.Minute
	unpaid := fmt.Sprintf("the instance %s has not appeared, so its order may be unpaid, and no second one will be placed. Pay it "+
		"in the console and run `pulumi up` again; or cancel it there, and run `pulumi destroy --target <URN>`", s.ID)
	switch {
	case !query.Settle:
		return observation{State: s.State(), NotFound: true, Warnings: []string{unpaid}}, nil
	case query.Waited < showLimit:
		return observation{State: s.State(), NotFound: true, Busy: "not visible yet"}, nil
	}
	return observation{}, errors.New(unpaid)
}

func (i liveInstance) state() State {
	userTags, _ := i.tags()
	publicIP := i.PublicIPAddress.first()
	// An instance that someone stopped in economical mode gets an address back when it starts.
	addressed := publicIP != nil || i.StoppedMode == "StopCharging" && i.InternetMaxBandwidthOut > 0
	state := State{
		Args: Args{
			ImageID: i.ImageID, InstanceType: i.InstanceType, IoOptimized: new(notOptimized), AvailabilityZone: &i.ZoneID,
			InstanceName: &i.InstanceName, Description: &i.Description, HostName: &i.HostName, KeyName: &i.KeyPairName,
			ResourceGroupID: &i.ResourceGroupID, Tags: userTags, DeletionProtection: &i.DeletionProtection, DesiredStatus: new(running),

			VswitchID: i.VpcAttributes.VSwitchID, PrivateIP: i.VpcAttributes.PrivateIPAddress.first(),
			SecurityGroups:   slices.Sorted(slices.Values(i.SecurityGroupIDs.SecurityGroupID)),
			AllocatePublicIP: &addressed, InternetChargeType: &i.InternetChargeType,
			InternetMaxBandwidthOut: &i.InternetMaxBandwidthOut, InternetMaxBandwidthIn: ptr.NonZero(max(0, i.InternetMaxBandwidthIn)),

			InstanceChargeType: &i.InstanceChargeType, SpotStrategy: &i.SpotStrategy,
		},
		Status: new(string(i.Status)), PublicIP: publicIP, CreateTime: instant(i.CreationTime),
	}
	if i.IoOptimized {
		state.IoOptimized = new(optimized)
	}
	if i.Status == stopped || i.Status == "Stopping" {
		state.DesiredStatus = new(stopped)
	}
	if i.SpotStrategy == spotWithPriceLimit {
		state.SpotPriceLimit = &i.SpotPriceLimit
	}
	if state.prepaid() {
		state.ExpireTime = instant(i.ExpiredTime)
	}
	return state
}

func instant(text string) *string {
	if parsed := alicloud.ParseTime(text); !parsed.IsZero() {
		return new(parsed.Format(time.RFC3339))
	}
	return nil
}

// observeUserData trusts the record unless the instance runs: new user data may not show until the next start.
func (s session) observeUserData(ctx context.Context, i liveInstance, seen *observation) error {
	if i.Status != running && s.Purpose != reconcile.Importing {
		seen.State.UserData = s.State().UserData
		return nil
	}
	var reply struct{ UserData string }
	if err := s.ecs.Call(ctx, "DescribeUserData", s.params(alicloud.Params{}), &reply); err != nil {
		return err
	}
	data, err := base64.StdEncoding.DecodeString(reply.UserData)
	if err != nil {
		return fmt.Errorf("DescribeUserData: %w", err)
	}
	if utf8.Valid(data) {
		seen.State.UserData = new(string(data))
	} else {
		seen.Warnings = append(seen.Warnings, "userData cannot express the instance's user data, which is not text")
	}
	return nil
}

func (s session) observeRenewal(ctx context.Context, seen *observation) error {
	if !seen.State.prepaid() {
		return nil
	}
	var reply struct {
		InstanceRenewAttributes struct {
			InstanceRenewAttribute []struct {
				RenewalStatus RenewalStatus
				Duration      int
				PeriodUnit    PeriodUnit
			}
		}
	}
	err := s.ecs.Call(ctx, "DescribeInstanceAutoRenewAttribute", s.params(alicloud.Params{}), &reply)
	if alicloud.HasCode(err, "ChargeTypeViolation") {
		return nil // A conversion has landed since the first read.
	}
	for _, live := range reply.InstanceRenewAttributes.InstanceRenewAttribute {
		seen.State.RenewalStatus = &live.RenewalStatus
		switch months := live.Duration * map[PeriodUnit]int{month: 1, "Year": 12}[live.PeriodUnit]; {
		case live.RenewalStatus != autoRenewal:
		case slices.Contains(renewalMonths, months):
			seen.State.AutoRenewPeriod = &months
		default:
			seen.Warnings = append(seen.Warnings, "autoRenewPeriod cannot express the instance's renewal for "+
				plan.Count(live.Duration, strings.ToLower(string(live.PeriodUnit))))
		}
	}
	return err
}
