package emrcluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// action is the plain data of a step, with the way to carry it out.
type action interface {
	apply(context.Context, session) error
}

type step = plan.Step[action]

// planner holds one planning run. Each of its methods adds one kind of step, or the refusals that go with it.
type planner struct {
	*plan.Plan[action]
	have State
	want Args
}

func planUpdate(have State, want Args, result *plan.Plan[action]) {
	p := planner{result, have, want}
	reviewPaymentMix(want, &p.Review)
	p.attributes()

	// A group that is to be prepaid must lose its policy and its surplus nodes first.
	p.eachGroup(p.removePolicy, p.shrink)
	p.conversions()
	p.renewal()

	// Settings and scripts may name new groups, and must be in place before new nodes start.
	p.eachGroup(p.addGroup)
	p.configs()
	p.scripts()
	p.eachGroup(p.groupAttributes, p.growDisks, p.grow, p.putPolicy, p.removeGroup)
}

func (p planner) attributes() {
	var changed []string
	var set setAttributes
	differs := func(input string) bool {
		if p.Differs(input) {
			changed = append(changed, input)
		}
		return p.Differs(input)
	}
	if differs("clusterName") {
		set.ClusterName = p.want.ClusterName
	}
	if differs("description") {
		set.Description = new(ptr.Value(p.want.Description))
	}
	if differs("logCollectStrategy") {
		set.LogCollectStrategy = p.want.LogCollectStrategy.text()
	}
	if differs("deletionProtection") {
		set.DeletionProtection = new(ptr.Value(p.want.DeletionProtection))
	}
	if len(changed) > 0 {
		p.Add(step{Key: "set attributes", Text: "update " + strings.Join(changed, ", "), Action: set})
	}
	if p.Differs("resourceGroupId") {
		id := *p.want.ResourceGroupID
		p.Add(step{Key: "join resource group", Text: "move to resource group " + id, Action: joinResourceGroup{id}})
	}
	if edit := tags.Between(p.have.Tags, p.want.Tags); !edit.Empty() {
		p.Add(step{Key: "edit tags", Text: fmt.Sprintf("update tags (%s)", edit), Action: editTags{edit}})
	}
}
