// Package lookup holds the functions of the module gcp.
package lookup

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/genproto/googleapis/type/date"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/version"
)

var (
	//go:embed getAwsVersions.md
	description string
	//go:embed args.go
	source embed.FS
)

// Functions returns the functions. client is first called when the cloud is needed.
func Functions(client func() *gcp.Client) []*adapter.Function {
	schema := adapter.Schema{Module: "gcp", Name: "getAwsVersions", Description: description, Source: source}
	return []*adapter.Function{adapter.NewFunction(schema, func(ctx context.Context, a VersionsArgs) (VersionsResult, error) {
		config, err := a.serverConfig(ctx, client())
		if err != nil {
			return VersionsResult{}, err
		}
		return a.choose(config), nil
	})}
}

func (a VersionsArgs) project() string { return strings.TrimPrefix(ptr.Value(a.Project), "projects/") }

// Validate implements the adapter's check of arguments.
func (a VersionsArgs) Validate(r *plan.Review) {
	if a.Project != nil && (a.project() == "" || strings.Contains(a.project(), "/")) {
		r.Refuse(plan.At("project"), "%q is neither a project's ID or number nor projects/<project>", *a.Project)
	}
	if err := gcp.CheckLocation(a.Location); err != nil {
		r.Refuse(plan.At("location"), "%v", err)
	}
}

func (a VersionsArgs) serverConfig(ctx context.Context, client *gcp.Client) (*pb.AwsServerConfig, error) {
	if a.Project == nil {
		project, err := client.DefaultProject()
		if err != nil {
			return nil, err
		}
		a.Project = &project
	}
	api, err := client.API(ctx, a.Location)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("projects/%s/locations/%s/awsServerConfig", a.project(), a.Location)
	config, err := api.GetAwsServerConfig(ctx, &pb.GetAwsServerConfigRequest{Name: name})
	if err != nil {
		return nil, err
	}
	return config, transport.Members{
		"supportedAwsRegions":   len(config.SupportedAwsRegions) > 0,
		"validVersions.version": !slices.ContainsFunc(config.ValidVersions, func(v *pb.AwsK8SVersionInfo) bool { return v.Version == "" }),
	}.Check("GetAwsServerConfig")
}

func (a VersionsArgs) choose(config *pb.AwsServerConfig) VersionsResult {
	result := VersionsResult{SupportedRegions: slices.Sorted(slices.Values(config.SupportedAwsRegions))}
	slices.SortFunc(config.ValidVersions, func(a, b *pb.AwsK8SVersionInfo) int { return version.Compare(b.Version, a.Version) })
	for _, v := range config.ValidVersions {
		if !version.HasPrefix(v.Version, ptr.Value(a.VersionPrefix)) {
			continue
		}
		result.Versions = append(result.Versions, Version{
			Version: v.Version, Enabled: v.Enabled, EndOfLife: v.EndOfLife, ReleaseDate: day(v.ReleaseDate), EndOfLifeDate: day(v.EndOfLifeDate),
		})
		if v.Enabled && !v.EndOfLife {
			result.ValidVersions = append(result.ValidVersions, v.Version)
		}
	}
	return result
}

// day returns nil for a date that is missing or partial.
func day(d *date.Date) *string {
	if d.GetYear() == 0 || d.GetDay() == 0 {
		return nil
	}
	return new(fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day))
}
