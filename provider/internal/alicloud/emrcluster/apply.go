package emrcluster

import (
	"context"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// setAttributes holds the new values. Nil leaves an attribute alone.
type setAttributes struct {
	ClusterName, Description, LogCollectStrategy *string
	DeletionProtection                           *bool
}

func (a setAttributes) apply(ctx context.Context, s session) error {
	return s.emr.Call(ctx, "UpdateClusterAttribute", s.params(alicloud.Fields(a)), nil)
}

type joinResourceGroup struct{ ID string }

func (a joinResourceGroup) apply(ctx context.Context, s session) error {
	return s.emr.Call(ctx, "JoinResourceGroup", alicloud.Params{"ResourceType": "cluster", "ResourceId": s.ID, "ResourceGroupId": a.ID}, nil)
}

type editTags struct {
	Edit plan.MapEdit
	// Total is the number of tags afterwards.
	Total int
}

func (a editTags) apply(ctx context.Context, s session) error {
	call := func(action, name string, value any) error {
		return s.emr.Call(ctx, action, alicloud.Params{"ResourceType": "cluster", "ResourceIds": []string{s.ID}, name: value}, nil)
	}
	edit := tags.MakeRoom(a.Edit, a.Total, s.State().Books)
	for keys := range slices.Chunk(edit.Remove, tags.Limit) {
		if err := call("UntagResources", "TagKeys", keys); err != nil {
			return err
		}
	}
	if len(edit.Set) == 0 {
		return nil
	}
	return call("TagResources", "Tags", tags.List(edit.Set))
}
