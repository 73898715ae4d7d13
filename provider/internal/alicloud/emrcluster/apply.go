package emrcluster

import (
	"context"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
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

type editTags struct{ tags.Edit }

func (a editTags) apply(ctx context.Context, s session) error {
	return a.Send(s.State().Books, "TagKeys", "Tags", func(action, name string, value any) error {
		return s.emr.Call(ctx, action, alicloud.Params{"ResourceType": "cluster", "ResourceIds": []string{s.ID}, name: value}, nil)
	})
}
