package instance

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const (
	swapGroupsKind plan.Kind = "swap-security-groups"
	bandwidthKind  plan.Kind = "set-bandwidth"
)

type (
	action = reconcile.Action[session]
	step   = plan.Step[action]
	write  = reconcile.Write
)

// planner has a method for each kind of step, which also makes the refusals that go with it.
type planner struct {
	*reconcile.Planner[Args, State, session]
}

func (resource) Plan(run *reconcile.Planner[Args, State, session]) {
	p := planner{run}
	if !p.Exists {
		p.launch()
	}
	p.reviewBilling()
	p.resendUnsettled()

	// As much as possible happens while the instance is PostPaid: only then can it be protected, and no order can go unpaid.
	p.convertTo(postPaid)
	p.attributes()
	p.securityGroups()
	p.role()
	p.dataDisks()
	p.whileStopped(p.reimage(), p.offlineGrowth(), p.instanceType(), p.address(), p.guestSettings(), p.keyPair())
	p.basicDataDisks()
	p.editDisk(p.Have.systemDisk(), p.Want.systemDisk(), p.endsUp())

	// The cloud may ask for a pause between a new type and a new bandwidth, which the instance should not spend stopped.
	p.bandwidth()
	p.convertTo(prePaid)
	p.renewal()
}

// resendUnsettled allows for what an interrupted run may have sent, in case the program has taken that back. A read
// settles the matter for most inputs, but the preview must show the steps that they may need.
func (p planner) resendUnsettled() {
	for _, input := range []string{"password", "userData"} {
		if p.Have.Journal.InDoubt(input) {
			p.Resend(input)
		}
	}
	for _, input := range []string{"hostName", "keyName", "roleName", "userData"} {
		if !p.Live() && p.Have.Journal.Touches(input) {
			p.Resend(input)
		}
	}
}

func (p planner) attributes() {
	if names, changes := p.Changed(nil, "instanceName", "description", "deletionProtection"); len(names) > 0 {
		p.Add(step{
			ID: plan.ID("set-attributes"), Text: "update " + strings.Join(names, ", "), Changes: changes,
			Risks: plan.Unprotects.If(ptr.Value(p.Have.DeletionProtection) && p.Differs("deletionProtection")),
			Action: setAttributes{
				InstanceName:       reconcile.IfChanged(p.Planner, "instanceName", p.Want.InstanceName),
				Description:        reconcile.IfChanged(p.Planner, "description", p.Want.Description),
				DeletionProtection: reconcile.IfChanged(p.Planner, "deletionProtection", p.Want.DeletionProtection),
			},
		})
	}
	tags.Plan(p.Planner, p.Want.ResourceGroupID, p.Have.Tags, p.Want.Tags)
}

func (p planner) securityGroups() {
	// usualQuota is how many groups an instance may be in, unless the account has asked for more.
	const usualQuota = 5
	have, want := p.Have.SecurityGroups, p.Want.SecurityGroups
	join, leave := plan.Without(want, have), plan.Without(have, want)
	noRoom := len(join) > 0 && len(leave) > 0 && len(have)+len(join) > usualQuota
	if changes := p.Changes("securityGroups"); noRoom || len(changes) > 0 && p.Previewed(swapGroupsKind.ID()) {
		text := fmt.Sprintf("swap the security groups %s for %s", strings.Join(leave, ", "), strings.Join(join, ", "))
		p.Add(step{ID: swapGroupsKind.ID(), Text: text, Changes: changes, Action: setAttributes{SecurityGroupIDs: want}})
		return
	}
	for _, id := range join {
		p.Add(step{ID: plan.Kind("join-security-group").Of(id), Text: "join security group " + id, Changes: p.Changes("securityGroups", id), Action: joinSecurityGroup{id}})
	}
	for _, id := range leave {
		p.Add(step{ID: plan.Kind("leave-security-group").Of(id), Text: "leave security group " + id, Changes: p.Changes("securityGroups", id), Action: leaveSecurityGroup{id}})
	}
}

func (p planner) role() {
	set := setRole{ptr.Value(p.Have.RoleName), ptr.Value(p.Want.RoleName)}
	p.Set("roleName", step{ID: plan.ID("set-role"), Text: attachOrDetach("RAM role", set.To), Action: set})
}

func attachOrDetach(noun, name string) string {
	if name == "" {
		return "detach the " + noun
	}
	return "attach the " + noun + " " + name
}

func (p planner) bandwidth() {
	from, to := ptr.Value(p.Have.InternetMaxBandwidthOut), ptr.Value(p.Want.InternetMaxBandwidthOut)
	names, changes := p.Changed(nil, "allocatePublicIp", "internetChargeType", "internetMaxBandwidthOut", "internetMaxBandwidthIn")
	if len(names) == 0 || !p.Known(plan.At("internetMaxBandwidthOut")) {
		return
	}
	set := setBandwidth{
		From: p.Have.bandwidth(), Out: to, Prepaid: p.staysPrepaid(),
		ChargeType: reconcile.IfChanged(p.Planner, "internetChargeType", p.Want.InternetChargeType),
		Allocate:   to > 0 && p.Have.PublicIP == nil && (from == 0 || p.Differs("allocatePublicIp")),
	}
	if p.Declared.InternetMaxBandwidthIn != nil {
		set.In = p.Want.InternetMaxBandwidthIn
	} else {
		p.Affects("internetMaxBandwidthIn")
	}
	s := step{ID: bandwidthKind.ID(), Text: "update " + strings.Join(names, ", "), Changes: changes, Action: set}
	if from != to {
		s.Text += fmt.Sprintf(" (%d -> %d Mbit/s out)", from, to)
	}
	s.Risks = plan.Spends.If(to > from || to > 0 && (set.ChargeType != nil || set.Allocate))
	if set.Allocate {
		s.Text += " and get a public address"
		p.Affects("publicIp", "allocatePublicIp")
	} else if to == 0 && p.Have.PublicIP != nil {
		s.Text, s.Risks = s.Text+" and give up the public address", plan.Irreversible|plan.Interrupts
		p.Affects("publicIp", "allocatePublicIp")
	}
	p.Add(s)
}

// bandwidth sums up all that setBandwidth can change.
func (a Args) bandwidth() string {
	return fmt.Sprintf("%s, %d out, %d in, address %t", ptr.Value(a.InternetChargeType),
		ptr.Value(a.InternetMaxBandwidthOut), ptr.Value(a.InternetMaxBandwidthIn), ptr.Value(a.AllocatePublicIP))
}
