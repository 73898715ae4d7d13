// Package lookup holds the functions of the module alicloud.
package lookup

import (
	"context"
	"embed"
	"regexp"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

var (
	//go:embed descriptions/*.md
	descriptions embed.FS
	//go:embed args*.go
	source embed.FS
)

// accountPermissions continues the list that ends each description.
const accountPermissions = "- With `alicloudAllowedAccountIds`: `sts:GetCallerIdentity`, which needs no grant.\n" +
	"- With `alicloudAssumeRoleArn` or a role variable: `sts:AssumeRole` on that role."

var module = adapter.Module{Name: "alicloud", Descriptions: descriptions, Ending: accountPermissions, Source: source}

// Functions returns the functions. client is first called when the cloud is needed.
func Functions(client func() *alicloud.Client) []*adapter.Function {
	return []*adapter.Function{
		function(client, alicloud.ECS, "getZones", getZones),
		function(client, alicloud.ECS, "getImages", getImages),
		function(client, alicloud.ECS, "getInstanceTypes", getInstanceTypes),
		function(client, alicloud.EMR, "getEmrReleases", getEmrReleases),
		function(client, alicloud.EMR, "getEmrClusters", getEmrClusters),
		function(client, alicloud.EMR, "getEmrNodes", getEmrNodes),
	}
}

// function hands look a product in the region of its arguments, once the account is known to be allowed.
func function[A interface{ region() *string }, R any](
	client func() *alicloud.Client, product *alicloud.Product, name string, look func(context.Context, alicloud.API, A) (R, error),
) *adapter.Function {
	return adapter.NewFunction(module.Schema(name), func(ctx context.Context, args A) (none R, _ error) {
		region, err := client().Region(args.region())
		if err != nil {
			return none, err
		}
		if err := client().Caller(*region).Allowed(ctx); err != nil {
			return none, err
		}
		return look(ctx, client().API(product, *region), args)
	})
}

func (p Place) region() *string { return p.Region }

// pattern matches every name if there is none. The adapter has seen that it compiles.
func (n NamePattern) pattern() *regexp.Regexp { return regexp.MustCompile(ptr.Value(n.NameRegex)) }

// is reports whether a value passes a filter, which an unset one lets everything do.
func is[T comparable](filter *T, value T) bool { return filter == nil || *filter == value }

// among is is for a filter that lists several values.
func among[T ~string](filter []T, value string) bool {
	return len(filter) == 0 || slices.Contains(filter, T(value))
}

// hasTags is stricter than the cloud's filter, to which an empty value means any.
func hasTags(filter map[string]string, all []tags.Tag) bool {
	return !slices.ContainsFunc(tags.List(filter), func(tag tags.Tag) bool { return !slices.Contains(all, tag) })
}

func userTags(all []tags.Tag) map[string]string {
	user, _ := tags.Split(all)
	return user
}
