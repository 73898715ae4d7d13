// Package emrcluster is clusters:alicloud:EmrCluster.
package emrcluster

import (
	"embed"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

var (
	//go:embed resource.md
	description string
	//go:embed args*.go
	source embed.FS
)

// New returns the resource. client is first called when the cloud is needed.
func New(client func() *alicloud.Client) *lifecycle.Resource {
	return lifecycle.New(lifecycle.Spec[Args, State, action]{
		Module: "alicloud", Name: "EmrCluster", Noun: "cluster",
		Description: description, Source: source,
		DataLoss: "all data on its nodes, HDFS included, will be lost",
		Timeout:  2 * time.Hour,

		Validate:    validate,
		Admit:       admit,
		Align:       align,
		Plan:        planUpdate,
		Undeletable: undeletable,
		WayOut: func(plan.Path) string {
			return "Restore the old value, or declare a new group under another name and move the work there."
		},
		Cloud: cloud{regional.New(client, func(a *Args) **string { return &a.Region })},
	})
}
