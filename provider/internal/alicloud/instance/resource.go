// Package instance is clusters:alicloud:Instance.
package instance

import (
	"embed"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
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
		Module: "alicloud", Name: "Instance", Noun: "instance",
		Description: description, Source: source,
		DataLoss:  "its system disk will be lost, and so will its data disks, unless an earlier update has set their deleteWithInstance to false",
		Timeout:   30 * time.Minute,
		Exclusive: "privateIp",

		Validate:    validate,
		Admit:       admit,
		Align:       align,
		Classify:    classify,
		Plan:        planUpdate,
		Undeletable: undeletable,
		Cloud:       cloud{regional.New(client, func(a *Args) **string { return &a.Region })},
	})
}

// align leaves the public address to the bandwidth where the program does not mention it.
func align(have State, want *Args) {
	if want.AllocatePublicIP == nil {
		want.AllocatePublicIP = have.AllocatePublicIP
	}
}

func classify(_ State, want Args, change fields.Change) fields.Effect {
	if plan.At("imageId").Contains(change.Path) && ptr.Value(want.ReimageInPlace) {
		return fields.Update
	}
	return change.Effect
}
