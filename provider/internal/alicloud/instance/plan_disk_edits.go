package instance

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// editDisk grows a disk before it raises the level, because the higher levels need larger disks.
func (p planner) editDisk(have, want disk, online bool) {
	if want.Size < have.Size {
		p.Refuse(want.path("size"), "a disk cannot shrink (%d -> %d GiB).\nIf it was grown outside Pulumi, set %[1]d.", have.Size, want.Size)
	}
	if have.Category != basic {
		for _, s := range p.growth(have, want, online) {
			p.Add(s)
		}
	}

	p.diskSpec(have, want)
	p.diskAttributes(want)
	p.snapshotPolicy(have, want)
}

func (p planner) diskSpec(have, want disk) {
	spec := setDiskSpec{Name: want.Name}
	_, changes := p.Changed(want.path(), "performanceLevel", "provisionedIops")
	if want.Category != have.Category && want.Name != "" {
		spec.Category, changes = want.Category, append(changes, p.Changes(want.path("category")...)...)
		p.Affects("dataDisks") // The level, the IOPS and bursting come and go with the category.
	}
	if want.Level != have.Level {
		spec.Level = want.Level
	}
	if want.IOPS != have.IOPS && want.Category == autoPL {
		spec.IOPS = &want.IOPS
	}
	p.reviewSpec(have, want, spec)
	if spec == (setDiskSpec{Name: want.Name}) {
		return
	}
	text := fmt.Sprintf("change %s to %s", want.label(), strings.TrimSpace(cmp.Or(spec.Category, have.Category)+" "+string(spec.Level)))
	if spec.IOPS != nil {
		text += fmt.Sprintf(" with %d provisioned IOPS", want.IOPS)
	}
	spends := spec.Category != "" || spec.Level != "" || want.IOPS > have.IOPS
	p.Add(step{ID: plan.Kind("set-disk-spec").Of(want.Name), Text: text, Changes: changes, Risks: plan.Spends.If(spends), Action: spec})
}

func (p planner) diskAttributes(want disk) {
	set, members := setDiskAttributes{Name: want.Name}, []string{"description"}
	if p.Differs(want.path("description")...) {
		set.Description = &want.Description
	}
	if want.Name == "" && p.Differs(want.path("name")...) {
		set.Title, members = &want.Title, append(members, "name")
	}
	if want.Category == autoPL && p.Differs(want.path("burstingEnabled")...) {
		set.Bursting, members = want.Bursting, append(members, "burstingEnabled")
	}
	if names, changes := p.Changed(want.path(), members...); len(names) > 0 {
		p.Add(step{
			ID: plan.Kind("set-disk-attributes").Of(want.Name), Text: fmt.Sprintf("update %s of %s", strings.Join(names, ", "), want.label()),
			Changes: changes, Risks: plan.Spends.If(ptr.Value(set.Bursting)), Action: set,
		})
	}
}

func (p planner) snapshotPolicy(have, want disk) {
	s := step{
		ID: plan.Kind("set-snapshot-policy").Of(want.Name), Text: fmt.Sprintf("apply the snapshot policy %s to %s", want.Policy, want.label()),
		Changes: p.Changes(want.path("autoSnapshotPolicyId")...), Risks: plan.Spends, Action: setSnapshotPolicy{want.Name, have.Policy, want.Policy},
	}
	if want.Policy == "" {
		s.Text, s.Risks = fmt.Sprintf("cancel the snapshot policy %s of %s", have.Policy, want.label()), plan.Unprotects
	} else if have.Policy != "" {
		s.Text += " in place of " + have.Policy
	}
	if have.Policy != want.Policy {
		p.Add(s)
	}
}

func (p planner) reviewSpec(have, want disk, spec setDiskSpec) {
	category, level := want.path("category"), want.path("performanceLevel")
	switch rank := categoryRanks[spec.Category]; {
	case spec.Category == "":
	case have.Category == basic || spec.Category == basic:
		p.Refuse(category, "no disk can change from or to the category %s (%s -> %s)", basic, have.Category, spec.Category)
	case p.staysPrepaid() && rank != 0 && rank < categoryRanks[have.Category]:
		p.Refuse(category, "a prepaid disk cannot go down (%s -> %s)", have.Category, spec.Category)
	}
	switch {
	case spec.Level == "":
	case isOther(want.Category, essd) && p.Known(category):
		p.Refuse(level, "only a %s disk has one, and this is %s. Remove it, or name the category", essd, want.Category)
	case spec.Level == lowestLevel && have.Level != "":
		p.Refuse(level, "a disk cannot go down to %s (from %s). Choose PL1 or above", lowestLevel, have.Level)
	case p.staysPrepaid() && spec.Level < have.Level:
		p.Refuse(level, "a prepaid disk cannot go down (%s -> %s)", have.Level, spec.Level)
	}
	for _, member := range want.autoPLSettings() {
		if isOther(want.Category, autoPL) && p.Known(category) && p.Differs(want.path(member)...) {
			p.Refuse(want.path(member), "only a %s disk has that, and this is %s. Remove it, or name the category", autoPL, want.Category)
		}
	}
}

func (p planner) offlineGrowth() (steps []step) {
	for _, have := range p.Have.disks() {
		if have.Category == basic {
			steps = append(steps, p.growth(have, p.Want.disk(have.Name), false)...)
		}
	}
	return steps
}

func (p planner) growth(have, want disk, online bool) []step {
	if want.Size <= have.Size || want.Name == "" && p.reimages() {
		return nil // A new system disk is bought at its full size.
	}
	text := fmt.Sprintf("grow %s (%d -> %d GiB)", want.label(), have.Size, want.Size)
	if have.Size == 0 && have.Snapshot != "" {
		text = fmt.Sprintf("grow %s to %d GiB, if its snapshot is smaller", want.label(), want.Size)
	}
	return []step{{
		ID: growDiskKind.Of(want.Name), Text: text,
		Changes: p.Changes(want.path("size")...), Risks: plan.Spends | plan.Irreversible, Buys: []plan.LineItem{p.addedDiskItem(want)},
		Action: growDisk{want.Name, have.Size, want.Size, online, p.staysPrepaid()},
	}}
}
