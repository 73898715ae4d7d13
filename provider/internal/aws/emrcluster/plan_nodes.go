package emrcluster

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// setPlanner plans for one group or fleet, in a lane of its own.
type setPlanner struct {
	planner
	key, label string
	// sending is want with the overrides that EMR needs. reconfigured names the properties that change.
	sending      Args
	reconfigured []string
}

func (p planner) sets() {
	p.reviewRoom()
	left := p.have.undeclared().sizes()
	for _, key := range inOrder(p.want.sizes()) {
		if _, ok := left[key]; ok {
			p.have, p.want = p.reclaim(key)
		}
	}
	have, want := p.have.sizes(), p.want.sizes()
	sending, changed := p.want.overriding(p.have.LaunchConfigurations), reconfigured(p.have.Args, p.want)
	for _, key := range inOrder(want) {
		set := setPlanner{p, key, p.want.label(key), sending, changed[key]}
		if old, exists := have[key]; exists {
			set.change(old, want[key])
		} else if isTask(key) {
			set.add(want[key])
		}
	}
	for _, key := range inOrder(have) {
		if _, stays := want[key]; !stays && isTask(key) {
			setPlanner{planner: p, key: key, label: p.have.label(key)}.retire(have[key])
		}
	}
	for _, debt := range ptr.Value(p.have.Bookkeeping).Debts {
		if key := strings.TrimSuffix(debt, settingsDebt); !slices.Contains(plan.Keys(have, want), key) {
			p.Add(step{Key: "forget " + debt, Text: "stop waiting for " + p.have.label(key), Lane: key, Action: forgetSet{debt}})
		}
	}
}

// reviewRoom counts removed sets too, since EMR cannot delete them.
func (p planner) reviewRoom() {
	const mostGroups = 48
	groups := plan.Keys(p.want.TaskInstanceGroups, p.have.TaskInstanceGroups, p.have.UndeclaredInstanceGroups)
	if len(groups) > mostGroups {
		p.Refuse(plan.At("taskInstanceGroups"), "the cluster would have %d task groups, removed ones included, and EMR allows %d.\n"+
			"Declare one of undeclaredInstanceGroups again instead.", len(groups), mostGroups)
	}
	for _, existing := range plan.Keys(p.have.TaskInstanceFleets, p.have.UndeclaredInstanceFleets) {
		for key := range without(p.want.TaskInstanceFleets, existing) {
			p.Refuse(fleetPath(key), "the cluster has the task fleet %q, and EMR can neither delete it nor add a second.\n"+
				"Declare it under that name; its targets and instance types change in place.", existing)
		}
	}
}

// reclaim takes over a task set that exists but was not declared. It returns both sides as if it always had been,
// except that the declared size applies even under a scaling policy.
func (p planner) reclaim(key string) (State, Args) {
	have, want := p.have, p.want
	have.claim(key)
	alignNodes(have.Args, &want)
	want, changes := table.Diff(have.Args, want, fields.Options{Unknown: p.Unknown})
	for _, change := range changes {
		if change.Effect == fields.Refuse && !change.Unknown && want.pathOf(key).Contains(change.Path) {
			p.Refuse(change.Path, "%s still exists, and the API cannot change this (%s).\n%s", want.label(key), change.Values(), wayOut(change.Path))
		}
	}
	have.Args = table.Complete(have.Args)
	p.Add(step{Key: "claim " + key, Text: "take over the existing " + want.label(key), Lane: key, Action: claimSet{key}})
	p.affectsIDs()
	return have, want
}

func (p planner) affectsIDs() {
	if p.want.usesFleets() {
		p.Affects("instanceFleetIds")
	} else {
		p.Affects("instanceGroupIds")
	}
}

func (p setPlanner) step(verb, text string, marks plan.Marks, a action) {
	p.Add(step{Key: verb + " " + p.key, Text: text, Marks: marks, Lane: p.key, Action: a})
}

func markIf(condition bool, marks plan.Marks) plan.Marks {
	if condition {
		return marks
	}
	return 0
}

func (p setPlanner) amount(s size) string {
	if p.want.usesFleets() {
		return fmt.Sprintf("%d On-Demand + %d Spot", s.OnDemand, s.Spot)
	}
	return strconv.Itoa(s.total())
}

func (p setPlanner) refuseMasks() {
	own := p.sending
	own.Configurations = nil
	refuseMasks(own.effective(), p.key, p.want.pathOf(p.key), &p.Review)
}

func (p setPlanner) add(target size) {
	p.refuseMasks()
	marks := markIf(target.total() > 0 || p.want.scaled(p.key) || !p.Known(p.want.pathOf(p.key)), plan.Spends)
	p.step("add", fmt.Sprintf("add %s (0 -> %s)", p.label, p.amount(target)), marks, addSet{p.key, p.sending})
	p.affectsIDs()
}

func (p setPlanner) change(old, target size) {
	before, policy := p.have.groups()[p.key].AutoscalingPolicy, p.want.groups()[p.key].AutoscalingPolicy
	if before != nil && policy == nil {
		p.removePolicy()
	}
	p.modify(old) // New nodes should start with the new settings, and a lower replication factor lets more of them go.
	if old != target {
		p.resize(old, target)
	} else if p.have.Owes(p.key) {
		p.step("await", "wait for "+p.label+" to finish an earlier change", 0, awaitSet{p.key})
	}
	if policy != nil && !reflect.DeepEqual(before, policy) {
		text := fmt.Sprintf("set auto scaling of %s to %d-%d nodes", p.label, policy.Constraints.MinCapacity, policy.Constraints.MaxCapacity)
		p.step("put policy of", text, plan.Spends, setAutoscaling{p.key, policy})
	}
}

func (p setPlanner) removePolicy() {
	p.step("remove policy of", "remove the auto scaling policy of "+p.label, 0, setAutoscaling{Key: p.key})
}

// modify changes what a set is made of: its settings, and a fleet's instance types and resize specifications.
func (p setPlanner) modify(current size) {
	old, fleet := p.have.fleets()[p.key], p.want.fleets()[p.key]
	newTypes := !sameHardware(old.InstanceTypeConfigs, fleet.InstanceTypeConfigs)
	newResizing := !reflect.DeepEqual(old.ResizeSpecifications, fleet.ResizeSpecifications)
	reconfigures := len(p.reconfigured) > 0 || p.have.Owes(p.key+settingsDebt)
	if !reconfigures && !newTypes && !newResizing {
		return
	}
	text := "update the instance types or resize specifications of " + p.label
	if reconfigures {
		text = fmt.Sprintf("reconfigure %s (%s)", p.label, cmp.Or(named(p.reconfigured), "to finish an earlier change"))
		if newTypes || newResizing {
			text += ", and update its instance types or resize specifications"
		}
		if why := p.have.whyNotReconfigurable(); why != "" {
			p.Refuse(p.want.pathOf(p.key), "%s.\n%s", why, wayOut(p.want.pathOf(p.key)))
		}
	}
	if reconfigures || newTypes {
		p.refuseMasks()
	}
	var a action = reconfigureGroup{p.key, p.sending}
	if p.want.usesFleets() {
		a = modifyFleet{p.key, p.sending, newTypes, newResizing, reconfigures}
	}
	p.step("modify", text, markIf(reconfigures && current.total() > 0, plan.Interrupts), a)
}

func (p setPlanner) resize(old, target size) {
	nodes := p.have.fleets()[p.key].mostNodes
	if factor := p.replicationFactor(); p.key == core && nodes(target) < min(nodes(old), factor) {
		path := groupPath(core).At("instanceCount")
		if p.want.usesFleets() {
			path = fleetPath(core)
		}
		p.Refuse(path, "core nodes cannot shrink below the HDFS replication factor, %d (%s -> %s).\n"+
			"Keep %[1]d nodes, or lower dfs.replication in hdfs-site and the replication of existing files first.", factor, p.amount(old), p.amount(target))
	}
	marks := markIf(target.OnDemand > old.OnDemand || target.Spot > old.Spot, plan.Spends) |
		markIf(target.OnDemand < old.OnDemand || target.Spot < old.Spot, plan.Interrupts)
	p.step("resize", fmt.Sprintf("resize %s (%s -> %s)", p.label, p.amount(old), p.amount(target)), marks, resizeSet{p.key, target})
}

func (p setPlanner) retire(old size) {
	if p.have.groups()[p.key].AutoscalingPolicy != nil {
		p.removePolicy()
	}
	text := fmt.Sprintf("empty %s (%s -> 0) and stop managing it", p.label, p.amount(old))
	p.step("retire", text, markIf(old.total() > 0 || p.have.scaled(p.key), plan.Interrupts), retireSet{p.key})
	p.affectsIDs()
}

func (p planner) replicationFactor() (factor int) {
	for at, inForce := range p.want.effective() {
		if set, err := strconv.Atoi(inForce["hdfs-site"+separator+"dfs.replication"]); err == nil && !isTask(at.set) {
			factor = max(factor, set)
		}
	}
	if factor > 0 || !p.Known(plan.At("configurations")) {
		return factor
	}
	return ptr.Value(p.have.DefaultReplicationFactor)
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
