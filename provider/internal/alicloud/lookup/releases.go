package lookup

import (
	"context"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/version"
)

func getEmrReleases(ctx context.Context, emr alicloud.API, a ReleasesArgs) (ReleasesResult, error) {
	listed, err := alicloud.ListReleases(ctx, emr, string(a.ClusterType))
	if err != nil {
		return ReleasesResult{}, err
	}
	var releases []Release
	for _, r := range listed {
		if version.HasPrefix(r.ReleaseVersion, ptr.Value(a.VersionPrefix)) {
			releases = append(releases, Release{ReleaseVersion: r.ReleaseVersion, Series: ptr.NonZero(r.Series)})
		}
	}
	releases = transport.InOrder(releases, func(a, b Release) int { return version.Compare(b.ReleaseVersion, a.ReleaseVersion) })
	return ReleasesResult{IDs: ptr.Map(releases, func(r Release) string { return r.ReleaseVersion }), Releases: releases}, nil
}
