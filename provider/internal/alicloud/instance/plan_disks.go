package instance

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// The keys of the steps that buy a disk. A data disk's name follows.
const (
	buyDisk       = "add data disk "
	buySystemDisk = "replace the system disk"
)

// attachDebt is open while a data disk has been bought and never attached.
func attachDebt(name string) string { return "attach data disk " + name }

func (p planner) dataDisks() {
	if !p.Known(plan.At("dataDisks")) {
		p.Affects("dataDiskIds")
	}
	// Removals go first, since an instance has room for only so many.
	for _, name := range plan.Without(plan.Keys(p.have.DataDisks), plan.Keys(p.want.DataDisks)) {
		p.removeDisk(name)
	}
	for _, name := range plan.Keys(p.want.DataDisks) {
		if _, exists := p.have.DataDisks[name]; exists {
			p.editDataDisk(name)
		} else {
			p.addDisk(name)
		}
	}
}

func (p planner) removeDisk(name string) {
	p.Affects("dataDiskIds")
	id := p.have.DataDiskIDs[name]
	if p.have.Owes(attachDebt(name)) {
		p.Add(step{Key: "discard " + name, Text: fmt.Sprintf("delete data disk %s, which was never attached", name), Action: discardDisk{id}})
		return
	}
	text := fmt.Sprintf("detach data disk %s and keep it as %s", name, id)
	if p.have.prepaid() {
		text += ", pay-as-you-go"
	}
	p.Add(step{Key: "detach " + name, Text: text, Marks: plan.Interrupts, Action: detachDisk{id}})
}

func (p planner) addDisk(name string) {
	p.Affects("dataDiskIds")
	d := p.want.dataDisk(name)
	d.reviewLevel(&p.Review)
	prepaid := p.have.prepaid() && p.want.prepaid()
	text := buyDisk + name
	if p.Known(d.path("size"), d.path("category")) {
		text += fmt.Sprintf(" (%s, %d GiB)", d.categoryToBuy(), d.Size)
	}
	p.Add(step{
		Key: buyDisk + name, Text: text, Marks: plan.Spends | markIf(prepaid, plan.Irreversible),
		Action: addDisk{d, prepaid, *p.want.DataDisks[name].DeleteWithInstance, p.want.ResourceGroupID},
	})
}

func (p planner) editDataDisk(name string) {
	id, deleteWithInstance := p.have.DataDiskIDs[name], *p.want.DataDisks[name].DeleteWithInstance
	if p.have.Owes(attachDebt(name)) {
		p.Add(step{Key: "attach " + name, Text: "attach data disk " + name, Action: attachDisk{id, deleteWithInstance}})
	} else if p.Differs("dataDisks", name, "deleteWithInstance") {
		p.Add(step{
			Key: "set the fate of " + name, Text: fmt.Sprintf("set deleteWithInstance of data disk %s to %t", name, deleteWithInstance),
			Action: setDiskFate{id, deleteWithInstance},
		})
	}
	if have := p.have.dataDisk(name); have.Category != basic {
		p.editDisk(have, p.want.dataDisk(name))
	}
}

// basicDataDisks come after the stop in which they grow, because their new category may need the new size.
func (p planner) basicDataDisks() {
	for _, name := range plan.Keys(p.want.DataDisks) {
		if have := p.have.dataDisk(name); have.Category == basic {
			p.editDisk(have, p.want.dataDisk(name))
		}
	}
}

func (p planner) systemDisk() { p.editDisk(p.have.systemDisk(), p.want.systemDisk()) }

// editDisk grows a disk before it raises the level, because the higher levels need larger disks.
func (p planner) editDisk(have, want disk) {
	if want.Size < have.Size {
		p.Refuse(want.path("size"), "a disk cannot shrink (%d -> %d GiB).\nIf it was grown outside Pulumi, set %[1]d.", have.Size, want.Size)
	}
	if have.Category != basic {
		p.grow(have, want)
	}

	spec := setDiskSpec{Name: want.Name}
	if want.Category != have.Category && want.Name != "" {
		spec.Category = want.Category
		p.Affects("dataDisks") // The performance level comes and goes with the category.
	}
	if want.Level != have.Level {
		spec.Level = want.Level
		want.reviewLevel(&p.Review)
	}
	if spec.Level == lowestLevel && have.Level != "" {
		p.Refuse(want.path("performanceLevel"), "a disk cannot go down to %s (from %s). Choose PL1 or above", lowestLevel, have.Level)
	}
	if spec.Category != "" || spec.Level != "" {
		p.Add(step{
			Key: "respecify " + want.label(), Marks: plan.Spends, Action: spec,
			Text: fmt.Sprintf("change %s to %s", want.label(), strings.TrimSpace(cmp.Or(spec.Category, have.Category)+" "+string(spec.Level))),
		})
	}
}

func (p planner) offlineGrowth() {
	for _, want := range p.want.disks() {
		have := p.have.systemDisk()
		if want.Name != "" {
			have = p.have.dataDisk(want.Name)
		}
		if have.Category == basic {
			p.grow(have, want)
		}
	}
}

func (p planner) grow(have, want disk) {
	if want.Size <= have.Size || want.Name == "" && p.reimages() {
		return // A new system disk is bought at its full size.
	}
	p.Add(step{
		Key: "grow " + want.label(), From: fmt.Sprint(have.Size), Marks: plan.Spends | plan.Irreversible,
		Text:   fmt.Sprintf("grow %s (%d -> %d GiB)", want.label(), have.Size, want.Size),
		Action: growDisk{want.Name, have.Size, want.Size},
	})
}
