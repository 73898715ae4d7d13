package emrcluster

import (
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
)

// setAttributes holds the new values. Nil leaves an attribute alone.
type setAttributes struct {
	ClusterName        *string `wire:"ClusterName"`
	Description        *string `wire:"Description"`
	LogCollectStrategy *string `wire:"LogCollectStrategy"`
	DeletionProtection *bool   `wire:"DeletionProtection"`
}

func (a setAttributes) Writes(s session) []write {
	return []write{s.emr.Set("UpdateClusterAttribute", s.params(alicloud.Fields(a)))}
}

func (s session) Subject() tags.Subject {
	return tags.Subject{API: s.emr, Type: "cluster", ID: s.ID, IDs: "ResourceIds", Keys: "TagKeys", Tags: "Tags", Journal: s.State().Journal}
}
