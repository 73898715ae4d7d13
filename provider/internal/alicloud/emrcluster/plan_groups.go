package emrcluster

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// The subject of these is a group's name.
const (
	takeOverKind        plan.Kind = "take-over-group"
	addGroupKind        plan.Kind = "add-group"
	removeGroupKind     plan.Kind = "remove-group"
	growKind            plan.Kind = "grow-group"
	shrinkKind          plan.Kind = "shrink-group"
	growDisksKind       plan.Kind = "grow-disks"
	groupAttributesKind plan.Kind = "set-group-attributes"
	putPolicyKind       plan.Kind = "put-policy"
	removePolicyKind    plan.Kind = "remove-policy"
)

const maxGroups = 100

// elastic groups hold no cluster state: they may shrink, and choose their own payment type.
func (t NodeGroupType) elastic() bool { return t == task || t == gateway }

// groupPair is one group on both sides of the plan. A side is nil where the group is absent.
type groupPair struct {
	name       string
	have, want *NodeGroup
}

func (g groupPair) stays() bool { return g.have != nil && g.want != nil }

// autoscaled reports whether a policy owns the group's size. Normalize sees to that, except while the policy is unknown.
func (g groupPair) autoscaled() bool {
	return g.stays() && g.have.AutoScalingPolicy != nil && g.want.AutoScalingPolicy != nil
}

func (p planner) eachGroup(planners ...func(groupPair)) {
	for _, name := range plan.Keys(p.Have.NodeGroups, p.Want.NodeGroups) {
		pair := groupPair{name: name}
		if g, ok := p.Have.NodeGroups[name]; ok {
			pair.have = &g
		}
		if g, ok := p.Want.NodeGroups[name]; ok {
			pair.want = &g
		}
		for _, planOne := range planners {
			planOne(pair)
		}
	}
}

// addFor adds a step in the group's own lane, so that groups change side by side. One that is planned already is skipped.
func (p planner) addFor(g groupPair, kind plan.Kind, s step) {
	if s.ID = kind.Of(g.name); p.Step(s.ID) == nil {
		p.AddInLane(g.name, s)
	}
}

func (p planner) takeOver(g groupPair) {
	theirs, exists := p.Have.UndeclaredNodeGroups[g.name]
	if g.have != nil || !exists {
		return
	}
	p.addFor(g, takeOverKind, step{Text: "take over the existing group " + g.name, Changes: plan.Overwrite(groupPath(g.name)...), Action: takeOver{g.name}})
	p.Affects("nodeGroupIds")
	have := p.Have
	have.NodeGroups = plan.With(have.NodeGroups, g.name, theirs)
	p.StartFrom(have, p.Want)
}

// makeRoom brings forward the removals that cannot wait until all is added.
func (p planner) makeRoom(g groupPair) {
	if g.stays() && p.Want.prepaid(*g.want) {
		p.shrink(g)
	}
	if len(plan.Keys(p.Have.NodeGroups, p.Want.NodeGroups, p.Have.UndeclaredNodeGroups)) > maxGroups {
		p.removeGroup(g)
	}
}

func (p planner) addGroup(g groupPair) {
	if g.have != nil {
		return
	}
	s := step{
		Text: fmt.Sprintf("add %s group %s", g.want.NodeGroupType, g.name), Changes: plan.Overwrite(groupPath(g.name)...),
		Risks: (plan.Spends | plan.Irreversible).If(!g.want.NodeGroupType.elastic()), Action: addGroup{g.name, p.Want.groupConfig(g.name)},
	}
	if !p.Known(groupPath(g.name, "nodeGroupType")) {
		s.Text = "add group " + g.name
	}
	if p.Want.prepaid(*g.want) {
		p.requireTerms(g.name)
	}
	p.addFor(g, addGroupKind, s)
	p.Affects("nodeGroupIds")
}

func (p planner) removeGroup(g groupPair) {
	switch {
	case g.want != nil:
	case g.have.NodeCount == 0:
		p.addFor(g, removeGroupKind, step{Text: "remove the empty group " + g.name, Changes: plan.Overwrite(groupPath(g.name)...), Action: removeGroup{g.name}})
		p.Affects("nodeGroupIds")
	case g.have.NodeGroupType.elastic() && !p.Have.prepaid(*g.have):
		p.Refuse(groupPath(g.name), "a group that still has nodes cannot be removed (%s -> removed).\n"+
			"Set its nodeCount to 0, without a scaling policy, and run `pulumi up`; then remove it.", plan.Count(g.have.NodeCount, "node"))
	default:
		p.Refuse(groupPath(g.name), "a group that still has nodes cannot be removed (%s -> removed), and this one cannot shrink.\n"+
			"Keep it in the program.", plan.Count(g.have.NodeCount, "node"))
	}
}

func (p planner) shrink(g groupPair) {
	if !g.stays() || g.autoscaled() || g.want.NodeCount >= g.have.NodeCount {
		return
	}
	from, to := g.have.NodeCount, g.want.NodeCount
	advice := fmt.Sprintf("If it was grown outside Pulumi, run `pulumi refresh` and set %d.", from)
	switch path := groupPath(g.name, "nodeCount"); {
	case g.have.NodeGroupType == master:
		p.refuseMasterResize(g)
	case !g.have.NodeGroupType.elastic():
		p.Refuse(path, "a %s group cannot shrink (%d -> %d); only TASK and GATEWAY groups can.\n%s", g.have.NodeGroupType, from, to, advice)
	case p.Have.prepaid(*g.have):
		p.Refuse(path, "a Subscription group cannot shrink (%d -> %d); release its nodes in the console, or let them expire.\n%s", from, to, advice)
	default:
		text := fmt.Sprintf("remove %s from %s (%d -> %d)", plan.Count(from-to, "node"), g.name, from, to)
		p.addFor(g, shrinkKind, step{Text: text, Changes: p.Changes(path...), Risks: plan.Interrupts, Action: resize{Group: g.name, From: from, To: to}})
	}
}

func (p planner) grow(g groupPair) {
	from := ptr.Value(g.have).NodeCount
	if g.want == nil || g.autoscaled() || g.want.NodeCount <= from {
		return
	}
	if g.want.NodeGroupType == master && g.have != nil {
		p.refuseMasterResize(g)
		return
	}
	to, prepaid := g.want.NodeCount, p.Want.prepaid(*g.want)
	order, text := resize{Group: g.name, From: from, To: to}, fmt.Sprintf("add %s to %s (%d -> %d)", plan.Count(to-from, "node"), g.name, from, to)
	if prepaid {
		p.requireTerms(g.name)
		order.Terms = p.Want.terms(*g.want)
		text += " for " + order.Terms.term()
	}
	p.addFor(g, growKind, step{
		Text: text, Changes: p.Changes(groupPath(g.name, "nodeCount")...), Action: order,
		Risks: plan.Spends | plan.Irreversible.If(prepaid || !g.want.NodeGroupType.elastic()), Buys: []plan.LineItem{p.nodeItem(g, to-from)},
	})
}

func (p planner) refuseMasterResize(g groupPair) {
	p.Refuse(groupPath(g.name, "nodeCount"), "a MASTER group cannot be resized (%d -> %d).\n"+
		"Set %[1]d again; another number of masters needs a new cluster with another deployMode.", g.have.NodeCount, g.want.NodeCount)
}

func (p planner) growDisks(g groupPair) {
	if !g.stays() || len(g.have.DataDisks) == 0 || len(g.want.DataDisks) == 0 {
		return
	}
	disk, to := g.have.DataDisks[0], g.want.DataDisks[0].Size
	switch path := groupPath(g.name, "dataDisks", 0, "size"); {
	case to == disk.Size:
	case to < disk.Size:
		p.Refuse(path, "a disk cannot shrink (%d -> %d GiB).\nSet %[1]d again, or declare a new group with smaller disks.", disk.Size, to)
	case strings.HasPrefix(strings.ToLower(disk.Category), "local"):
		p.Refuse(path, "a %s disk is part of its machine and cannot grow (%d -> %d GiB).\nSet %[2]d again, and add nodes instead.", disk.Category, disk.Size, to)
	default:
		s := step{
			Text:    fmt.Sprintf("grow the data disks of %s (%d -> %d GiB)", g.name, disk.Size, to),
			Changes: p.Changes(groupPath(g.name, "dataDisks", "size")...), Risks: plan.Spends | plan.Irreversible, Action: growDisks{g.name, disk.Category, disk.Size, to},
		}
		if !g.autoscaled() {
			items := p.diskItems(g, p.nodeItem(g, g.have.NodeCount))
			s.Buys = items[len(items)-1:]
		}
		p.addFor(g, growDisksKind, s)
	}
}

func (p planner) groupAttributes(g groupPair) {
	if !g.stays() {
		return
	}
	var names []string
	var all []plan.Change
	set := setGroupAttributes{Group: g.name, Values: map[string]any{}}
	for _, attribute := range []struct {
		input, wire string
		value       any
	}{
		{"instanceTypes", "InstanceTypeList", g.want.InstanceTypes},
		{"spotStrategy", "EcsSpotStrategy", g.want.SpotStrategy},
		{"spotBidPrices", "SpotBidPrices", g.want.SpotBidPrices},
		{"spotInstanceRemedy", "SpotInstanceRemedy", ptr.Value(g.want.SpotInstanceRemedy)},
		{"nodeResizeStrategy", "NodeResizeStrategy", g.want.NodeResizeStrategy},
		{"costOptimizedConfig", "CostOptimizedConfig", g.want.CostOptimizedConfig},
		{"gracefulShutdown", "EnableGracefulDecommission", ptr.Value(g.want.GracefulShutdown)},
		{"ackConfig", "AckConfig", g.want.AckConfig},
	} {
		if changes := p.Changes(groupPath(g.name, attribute.input)...); len(changes) > 0 {
			names, all = append(names, attribute.input), append(all, changes...)
			set.Values[attribute.wire] = attribute.value
		}
	}
	if len(names) == 0 {
		return
	}
	text := fmt.Sprintf("update %s of %s", strings.Join(names, ", "), g.name)
	if later := plan.Without(names, []string{"spotInstanceRemedy", "gracefulShutdown", "ackConfig"}); len(later) == len(names) {
		text += " (new nodes only)"
	} else if len(later) > 0 {
		text += fmt.Sprintf(" (%s: new nodes only)", strings.Join(later, ", "))
	}
	if path := groupPath(g.name, "instanceTypes"); g.have.NodeGroupType == master && p.Differs(path...) {
		p.Refuse(path, "it applies to new nodes only, and a MASTER group never gets any (%s -> %s).\nRestore the old value; other masters need a new cluster.",
			strings.Join(g.have.InstanceTypes, ", "), strings.Join(g.want.InstanceTypes, ", "))
	}
	p.addFor(g, groupAttributesKind, step{Text: text, Changes: all, Action: set})
}
