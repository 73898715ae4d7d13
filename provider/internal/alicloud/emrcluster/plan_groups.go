package emrcluster

import (
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// The subject of these is a group's name.
const (
	addGroupKind    plan.Kind = "add-group"
	removeGroupKind plan.Kind = "remove-group"
	growKind        plan.Kind = "grow-group"
	shrinkKind      plan.Kind = "shrink-group"
	growDisksKind   plan.Kind = "grow-disks"
)

const maxGroups = 100

// elastic groups hold no cluster state: they may shrink, and choose their own payment type.
func (t NodeGroupType) elastic() bool { return t == task || t == gateway }

type groupPair = plan.Pair[NodeGroup]

// autoscaled reports whether a policy owns the group's size. Normalize sees to that, except while the policy is unknown.
func autoscaled(g groupPair) bool {
	return g.Stays() && g.Have.AutoScalingPolicy != nil && g.Want.AutoScalingPolicy != nil
}

func (p planner) eachGroup(planners ...func(groupPair)) {
	plan.EachPair(plan.Keys(p.Have.NodeGroups, p.Want.NodeGroups), p.Have.NodeGroups, p.Want.NodeGroups, planners...)
}

func (p planner) takeOver(g groupPair) {
	theirs, exists := p.Have.UndeclaredNodeGroups[g.Key]
	if g.Have != nil || !exists {
		return
	}
	p.AddInLane(step{
		ID: plan.Kind("take-over-group").Of(g.Key), Text: "take over the existing group " + g.Key,
		Changes: plan.Overwrite(groupPath(g.Key)...), Action: takeOver{g.Key},
	})
	p.Affects("nodeGroupIds")
	have := p.Have
	have.NodeGroups = plan.With(have.NodeGroups, g.Key, theirs)
	p.StartFrom(have, p.Want)
}

// makeRoom brings forward the removals that cannot wait until all is added.
func (p planner) makeRoom(g groupPair) {
	if g.Stays() && p.Want.prepaid(*g.Want) {
		p.shrink(g)
	}
	if len(plan.Keys(p.Have.NodeGroups, p.Want.NodeGroups, p.Have.UndeclaredNodeGroups)) > maxGroups {
		p.removeGroup(g)
	}
}

func (p planner) addGroup(g groupPair) {
	if g.Have != nil {
		return
	}
	s := step{
		ID: addGroupKind.Of(g.Key), Text: fmt.Sprintf("add %s group %s", g.Want.NodeGroupType, g.Key), Changes: plan.Overwrite(groupPath(g.Key)...),
		Risks: (plan.Spends | plan.Irreversible).If(!g.Want.NodeGroupType.elastic()), Action: addGroup{g.Key, p.Want.groupConfig(g.Key)},
	}
	if !p.Known(groupPath(g.Key, "nodeGroupType")) {
		s.Text = "add group " + g.Key
	}
	p.reviewNewGroup(g)
	p.AddInLane(s)
	p.Affects("nodeGroupIds")
}

// reviewNewGroup requires what only the purchase of a group needs.
func (p planner) reviewNewGroup(g groupPair) {
	if p.Want.prepaid(*g.Want) {
		p.requireTerms(g.Key)
	}
	if len(g.Want.VSwitchIDs) == 0 && g.Want.AckConfig == nil && p.Known(groupPath(g.Key, "ackConfig"), groupPath(g.Key, "vswitchIds")) {
		p.Refuse(groupPath(g.Key, "vswitchIds"), "is unset, but EMR picks no vSwitch for a new group.\nName one in the cluster's zone.")
	}
}

func (p planner) removeGroup(g groupPair) {
	switch {
	case g.Want != nil:
	case g.Have.NodeCount == 0:
		p.AddInLane(step{
			ID: removeGroupKind.Of(g.Key), Text: "remove the empty group " + g.Key,
			Changes: plan.Overwrite(groupPath(g.Key)...), Action: removeGroup{g.Key},
		})
		p.Affects("nodeGroupIds")
	case g.Have.NodeGroupType.elastic() && !p.Have.prepaid(*g.Have):
		p.Refuse(groupPath(g.Key), "a group that still has nodes cannot be removed (%s -> removed).\n"+
			"Set its nodeCount to 0, without a scaling policy, and run `pulumi up`; then remove it.", plan.Count(g.Have.NodeCount, "node"))
	default:
		p.Refuse(groupPath(g.Key), "a group that still has nodes cannot be removed (%s -> removed), and this one cannot shrink.\n"+
			"Keep it in the program.", plan.Count(g.Have.NodeCount, "node"))
	}
}

func (p planner) shrink(g groupPair) {
	if !g.Stays() || autoscaled(g) || g.Want.NodeCount >= g.Have.NodeCount {
		return
	}
	from, to := g.Have.NodeCount, g.Want.NodeCount
	advice := fmt.Sprintf("If it was grown outside Pulumi, run `pulumi refresh` and set %d.", from)
	switch path := groupPath(g.Key, "nodeCount"); {
	case g.Have.NodeGroupType == master:
		p.refuseMasterResize(g)
	case !g.Have.NodeGroupType.elastic():
		p.Refuse(path, "a %s group cannot shrink (%d -> %d); only TASK and GATEWAY groups can.\n%s", g.Have.NodeGroupType, from, to, advice)
	case p.Have.prepaid(*g.Have):
		p.Refuse(path, "a Subscription group cannot shrink (%d -> %d); release its nodes in the console, or let them expire, "+
			"and then run `pulumi refresh`.\n%s", from, to, advice)
	default:
		text := fmt.Sprintf("remove %s from %s (%d -> %d)", plan.Count(from-to, "node"), g.Key, from, to)
		p.AddInLane(step{ID: shrinkKind.Of(g.Key), Text: text, Changes: p.Changes(path...), Risks: plan.Interrupts, Action: resize{Group: g.Key, From: from, To: to}})
	}
}

func (p planner) grow(g groupPair) {
	from := ptr.Value(g.Have).NodeCount
	if g.Want == nil || autoscaled(g) || g.Want.NodeCount <= from {
		return
	}
	if g.Want.NodeGroupType == master && g.Have != nil {
		p.refuseMasterResize(g)
		return
	}
	to, prepaid := g.Want.NodeCount, p.Want.prepaid(*g.Want)
	order, text := resize{Group: g.Key, From: from, To: to}, fmt.Sprintf("add %s to %s (%d -> %d)", plan.Count(to-from, "node"), g.Key, from, to)
	if prepaid {
		p.requireTerms(g.Key)
		order.Terms = p.Want.terms(*g.Want)
		text += " for " + order.Terms.term()
	}
	p.AddInLane(step{
		ID: growKind.Of(g.Key), Text: text, Changes: p.Changes(groupPath(g.Key, "nodeCount")...), Action: order,
		Risks: plan.Spends | plan.Irreversible.If(prepaid || !g.Want.NodeGroupType.elastic()), Buys: []plan.LineItem{p.nodeItem(g, to-from)},
	})
}

func (p planner) refuseMasterResize(g groupPair) {
	p.Refuse(groupPath(g.Key, "nodeCount"), "a MASTER group cannot be resized (%d -> %d).\n"+
		"Set %[1]d again; another number of masters needs a new cluster with another deployMode.", g.Have.NodeCount, g.Want.NodeCount)
}

func (p planner) growDisks(g groupPair) {
	if !g.Stays() || len(g.Have.DataDisks) == 0 || len(g.Want.DataDisks) == 0 {
		return
	}
	disk, to := g.Have.DataDisks[0], g.Want.DataDisks[0].Size
	switch path := groupPath(g.Key, "dataDisks", 0, "size"); {
	case to == disk.Size:
	case to < disk.Size:
		p.Refuse(path, "a disk cannot shrink (%d -> %d GiB).\nSet %[1]d again, or declare a new group with smaller disks.", disk.Size, to)
	case disk.isLocal():
		p.Refuse(path, "a %s disk is part of its machine and cannot grow (%d -> %d GiB).\nSet %[2]d again, and add nodes instead.", disk.Category, disk.Size, to)
	default:
		s := step{
			ID: growDisksKind.Of(g.Key), Text: fmt.Sprintf("grow the data disks of %s (%d -> %d GiB)", g.Key, disk.Size, to),
			Changes: p.Changes(groupPath(g.Key, "dataDisks", "size")...), Risks: plan.Spends | plan.Irreversible, Action: growDisks{g.Key, disk.Category, disk.Size, to},
		}
		nodes := p.nodeItem(g, g.Have.NodeCount)
		if autoscaled(g) && !p.Live() {
			nodes.Count = plan.NotKnown
		}
		items := p.diskItems(g, nodes)
		s.Buys = items[len(items)-1:]
		p.AddInLane(s)
	}
}
