package instance

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

type observation = lifecycle.Observation[State]

func (c cloud) Observe(ctx context.Context, t target, declared Args) (seen observation, _ error) {
	s := c.open(t)
	if t.Importing {
		if err := c.Settle(ctx, t); err != nil {
			return seen, err
		}
	}
	i, err := s.instance(ctx)
	if err != nil {
		return seen, err
	}
	recorded := t.State()
	if i.Status == "Pending" {
		// Its disks and addresses are not there yet, which would read as drift.
		seen.State = recorded
		seen.State.Status = new(string(i.Status))
		return seen, nil
	}
	if i.VpcAttributes.VSwitchID == "" && t.Importing {
		return seen, fmt.Errorf("the instance %s is in the classic network, and only instances in a VPC can be managed", t.ID)
	}

	seen.State = i.state()
	seen.State.Region = recorded.Region
	if recorded.Owes(startAgain) {
		seen.State.DesiredStatus = new(running) // It is stopped only because an update was cut short.
	}
	_, mark := i.tags()
	seen.Mark = mark.Key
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
	return seen, s.observeDisks(ctx, declared, &seen)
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
	if i.Status != running && !s.Importing {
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

func (s session) observeDisks(ctx context.Context, declared Args, seen *observation) error {
	disks, err := s.disks(ctx)
	if err != nil {
		return err
	}
	state, recorded := &seen.State, s.State()
	// An instance without a system disk is still an instance.
	state.SystemDisk, state.SystemDiskID = recorded.SystemDisk, recorded.SystemDiskID
	if i := slices.IndexFunc(disks, liveDisk.isSystem); i >= 0 {
		d := disks[i]
		state.SystemDisk, state.SystemDiskID = &SystemDisk{&d.Category, &d.Size, &d.PerformanceLevel}, &d.DiskID
	} else {
		seen.Warnings = append(seen.Warnings, "the instance has no system disk")
	}

	own := s.ownDisks(disks, declared)
	state.DataDisks, state.DataDiskIDs = map[string]DataDisk{}, map[string]string{}
	s.Repay(ptr.Map(plan.Keys(recorded.DataDisks), attachDebt)...)
	for name, d := range own {
		if d.unused() {
			s.Owe(attachDebt(name))
		}
		state.DataDisks[name], state.DataDiskIDs[name] = DataDisk{&d.Category, d.Size, &d.PerformanceLevel, &d.DeleteWithInstance}, d.DiskID
	}
	if s.Importing {
		seen.Warnings = append(seen.Warnings, inexpressibleDisks(disks, own)...)
	}
	return nil
}

// ownDisks picks out this resource's data disks. A disk is found by its name, and from then on by its ID, so that
// neither a rename nor someone else's disk of the same name misleads it.
func (s session) ownDisks(disks []liveDisk, declared Args) map[string]liveDisk {
	recorded := s.State()
	names := append(plan.Keys(declared.DataDisks), plan.Without(plan.Keys(recorded.DataDisks), plan.Keys(recorded.DataDiskIDs))...)
	for _, pending := range ptr.Value(recorded.Bookkeeping).Pending {
		if name, isOrder := strings.CutPrefix(pending.Step, buyDisk); isOrder {
			names = append(names, name)
		}
	}
	own, taken := map[string]liveDisk{}, map[string]bool{}
	take := func(name string, d liveDisk) {
		if _, found := own[name]; !found && !taken[d.DiskID] && !d.isSystem() {
			own[name], taken[d.DiskID] = d, true
		}
	}
	for _, name := range plan.Keys(recorded.DataDiskIDs) {
		if i := slices.IndexFunc(disks, func(d liveDisk) bool { return d.DiskID == recorded.DataDiskIDs[name] }); i >= 0 {
			take(name, disks[i])
		}
	}
	for _, d := range disks {
		if d.unused() || slices.Contains(names, d.DiskName) || s.Importing && resourceName.MatchString(d.DiskName) {
			take(d.DiskName, d)
		}
	}
	return own
}

func inexpressibleDisks(disks []liveDisk, own map[string]liveDisk) (warnings []string) {
	for _, d := range disks {
		if !d.isSystem() && own[d.DiskName].DiskID != d.DiskID {
			warnings = append(warnings, fmt.Sprintf("data disk %s is left alone, because it has no name of its own to go by in dataDisks", d.DiskID))
		} else if d.Encrypted {
			warnings = append(warnings, fmt.Sprintf("disk %s is encrypted, which no input can express: a replacement's would not be", cmp.Or(d.DiskName, d.DiskID)))
		}
	}
	return warnings
}
