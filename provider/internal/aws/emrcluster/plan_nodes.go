package emrcluster

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// The subject of these is a set's key.
const (
	takeOverKind plan.Kind = "take-over-set"
	addKind      plan.Kind = "add-set"
	growKind     plan.Kind = "grow-set"
	shrinkKind   plan.Kind = "shrink-set"
	retireKind   plan.Kind = "retire-set"
)

// setPlanner plans for one group or fleet. A size is nil on the side that lacks the set.
type setPlanner struct {
	planner
	key, label string
	have, want *size
}

func (p setPlanner) stays() bool { return p.have != nil && p.want != nil }

func (p planner) eachSet(planners ...func(setPlanner)) {
	have, want := p.Have.sizes(), p.Want.sizes()
	for _, key := range inOrder(have, want) {
		set := setPlanner{planner: p, key: key, label: p.Want.label(key)}
		if size, ok := have[key]; ok {
			set.have = &size
		}
		if size, ok := want[key]; ok {
			set.want = &size
		}
		for _, planOne := range planners {
			planOne(set)
		}
	}
}

// addStep adds a step in the set's own lane, so that sets change side by side. One that is planned already is skipped.
func (p setPlanner) addStep(kind plan.Kind, s step) {
	if s.ID = kind.Of(p.key); p.Step(s.ID) == nil {
		p.AddInLane(p.key, s)
	}
}

// reviewRoom counts removed sets too, since EMR cannot delete them.
func (p planner) reviewRoom() {
	const mostGroups = 48
	groups := plan.Keys(p.Want.TaskInstanceGroups, p.Have.TaskInstanceGroups, p.Have.UndeclaredInstanceGroups)
	if len(groups) > mostGroups {
		p.Refuse(plan.At("taskInstanceGroups"), "the cluster would have %d task groups, removed ones included, and EMR allows %d.\n"+
			"Declare one of undeclaredInstanceGroups again instead.", len(groups), mostGroups)
	}
	for _, existing := range plan.Keys(p.Have.TaskInstanceFleets, p.Have.UndeclaredInstanceFleets) {
		for key := range plan.WithoutKey(p.Want.TaskInstanceFleets, existing) {
			p.Refuse(fleetPath(key), "the cluster has the task fleet %q, and EMR can neither delete it nor add a second.\n"+
				"Declare it under that name; its targets and instance types change in place.", existing)
		}
	}
}

// takeOver claims the declared task sets that exist undeclared. Their declared size applies even under a scaling policy.
func (p planner) takeOver() {
	have, want, left := p.Have, p.Want, p.Have.undeclared().sizes()
	keys := slices.DeleteFunc(inOrder(want.sizes()), func(key string) bool { _, exists := left[key]; return !exists })
	if len(keys) == 0 {
		return
	}
	for _, key := range keys {
		have.claim(key)
		p.AddInLane(key, step{
			ID: takeOverKind.Of(key), Text: "take over the existing " + want.label(key), Changes: plan.Overwrite(want.pathOf(key)...), Action: claimSet{key},
		})
	}
	have.Args = table.Complete(have.Args)
	p.StartFrom(have, want)
	p.affectsIDs()
	for _, key := range keys {
		p.Want.setSize(key, want.sizes()[key])
		for i, refusal := range p.Refusals {
			if want.pathOf(key).Contains(refusal.Path) {
				p.Refusals[i].Reason = want.label(key) + " still exists, and " + refusal.Reason
			}
		}
	}
}

func (p planner) affectsIDs() {
	if p.Want.usesFleets() {
		p.Affects("instanceFleetIds")
	} else {
		p.Affects("instanceGroupIds")
	}
}

func (p planner) amount(s size) string {
	if p.Want.usesFleets() {
		return fmt.Sprintf("%d On-Demand + %d Spot", s.OnDemand, s.Spot)
	}
	return strconv.Itoa(s.total())
}

// nodeItems is what it takes to add to a set. A fleet is counted in its capacity units.
func (p planner) nodeItems(key string, added size) (items []plan.LineItem) {
	item, group := plan.LineItem{For: key, Terms: plan.PayAsYouGo}, p.Want.groups()[key]
	if item.Type = strings.ToLower(group.InstanceType); group.market() == spot {
		item.Terms = plan.Spot
	}
	if p.Want.usesFleets() && p.Known(p.Want.settingsPath(key)) {
		names := ptr.Map(p.Want.fleets()[key].InstanceTypeConfigs, func(t InstanceTypeConfig) string { return strings.ToLower(t.InstanceType) })
		item.Type = "capacity unit of " + strings.Join(slices.Sorted(slices.Values(names)), " or ")
	}
	for i, path := range p.Want.sizePaths(key) {
		if item.Count = p.KnownNumber(added.markets()[i], path); item.Count != 0 {
			items = append(items, item)
		}
		item.Terms = plan.Spot
	}
	return items
}

func (p setPlanner) add() {
	if p.have != nil || !isTask(p.key) {
		return
	}
	sending, path := p.sending(), p.Want.pathOf(p.key)
	p.refuseMasks(sending)
	p.addStep(addKind, step{
		Text: fmt.Sprintf("add %s (0 -> %s)", p.label, p.amount(*p.want)), Changes: plan.Overwrite(path...),
		Risks: plan.Spends.If(p.want.total() > 0 || p.Want.scaled(p.key) || !p.Known(path)), Buys: p.nodeItems(p.key, *p.want), Action: addSet{p.key, sending},
	})
	p.affectsIDs()
}

// peak is the set's size between growing and shrinking. A fleet may do both, in different markets.
func (p setPlanner) peak() size {
	return size{max(p.have.OnDemand, p.want.OnDemand), max(p.have.Spot, p.want.Spot)}
}

func (p setPlanner) grow() {
	if !p.stays() {
		return
	}
	if peak := p.peak(); peak != *p.have {
		added := size{peak.OnDemand - p.have.OnDemand, peak.Spot - p.have.Spot}
		p.resize(growKind, *p.have, peak, step{Risks: plan.Spends, Buys: p.nodeItems(p.key, added)})
	} else if last := lastResize(p.Have.Journal, p.key); *p.have == *p.want && last != nil && !last.Done && !p.Have.finished() {
		// It asks for the right size already, so without this a timeout would be followed by a false success.
		p.addStep(last.ID().Kind, step{Text: "wait for " + p.label + " to finish an earlier change", Action: resizeSet{Key: p.key}})
	}
}

// lastResize returns the entry of the last step that set the size of a set, or nil.
func lastResize(journal *reconcile.Journal, key string) *reconcile.JournalEntry {
	for _, entry := range slices.Backward(journal.Steps) {
		if entry.Subject == key && slices.Contains([]plan.Kind{addKind, growKind, shrinkKind, retireKind}, entry.ID().Kind) {
			return &entry
		}
	}
	return nil
}

func (p setPlanner) shrink() {
	if !p.stays() || p.peak() == *p.want {
		return
	}
	nodes := p.Have.fleets()[p.key].mostNodes
	if factor := p.replicationFactor(); p.key == core && nodes(*p.want) < min(nodes(*p.have), factor) {
		path := groupPath(core).At("instanceCount")
		if p.Want.usesFleets() {
			path = fleetPath(core)
		}
		p.Refuse(path, "core nodes cannot shrink below the HDFS replication factor, %d (%s -> %s).\n"+
			"Keep %[1]d nodes, or lower dfs.replication in hdfs-site and the replication of existing files first.", factor, p.amount(*p.have), p.amount(*p.want))
	}
	p.resize(shrinkKind, p.peak(), *p.want, step{Risks: plan.Interrupts})
}

func (p setPlanner) resize(kind plan.Kind, from, to size, s step) {
	s.Text, s.Action = fmt.Sprintf("resize %s (%s -> %s)", p.label, p.amount(from), p.amount(to)), resizeSet{p.key, &to}
	for i, path := range p.Want.sizePaths(p.key) {
		if old, target := from.markets()[i], to.markets()[i]; old != target {
			s.Changes = append(s.Changes, plan.Change{Path: path, From: float64(old), To: float64(target)})
		}
	}
	p.addStep(kind, s)
}

func (p setPlanner) retire() {
	if p.want != nil || !isTask(p.key) {
		return
	}
	change := plan.Change{Path: p.Have.pathOf(p.key), From: float64(p.have.total()), To: 0.0}
	scaled := p.Have.scaled(p.key) || p.Previewed(autoscalingKind.Of(p.key))
	if scaled {
		change.From = plan.Undetermined{} // A size that a policy has chosen is no drift.
	}
	p.addStep(retireKind, step{
		Text: fmt.Sprintf("empty %s (%s -> 0) and stop managing it", p.label, p.amount(*p.have)), Changes: []plan.Change{change},
		Risks: plan.Interrupts.If(p.have.total() > 0 || scaled), Action: retireSet{p.key},
	})
	p.affectsIDs()
}

func (p planner) replicationFactor() (factor int) {
	for at, inForce := range p.Want.effective() {
		if set, err := strconv.Atoi(inForce["hdfs-site"+separator+"dfs.replication"]); err == nil && !isTask(at.set) {
			factor = max(factor, set)
		}
	}
	if factor > 0 || !p.Known(plan.At("configurations")) {
		return factor
	}
	return ptr.Value(p.Have.DefaultReplicationFactor)
}

// launchReplicationFactor is what EMR would choose for a launch of a. For a fleet it counts the fewest nodes possible.
func (a Args) launchReplicationFactor() int {
	switch nodes := a.sizes()[core].total() / a.fleets()[core].heaviest(); {
	case nodes >= 10:
		return 3
	case nodes >= 4:
		return 2
	}
	return 1
}
