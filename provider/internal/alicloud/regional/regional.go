// Package regional places Alibaba's resources in their regions.
package regional

import (
	"context"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Cloud is the part of lifecycle.Cloud that is the same for every resource with inputs A and a region among them.
type Cloud[A any] struct {
	client func() *alicloud.Client
	region func(*A) **string
}

// New returns a Cloud. region points at the input of that name.
func New[A any](client func() *alicloud.Client, region func(*A) **string) Cloud[A] {
	return Cloud[A]{client, region}
}

// API addresses a product in the region of a resource that has been placed.
func (c Cloud[A]) API(product *alicloud.Product, args A) alicloud.API {
	return c.client().API(product, ptr.Value(*c.region(&args)))
}

// Place fills in the provider's region, unless the resource has its own.
func (c Cloud[A]) Place(_ context.Context, args *A) (err error) {
	region := c.region(args)
	*region, err = c.client().Region(*region)
	return err
}

// Locate reads an import ID of the form <id> or <region>/<id>.
func (c Cloud[A]) Locate(ctx context.Context, importID string) (id string, args A, err error) {
	if *c.region(&args), id, err = lifecycle.SplitRegion(importID); err == nil {
		err = c.Place(ctx, &args)
	}
	return id, args, err
}
