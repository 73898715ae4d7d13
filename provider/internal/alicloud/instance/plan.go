package instance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// action is the plain data of a step, with the way to carry it out.
type action interface {
	apply(context.Context, session) error
}

type step = plan.Step[action]

// planner holds one planning run. Each of its methods adds one kind of step, or the refusals that go with it.
type planner struct {
	*plan.Plan[action]
	have State
	want Args
}

func planUpdate(have State, want Args, result *plan.Plan[action]) {
	p := planner{result, have, want}
	p.reviewBilling()

	// As much as possible happens while the instance is PostPaid: only then can it be protected, and no order can go unpaid.
	p.convertTo(postPaid)
	p.attributes()
	p.securityGroups()
	p.role()
	p.dataDisks()
	p.whileStopped(p.reimage, p.offlineGrowth, p.instanceType, p.address, p.guestSettings, p.keyPair)
	p.basicDataDisks()
	p.systemDisk()

	// The cloud may ask for a pause between a new type and a new bandwidth, which the instance should not spend stopped.
	p.bandwidth()
	p.convertTo(prePaid)
	p.renewal()
}

// changed returns those of the inputs that differ.
func (p planner) changed(inputs ...string) []string {
	return slices.DeleteFunc(inputs, func(input string) bool { return !p.Differs(input) })
}

// ifChanged returns the value to send for an input, or nil to leave it alone. An empty one clears it.
func ifChanged[T any](p planner, input string, want *T) *T {
	if !p.Differs(input) {
		return nil
	}
	return new(ptr.Value(want))
}

func (p planner) attributes() {
	if changed := p.changed("instanceName", "description", "deletionProtection"); len(changed) > 0 {
		p.Add(step{Key: "set attributes", Text: "update " + strings.Join(changed, ", "), Action: setAttributes{
			InstanceName:       ifChanged(p, "instanceName", p.want.InstanceName),
			Description:        ifChanged(p, "description", p.want.Description),
			DeletionProtection: ifChanged(p, "deletionProtection", p.want.DeletionProtection),
		}})
	}
	if p.Differs("resourceGroupId") {
		id := *p.want.ResourceGroupID
		p.Add(step{Key: "join resource group", Text: "move to resource group " + id, Action: joinResourceGroup{id}})
	}
	if edit := tags.Between(p.have.Tags, p.want.Tags); !edit.Empty() {
		p.Add(step{Key: "edit tags", Text: fmt.Sprintf("update tags (%s)", edit), Action: editTags{edit}})
	}
}

func (p planner) securityGroups() {
	// usualQuota is how many groups an instance may be in, unless the account has asked for more.
	const usualQuota = 5
	have, want := p.have.SecurityGroups, p.want.SecurityGroups
	join, leave := plan.Without(want, have), plan.Without(have, want)
	if len(join) > 0 && len(leave) > 0 && len(have)+len(join) > usualQuota {
		text := fmt.Sprintf("swap the security groups %s for %s", strings.Join(leave, ", "), strings.Join(join, ", "))
		p.Add(step{Key: "swap security groups", Text: text, Action: setAttributes{SecurityGroupIDs: want}})
		return
	}
	for _, id := range join {
		p.Add(step{Key: "join " + id, Text: "join security group " + id, Action: joinSecurityGroup{id}})
	}
	for _, id := range leave {
		p.Add(step{Key: "leave " + id, Text: "leave security group " + id, Action: leaveSecurityGroup{id}})
	}
}

func (p planner) role() {
	if name := ptr.Value(p.want.RoleName); p.Differs("roleName") {
		p.Add(step{Key: "set role", Text: attachOrDetach("RAM role", name), Action: setRole{name}})
	}
}

func attachOrDetach(noun, name string) string {
	if name == "" {
		return "detach the " + noun
	}
	return "attach the " + noun + " " + name
}

func (p planner) bandwidth() {
	from, to := ptr.Value(p.have.InternetMaxBandwidthOut), ptr.Value(p.want.InternetMaxBandwidthOut)
	changed := p.changed("allocatePublicIp", "internetChargeType", "internetMaxBandwidthOut", "internetMaxBandwidthIn")
	if len(changed) == 0 || !p.Known(plan.At("internetMaxBandwidthOut")) {
		return
	}
	set := setBandwidth{
		From:       p.have.bandwidth(),
		Out:        to,
		ChargeType: ifChanged(p, "internetChargeType", p.want.InternetChargeType),
		Allocate:   to > 0 && p.have.PublicIP == nil && (from == 0 || p.Differs("allocatePublicIp")),
	}
	if p.Declares("internetMaxBandwidthIn") {
		set.In = p.want.InternetMaxBandwidthIn
	}
	s := step{Key: "set bandwidth", From: set.From, Text: "update " + strings.Join(changed, ", "), Action: set}
	if from != to {
		s.Text += fmt.Sprintf(" (%d -> %d Mbit/s out)", from, to)
	}
	if to > from || to > 0 && (set.ChargeType != nil || set.Allocate) {
		s.Marks = plan.Spends
	}
	if set.Allocate {
		s.Text += " and get a public address"
		p.Affects("publicIp", "allocatePublicIp")
	} else if to == 0 && p.have.PublicIP != nil {
		s.Text, s.Marks = s.Text+" and give up the public address", plan.Irreversible|plan.Interrupts
		p.Affects("publicIp", "allocatePublicIp")
	}
	if !p.Declares("internetMaxBandwidthIn") {
		p.Affects("internetMaxBandwidthIn")
	}
	p.Add(s)
}

// bandwidth sums up all that setBandwidth can change.
func (a Args) bandwidth() string {
	return fmt.Sprintf("%s, %d out, %d in, address %t", ptr.Value(a.InternetChargeType),
		ptr.Value(a.InternetMaxBandwidthOut), ptr.Value(a.InternetMaxBandwidthIn), ptr.Value(a.AllocatePublicIP))
}
