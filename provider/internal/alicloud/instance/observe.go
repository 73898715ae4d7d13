package instance

import (
	"cmp"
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
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type observation = reconcile.Observation[State]

func (resource) Observe(ctx context.Context, s session, query reconcile.Query[Args]) (seen observation, _ error) {
	recorded := s.State()
	i, err := s.instance(ctx)
	if errors.Is(err, reconcile.ErrGone) && recorded.Status == nil && recorded.Journal.Creating() {
		return s.observeUnlisted(ctx, query)
	} else if err != nil {
		return seen, err
	}
	if query.Settle {
		seen.Busy = i.activity()
	}
	unstarted := i.awaitsFirstStart(recorded)
	if unstarted && query.Settle {
		seen.Busy = "Stopped, before its first start"
	}
	if seen.Busy != "" || unstarted || i.Status == pending { // A pending instance has no disks or addresses, which would read as drift.
		seen.State, seen.State.Status = recorded, new(string(i.Status))
		return seen, nil
	}
	if i.isClassic() && s.Purpose == reconcile.Importing {
		return seen, fmt.Errorf("the instance %s is in the classic network, and only instances in a VPC can be managed", s.ID)
	}

	_, creation := i.Tags.split()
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
	if err := s.observeRenewal(ctx, query, &seen); err != nil {
		return seen, err
	}
	seen.State.UnmanagedSettings = append(seen.State.UnmanagedSettings, i.unmanaged()...)
	if err := s.observeDisks(ctx, query, &seen); err != nil {
		return seen, err
	}
	if unmanaged := seen.State.UnmanagedSettings; len(unmanaged) > 0 && s.Purpose == reconcile.Importing {
		seen.Warnings = append(seen.Warnings, "no input expresses these, so they are left alone and a replacement would lack them: "+strings.Join(unmanaged, "; "))
	}
	return seen, nil
}

// awaitsFirstStart tells the Stopped that a launch passes through from a real one. State has no creation time until
// the instance has been seen past it.
func (i liveInstance) awaitsFirstStart(recorded State) bool {
	const startLimit = 15 * time.Minute
	return i.Status == stopped && recorded.Journal.Creating() && recorded.CreateTime == nil && time.Since(alicloud.ParseTime(i.CreationTime)) < startLimit
}

// showLimit is how long what has been paid for may take to be listed.
const showLimit = 2 * time.Minute

// observeUnlisted asks by ID for a new instance that has never been listed, since "gone" would buy another.
func (s session) observeUnlisted(ctx context.Context, query reconcile.Query[Args]) (observation, error) {
	err := s.ecs.Call(ctx, "DescribeUserData", s.params(alicloud.Params{}), nil)
	switch {
	case alicloud.IsNotFound(err) && s.State().prepaid():
		return s.awaitPayment(query)
	case alicloud.IsNotFound(err):
		return observation{}, reconcile.ErrGone
	case err != nil:
		return observation{}, err
	case query.Waited < showLimit:
		return observation{State: s.State(), Busy: "not listed yet"}, nil
	}
	return observation{}, fmt.Errorf("DescribeInstances does not list the instance %s, although it exists", s.ID)
}

// awaitPayment does not take a prepaid instance that has never been seen for gone. A new one would be a second order.
func (s session) awaitPayment(query reconcile.Query[Args]) (observation, error) {
	unpaid := fmt.Sprintf("the instance %s has not appeared, so its order may be unpaid, and no second one will be placed. If the "+
		"console lets you pay it, do so and run `pulumi up` again. Otherwise cancel it there, and run\n    %s",
		s.ID, reconcile.Command("pulumi", "destroy", "--target", s.URN))
	switch {
	case !query.Settle:
		return observation{State: s.State(), NotFound: true, Warnings: []string{unpaid}}, nil
	case query.Waited < showLimit:
		return observation{State: s.State(), NotFound: true, Busy: "not visible yet"}, nil
	}
	return observation{}, errors.New(unpaid)
}

func (i liveInstance) state() State {
	userTags, _ := i.Tags.split()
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
			InternetMaxBandwidthOut: &i.InternetMaxBandwidthOut,

			InstanceChargeType: &i.InstanceChargeType, SpotStrategy: new(cmp.Or(i.SpotStrategy, noSpot)),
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
		if seen.State.UserData == nil && slices.Contains(s.State().UnmanagedSettings, binaryUserData) {
			seen.State.UnmanagedSettings = []string{binaryUserData}
		}
		return nil
	}
	var reply struct {
		UserData string `json:"UserData"`
	}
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
		seen.State.UnmanagedSettings = []string{binaryUserData}
	}
	return nil
}

func (s session) observeRenewal(ctx context.Context, query reconcile.Query[Args], seen *observation) error {
	if !seen.State.prepaid() {
		return nil
	}
	var reply struct {
		Attributes struct {
			Attribute []struct {
				RenewalStatus RenewalStatus `json:"RenewalStatus"`
				Duration      int           `json:"Duration"`
				PeriodUnit    PeriodUnit    `json:"PeriodUnit"`
			} `json:"InstanceRenewAttribute"`
		} `json:"InstanceRenewAttributes"`
	}
	err := s.ecs.Read(ctx, "DescribeInstanceAutoRenewAttribute", s.params(alicloud.Params{}), &reply, "InstanceRenewAttributes.InstanceRenewAttribute")
	// These come just after a launch or a conversion, of which the billing system has not learnt yet.
	if recorded := s.State(); alicloud.HasCode(err, "ChargeTypeViolation", "InvalidParameter", "InvalidParameter.InvalidInstanceId") {
		seen.State.RenewalStatus, seen.State.AutoRenewPeriod = recorded.RenewalStatus, recorded.AutoRenewPeriod
		switch {
		case !query.Settle:
			seen.Warnings = append(seen.Warnings, fmt.Sprintf("the renewal could not be read, and stays as recorded: %v", err))
		case recorded.Journal.Creating() || query.Waited < alicloud.BillingLimit:
			seen.Busy = "the billing system is behind: " + err.Error()
		default:
			return err
		}
		return nil
	}
	for _, live := range reply.Attributes.Attribute {
		if live.RenewalStatus == "" {
			return fmt.Errorf("DescribeInstanceAutoRenewAttribute: %w", transport.Lacks("RenewalStatus"))
		}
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
