package tags

import (
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Subject is a resource as its product's calls name it.
type Subject struct {
	API      alicloud.API
	Type, ID string
	// IDs, Keys and Tags are the product's names for those lists.
	IDs, Keys, Tags string
	Journal         *reconcile.Journal
}

// Session is the session of a resource that has tags and a resource group.
type Session interface{ Subject() Subject }

// Plan adds the steps for the inputs resourceGroupId and tags.
func Plan[A, S any, C Session](p *reconcile.Planner[A, S, C], groupID *string, have, want map[string]string) {
	id, edit := ptr.Value(groupID), plan.EditMap(have, want)
	p.Set("resourceGroupId", plan.Step[reconcile.Action[C]]{ID: plan.ID("join-resource-group"), Text: "move to resource group " + id, Action: joinGroup[C]{id}})
	p.Set("tags", plan.Step[reconcile.Action[C]]{ID: plan.ID("edit-tags"), Text: fmt.Sprintf("update tags (%s)", edit), Action: editTags[C]{edit, len(want)}})
}

// Removal returns the action that takes one tag off.
func Removal[C Session](key string) reconcile.Action[C] {
	return editTags[C]{MapEdit: plan.MapEdit{Remove: []string{key}}}
}

type joinGroup[C Session] struct{ ID string }

func (a joinGroup[C]) Writes(session C) []reconcile.Write {
	s := session.Subject()
	return []reconcile.Write{s.API.Set("JoinResourceGroup", alicloud.Params{"ResourceType": s.Type, "ResourceId": s.ID, "ResourceGroupId": a.ID})}
}

type editTags[C Session] struct {
	plan.MapEdit
	// Total is the number of tags afterwards.
	Total int
}

// Writes removes first, and includes the creation tag if that is in the way of the last tag.
func (a editTags[C]) Writes(session C) (writes []reconcile.Write) {
	s, remove := session.Subject(), a.Remove
	if a.Total >= Limit && s.Journal.CreationTag != nil {
		remove = append(slices.Clone(remove), *s.Journal.CreationTag)
	}
	for keys := range slices.Chunk(remove, Limit) {
		writes = append(writes, s.API.Set("UntagResources", alicloud.Params{"ResourceType": s.Type, s.IDs: []string{s.ID}, s.Keys: keys}))
	}
	if len(a.Set) > 0 {
		writes = append(writes, s.API.Set("TagResources", alicloud.Params{"ResourceType": s.Type, s.IDs: []string{s.ID}, s.Tags: List(a.Set)}))
	}
	return writes
}
