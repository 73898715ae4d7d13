package instance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// An update that has to stop the instance runs up two debts, so that the next run ends what this one began.
const (
	// finishStop is open until the stop has been seen. Till then a read that says Running may be out of date.
	finishStop = "finish stopping"
	// startAgain is open until the instance runs again.
	startAgain = "start again"
)

// whileStopped gathers the steps of all the planners between one stop and one start, and leaves the instance as desired.
func (p planner) whileStopped(planners ...func()) {
	first := len(p.Steps)
	for _, add := range planners {
		add()
	}
	isUp := DesiredStatus(ptr.Value(p.have.Status)) != stopped
	endsUp := ptr.Value(p.want.DesiredStatus) != stopped
	stops := p.have.Owes(finishStop) || isUp && (len(p.Steps) > first || !endsUp) || !endsUp && p.have.Owes(startAgain)
	if stops {
		s := step{Key: "stop", Text: "stop the instance", Action: stop{ForUpdate: endsUp}}
		if isUp {
			s.Marks = plan.Interrupts
		}
		if endsUp {
			s.Text += " for a restart"
		}
		p.Steps = slices.Insert(p.Steps, first, s)
	}
	if endsUp && (stops || !isUp || p.have.Owes(startAgain)) {
		p.Add(step{Key: "start", Text: "start the instance", Action: start{}})
	}
	if p.Differs("desiredStatus") || p.have.Owes(startAgain) || !p.Known(plan.At("desiredStatus")) {
		p.Affects("status")
	}
	if !p.Known(plan.At("internetMaxBandwidthOut")) || !isUp && endsUp && p.have.PublicIP == nil {
		p.Affects("publicIp")
	}
}

func (p planner) reimages() bool { return p.Differs("imageId") && ptr.Value(p.want.ReimageInPlace) }

func (p planner) reimage() {
	if !p.Known(plan.At("imageId")) && ptr.Value(p.want.ReimageInPlace) {
		p.Warn("if imageId turns out different, the instance is restarted and its system disk erased")
		p.Affects("systemDiskId")
	}
	if !p.reimages() {
		return
	}
	if p.want.Password == nil && p.want.KeyName == nil {
		p.Warn("neither password nor keyName is set, so the new system disk will have no login but the image's own")
	}
	p.Add(step{
		Key: buySystemDisk, From: p.have.ImageID, Marks: plan.Irreversible | plan.Erases | markIf(p.Differs("systemDisk", "size"), plan.Spends),
		Text:   fmt.Sprintf("%s (%s -> %s)", buySystemDisk, p.have.ImageID, p.want.ImageID),
		Action: reimage{p.have.ImageID, p.want.ImageID, p.want.systemDisk().Size, p.want.Password, p.want.KeyName},
	})
	p.Affects("systemDiskId")
}

func (p planner) instanceType() {
	if from, to := strings.ToLower(p.have.InstanceType), strings.ToLower(p.want.InstanceType); from != to {
		p.Add(step{
			Key: "change type", From: from, Text: fmt.Sprintf("change the type (%s -> %s)", from, to),
			Marks: plan.Spends, Action: changeType{from, to},
		})
	}
}

func (p planner) address() {
	if len(p.changed("vswitchId", "privateIp")) == 0 {
		return
	}
	to, text := move{VswitchID: p.want.VswitchID}, "move to vSwitch "+p.want.VswitchID
	if p.Declares("privateIp") {
		to.PrivateIP = p.want.PrivateIP
		text += " as " + ptr.Value(to.PrivateIP)
	} else {
		p.Affects("privateIp")
	}
	p.Add(step{Key: "move", Text: text, Action: to})
}

// resendDebt is open while an input that a read cannot be trusted to show may have another value than the recorded one.
func resendDebt(input string) string { return "send " + input + " again" }

// guestSettings are those that the operating system learns of only when it starts.
func (p planner) guestSettings() {
	for _, input := range []string{"password", "userData"} {
		if p.have.Owes(resendDebt(input)) {
			p.Changed = append(p.Changed, plan.At(input))
		}
	}
	if changed := p.changed("hostName", "password", "userData"); len(changed) > 0 {
		p.Add(step{Key: "set guest settings", Text: "update " + strings.Join(changed, ", "), Action: setGuestSettings{
			HostName: ifChanged(p, "hostName", p.want.HostName),
			Password: ifChanged(p, "password", p.want.Password),
			UserData: ifChanged(p, "userData", p.want.UserData),
		}})
	}
}

func (p planner) keyPair() {
	if name := ptr.Value(p.want.KeyName); p.Differs("keyName") {
		p.Add(step{Key: "set key pair", Text: attachOrDetach("key pair", name), Action: setKeyPair{name}})
	}
}

func markIf(condition bool, marks plan.Marks) plan.Marks {
	if condition {
		return marks
	}
	return 0
}
