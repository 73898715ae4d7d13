package emrcluster

import (
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
)

// setAttributes holds the new values. Nil leaves an attribute alone.
type setAttributes struct {
	ClusterName, Description, LogCollectStrategy *string
	DeletionProtection                           *bool
}

func (a setAttributes) Writes(s session) []write {
	return []write{s.emr.Set("UpdateClusterAttribute", s.params(alicloud.Fields(a)))}
}

type joinResourceGroup struct{ ID string }

func (a joinResourceGroup) Writes(s session) []write {
	return []write{s.emr.Set("JoinResourceGroup", alicloud.Params{"ResourceType": "cluster", "ResourceId": s.ID, "ResourceGroupId": a.ID})}
}

type editTags struct{ tags.Edit }

func (a editTags) Writes(s session) []write {
	return a.Edit.Writes(s.State().Journal, "TagKeys", "Tags", func(action, name string, value any) write {
		return s.emr.Set(action, alicloud.Params{"ResourceType": "cluster", "ResourceIds": []string{s.ID}, name: value})
	})
}
