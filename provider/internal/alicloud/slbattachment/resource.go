// Package slbattachment is clusters:alicloud:SlbAttachment.
//
// An attachment is not a thing in the cloud, only some entries in a balancer's list. Each entry's description holds
// its owner's random token. A successor writes its own token there, so its predecessor finds nothing left to detach.
package slbattachment

import (
	"embed"
	"sync"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/regional"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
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
		Module: "alicloud", Name: "SlbAttachment", Noun: "attachment",
		Description: description, Source: source,
		Timeout:      15 * time.Minute,
		IDFromInputs: true,

		Validate: validate,
		Plan:     planUpdate,
		Cloud:    cloud{regional.New(client, func(a *Args) **string { return &a.Region }), &sync.Map{}},
	})
}
