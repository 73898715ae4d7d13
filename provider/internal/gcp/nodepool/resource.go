// Package nodepool is clusters:gcp:AwsNodePool.
package nodepool

import (
	"embed"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
)

var (
	//go:embed resource.md
	description string
	//go:embed args*.go
	source embed.FS
)

// New returns the resource. client is first called when the cloud is needed.
func New(client func() *gcp.Client) *lifecycle.Resource {
	return lifecycle.New(lifecycle.Spec[Args, State, patch]{
		Module: "gcp", Name: "AwsNodePool", Noun: "node pool",
		Description: description, Source: source,
		DataLoss:     "its pods will be evicted, and what they keep on the nodes' own disks will be lost",
		Timeout:      9 * time.Hour, // Fifty nodes, rolled one by one at ten minutes each.
		IDFromInputs: true,

		Validate: validate,
		Admit:    admit,
		Align:    align,
		Plan:     planUpdate,
		DeleteFirst: func(have State, want Args, autoNamed bool) bool {
			return !autoNamed && have.address() == want.address()
		},
		Cloud: cloud{client},
	})
}
