package instance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// The subject of these is a disk's name, which is empty for the system disk.
const (
	addDiskKind  plan.Kind = "add-disk"
	growDiskKind plan.Kind = "grow-disk"
)

// usualDataDisks is how many a launch takes, and most instance types.
const usualDataDisks = 16

const defaultCategory = "default category"

func (p planner) dataDisks() {
	if !p.Known(plan.At("dataDisks")) {
		p.Affects("dataDiskIds")
	}
	p.Unfinished = len(p.Have.UnattachedDataDisks) > 0
	p.discardDisks()
	hasRoom := len(plan.Keys(p.Have.DataDisks, p.Want.DataDisks)) <= usualDataDisks
	if !hasRoom {
		p.detachDisks()
	}
	for _, name := range plan.Keys(p.Want.DataDisks) {
		if _, exists := p.Have.DataDisks[name]; exists {
			p.editDataDisk(name)
		} else {
			p.addDisk(name)
		}
	}
	if hasRoom {
		p.detachDisks()
	}
}

// discardDisks deletes what an interrupted update has bought, or may have, and the program no longer wants.
func (p planner) discardDisks() {
	names := slices.Clone(p.Have.UnattachedDataDisks)
	for _, name := range plan.Without(p.Have.Journal.Written("dataDisks"), slices.Concat(names, plan.Keys(p.Have.DataDisks))) {
		if !p.Live() && p.Have.Journal.Unfinished(addDiskKind.Of(name)) {
			names = append(names, name)
		}
	}
	for _, name := range plan.Without(names, plan.Keys(p.Want.DataDisks)) {
		text := fmt.Sprintf("delete data disk %s, which was never attached", name)
		p.Add(step{ID: plan.Kind("discard-disk").Of(name), Text: text, Changes: plan.Overwrite("dataDisks", name), Action: discardDisks{name}})
		p.Affects("dataDiskIds", "unattachedDataDisks")
	}
}

func (p planner) detachDisks() {
	for _, name := range plan.Without(plan.Keys(p.Have.DataDisks), slices.Concat(plan.Keys(p.Want.DataDisks), p.Have.UnattachedDataDisks)) {
		id := p.Have.DataDiskIDs[name]
		text := fmt.Sprintf("detach data disk %s and keep it as %s", name, cmp.Or(id, "it is"))
		if p.Have.prepaid() {
			text += ", pay-as-you-go"
		}
		p.Add(step{ID: plan.Kind("detach-disk").Of(name), Text: text, Changes: plan.Overwrite("dataDisks", name), Risks: plan.Interrupts, Action: detachDisk{id}})
		p.Affects("dataDiskIds")
	}
}

func (p planner) addDisk(name string) {
	d := p.Want.dataDisk(name)
	item := p.diskItem(d, p.addedTerms())
	if d.Category == "" && d.Level == "" && (!p.Exists || p.Have.Journal.Creating()) {
		item.Type = defaultCategory // The preview of a create cannot know the system disk's.
	}
	d.Category = cmp.Or(p.Want.categoryToBuy(d), essd)
	text := "add data disk " + name
	if p.Known(d.path("size"), d.path("category")) {
		text += fmt.Sprintf(" (%s, %d GiB)", item.Type, d.Size)
	}
	p.Add(step{
		ID: addDiskKind.Of(name), Text: text, Changes: plan.Overwrite("dataDisks", name),
		Risks: plan.Spends | plan.Irreversible.If(p.staysPrepaid()), Buys: []plan.LineItem{item},
		Action: addDisk{d, p.staysPrepaid(), *p.Want.DataDisks[name].DeleteWithInstance, p.Want.ResourceGroupID},
	})
	p.Affects("dataDiskIds")
}

func (p planner) diskItem(d disk, terms string) plan.LineItem {
	item := plan.LineItem{For: d.label(), Count: 1, GiB: p.KnownNumber(d.Size, d.path("size")), Terms: terms}
	if p.Known(d.path("category")) {
		item.Type = cmp.Or(p.Want.categoryToBuy(d), defaultCategory)
	}
	return item
}

func (p planner) editDataDisk(name string) {
	attach := attachDisk{name, *p.Want.DataDisks[name].DeleteWithInstance}
	unattached, changes := slices.Contains(p.Have.UnattachedDataDisks, name), p.Changes("dataDisks", name, "deleteWithInstance")
	switch {
	case unattached && !p.MayWrite("dataDisks", name):
	case unattached || len(changes) > 0 && p.Previewed(addDiskKind.Of(name)):
		// The disk has been bought, and this is what remains of adding it.
		p.Add(step{ID: addDiskKind.Of(name), Text: "attach data disk " + name, Changes: plan.Overwrite("dataDisks", name), Action: attach})
		p.Affects("unattachedDataDisks")
	case len(changes) > 0:
		text := fmt.Sprintf("set deleteWithInstance of data disk %s to %t", name, attach.DeleteWithInstance)
		p.Add(step{ID: plan.Kind("set-disk-deletion").Of(name), Text: text, Changes: changes, Action: setDiskDeletion(attach)})
	}
	p.editDisk(p.Have.dataDisk(name), p.Want.dataDisk(name), p.isUp())
}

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

	spec, changes := setDiskSpec{Name: want.Name}, p.Changes(want.path("performanceLevel")...)
	if want.Category != have.Category && want.Name != "" {
		spec.Category, changes = want.Category, append(changes, p.Changes(want.path("category")...)...)
		p.Affects("dataDisks") // The performance level comes and goes with the category.
	}
	if want.Level != have.Level {
		spec.Level = want.Level
	}
	p.reviewSpec(have, want, spec)
	if spec.Category != "" || spec.Level != "" {
		text := fmt.Sprintf("change %s to %s", want.label(), strings.TrimSpace(cmp.Or(spec.Category, have.Category)+" "+string(spec.Level)))
		p.Add(step{ID: plan.Kind("set-disk-spec").Of(want.Name), Text: text, Changes: changes, Risks: plan.Spends, Action: spec})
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
	case hasNoLevels(want.Category) && p.Known(category):
		p.Refuse(level, "only a %s disk has one, and this is %s. Remove it, or name the category", essd, want.Category)
	case spec.Level == lowestLevel && have.Level != "":
		p.Refuse(level, "a disk cannot go down to %s (from %s). Choose PL1 or above", lowestLevel, have.Level)
	case p.staysPrepaid() && spec.Level < have.Level:
		p.Refuse(level, "a prepaid disk cannot go down (%s -> %s)", have.Level, spec.Level)
	}
}

func (p planner) offlineGrowth() (steps []step) {
	for _, have := range p.Have.disks() {
		want := p.Want.systemDisk()
		if have.Name != "" {
			want = p.Want.dataDisk(have.Name)
		}
		if have.Category == basic {
			steps = append(steps, p.growth(have, want, false)...)
		}
	}
	return steps
}

func (p planner) growth(have, want disk, online bool) []step {
	if want.Size <= have.Size || want.Name == "" && p.reimages() {
		return nil // A new system disk is bought at its full size.
	}
	return []step{{
		ID: growDiskKind.Of(want.Name), Text: fmt.Sprintf("grow %s (%d -> %d GiB)", want.label(), have.Size, want.Size),
		Changes: p.Changes(want.path("size")...), Risks: plan.Spends | plan.Irreversible, Buys: []plan.LineItem{p.diskItem(want, p.addedTerms())},
		Action: growDisk{want.Name, have.Size, want.Size, online, p.staysPrepaid()},
	}}
}
