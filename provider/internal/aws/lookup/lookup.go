// Package lookup holds the functions of the module aws.
package lookup

import (
	"context"
	"embed"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
)

var (
	//go:embed descriptions/*.md
	descriptions embed.FS
	//go:embed args.go
	source embed.FS
)

// accountPermissions continues the list that ends each description.
const accountPermissions = "- With `awsAllowedAccountIds`: `sts:GetCallerIdentity`, which needs no grant.\n" +
	"- With `awsAssumeRoleArn`: `sts:AssumeRole` on that role."

var module = adapter.Module{Name: "aws", Descriptions: descriptions, Ending: accountPermissions, Source: source}

// Functions returns the functions. client is first called when the cloud is needed.
func Functions(client func() *aws.Client) []*adapter.Function {
	return []*adapter.Function{
		function(client, "getEmrReleaseLabels", getEmrReleaseLabels),
		function(client, "getEmrInstanceTypes", getEmrInstanceTypes),
		function(client, "getEmrClusters", getEmrClusters),
	}
}

// function hands look EMR in the region of its arguments, once the account is known to be allowed.
func function[A interface{ region() *string }, R any](
	client func() *aws.Client, name string, look func(context.Context, *aws.API, A) (R, error),
) *adapter.Function {
	return adapter.NewFunction(module.Schema(name), func(ctx context.Context, args A) (none R, _ error) {
		api, err := client().In(args.region())
		if err != nil {
			return none, err
		}
		if err := api.Caller.Allowed(ctx); err != nil {
			return none, err
		}
		return look(ctx, api, args)
	})
}

func (p Place) region() *string { return p.Region }
