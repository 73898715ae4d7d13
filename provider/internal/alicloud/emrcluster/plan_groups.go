package emrcluster

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// elastic groups hold no cluster state: they may shrink, and choose their own payment type.
func (t NodeGroupType) elastic() bool { return t == task || t == gateway }

// groupPair is one group on both sides of the plan. A side is nil where the group is absent.
type groupPair struct {
	name       string
	have, want *NodeGroup
}

func (g groupPair) stays() bool { return g.have != nil && g.want != nil }

// autoscaled reports whether a policy owns the group's size. Align sees to that, except while the policy is unknown.
func (g groupPair) autoscaled() bool {
	return g.stays() && g.have.AutoScalingPolicy != nil && g.want.AutoScalingPolicy != nil
}

func (p planner) eachGroup(planners ...func(groupPair)) {
	for _, name := range plan.Keys(p.have.NodeGroups, p.want.NodeGroups) {
		pair := groupPair{name: name}
		if g, ok := p.have.NodeGroups[name]; ok {
			pair.have = &g
		}
		if g, ok := p.want.NodeGroups[name]; ok {
			pair.want = &g
		}
		for _, planOne := range planners {
			planOne(pair)
		}
	}
}

// addFor adds a step in the group's own lane, so that groups change side by side.
func (p planner) addFor(g groupPair, verb string, s step) {
	s.Key, s.Lane = verb+" "+g.name, "group "+g.name
	p.Add(s)
}

func (p planner) addGroup(g groupPair) {
	if g.have != nil {
		return
	}
	s := step{Text: fmt.Sprintf("add %s group %s", g.want.NodeGroupType, g.name), Action: addGroup{g.name, p.want.groupConfig(g.name)}}
	if !p.Known(groupPath(g.name, "nodeGroupType")) {
		s.Text = "add group " + g.name
	}
	if !g.want.NodeGroupType.elastic() {
		s.Marks = plan.Spends | plan.Irreversible
	}
	if p.want.prepaid(*g.want) {
		demandTerms(p.want, g.name, &p.Review)
	}
	p.addFor(g, "add the group", s)
	p.Affects("nodeGroupIds")
}

func (p planner) removeGroup(g groupPair) {
	switch {
	case g.want != nil:
	case g.have.NodeCount == 0:
		p.addFor(g, "remove the group", step{Text: "remove the empty group " + g.name, Action: removeGroup{g.name}})
		p.Affects("nodeGroupIds")
	case g.have.NodeGroupType.elastic() && !p.have.prepaid(*g.have):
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
	wayOut := fmt.Sprintf("If it was grown outside Pulumi, run `pulumi refresh` and set %d.", from)
	switch path := groupPath(g.name, "nodeCount"); {
	case g.have.NodeGroupType == master:
		p.refuseMasterResize(g)
	case !g.have.NodeGroupType.elastic():
		p.Refuse(path, "a %s group cannot shrink (%d -> %d); only TASK and GATEWAY groups can.\n%s", g.have.NodeGroupType, from, to, wayOut)
	case p.have.prepaid(*g.have):
		p.Refuse(path, "a Subscription group cannot shrink (%d -> %d); release its nodes in the console, or let them expire.\n%s", from, to, wayOut)
	default:
		p.addFor(g, "shrink", step{
			Text: fmt.Sprintf("remove %s from %s (%d -> %d)", plan.Count(from-to, "node"), g.name, from, to),
			From: strconv.Itoa(from), Marks: plan.Interrupts, Action: resize{Group: g.name, To: to},
		})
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
	to, marks := g.want.NodeCount, plan.Spends
	action := resize{Group: g.name, To: to, Grow: true}
	if p.want.prepaid(*g.want) {
		demandTerms(p.want, g.name, &p.Review)
		action.Terms, marks = p.want.terms(*g.want), marks|plan.Irreversible
	}
	p.addFor(g, "grow", step{
		Text: fmt.Sprintf("add %s to %s (%d -> %d)", plan.Count(to-from, "node"), g.name, from, to),
		From: strconv.Itoa(from), Marks: marks, Action: action,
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
		p.addFor(g, "grow the disks of", step{
			Text: fmt.Sprintf("grow the data disks of %s (%d -> %d GiB)", g.name, disk.Size, to),
			From: strconv.Itoa(disk.Size), Marks: plan.Spends | plan.Irreversible, Action: growDisks{g.name, disk.Category, to},
		})
	}
}

func (p planner) groupAttributes(g groupPair) {
	if !g.stays() {
		return
	}
	var changed []string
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
		if p.Differs(groupPath(g.name, attribute.input)...) {
			changed = append(changed, attribute.input)
			set.Values[attribute.wire] = attribute.value
		}
	}
	if len(changed) > 0 {
		p.addFor(g, "update the group", step{Text: fmt.Sprintf("update %s of %s", strings.Join(changed, ", "), g.name), Action: set})
	}
}

func (p planner) removePolicy(g groupPair) {
	if ptr.Value(g.have).AutoScalingPolicy != nil && ptr.Value(g.want).AutoScalingPolicy == nil {
		p.addFor(g, "remove the policy of", step{Text: "remove the scaling policy of " + g.name, Action: removePolicy{g.name}})
	}
}

func (p planner) putPolicy(g groupPair) {
	if policy := ptr.Value(g.want).AutoScalingPolicy; policy != nil && p.Differs(groupPath(g.name, "autoScalingPolicy")...) {
		p.addFor(g, "put the policy of", step{Text: "put the scaling policy of " + g.name, Action: putPolicy{g.name, *policy}})
	}
}
