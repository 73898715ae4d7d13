package emrcluster

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const (
	attributesKind    plan.Kind = "set-attributes"
	resourceGroupKind plan.Kind = "join-resource-group"
	tagsKind          plan.Kind = "edit-tags"
)

type (
	action = reconcile.Action[session]
	step   = plan.Step[action]
	write  = reconcile.Write
)

// planner has a method for each kind of step, which also makes the refusals that go with it.
type planner struct {
	*reconcile.Planner[Args, State, session]
}

func (resource) Plan(run *reconcile.Planner[Args, State, session]) {
	p := planner{run}
	if !p.Exists {
		p.launch()
	}
	p.eachGroup(p.takeOver)
	p.reviewPaymentMix()
	p.attributes()

	// A group that is to be prepaid must lose its policy and its surplus nodes first.
	p.eachGroup(p.removePolicy, p.makeRoom)
	p.conversions()
	p.renewal()

	// Settings and scripts may name new groups, and must be in place before new nodes start.
	p.Barrier()
	p.eachGroup(p.addGroup)
	p.configs()
	p.scripts()

	// No capacity goes until all that is added has come.
	p.eachGroup(p.groupAttributes, p.growDisks, p.grow, p.raisePolicy)
	p.Barrier()
	p.eachGroup(p.shrink, p.putPolicy, p.removeGroup)
}

func (p planner) attributes() {
	if names, changes := p.Changed(nil, "clusterName", "description", "logCollectStrategy", "deletionProtection"); len(names) > 0 {
		var set setAttributes
		if p.Differs("clusterName") {
			set.ClusterName = p.Want.ClusterName
		}
		if p.Differs("description") {
			set.Description = new(ptr.Value(p.Want.Description))
		}
		if p.Differs("logCollectStrategy") {
			set.LogCollectStrategy = p.Want.LogCollectStrategy.text()
		}
		if p.Differs("deletionProtection") {
			set.DeletionProtection = new(ptr.Value(p.Want.DeletionProtection))
		}
		risks := plan.Unprotects.If(set.DeletionProtection != nil && !*set.DeletionProtection)
		p.Add(step{ID: attributesKind.ID(), Text: "update " + strings.Join(names, ", "), Changes: changes, Risks: risks, Action: set})
	}
	if changes := p.Changes("resourceGroupId"); len(changes) > 0 {
		id := *p.Want.ResourceGroupID
		p.Add(step{ID: resourceGroupKind.ID(), Text: "move to resource group " + id, Changes: changes, Action: joinResourceGroup{id}})
	}
	if edit := tags.Between(p.Have.Tags, p.Want.Tags); !edit.Empty() {
		p.Add(step{ID: tagsKind.ID(), Text: fmt.Sprintf("update tags (%s)", edit), Changes: p.Changes("tags"), Action: editTags{edit}})
	}
}
