package lookup

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/version"
)

var (
	prerelease = regexp.MustCompile(`\d-[a-z]`)
	// series is what stands before the number. The high number of emr-spark-8.0.0 does not make it the successor of emr-7.
	series = regexp.MustCompile(`^\D*`)
)

// getEmrReleaseLabels matches the prefix itself, since to EMR emr-7.1 is one of emr-7.10.0.
func getEmrReleaseLabels(ctx context.Context, api *aws.API, a ReleaseLabelsArgs) (ReleaseLabelsResult, error) {
	labels, err := api.ReleaseLabels(ctx, ptr.NonZero(strings.ToLower(ptr.Value(a.Application))))
	labels = slices.DeleteFunc(labels, func(label string) bool {
		return !version.HasPrefix(label, ptr.Value(a.Prefix)) || prerelease.MatchString(label) && !ptr.Value(a.IncludePrereleases)
	})
	slices.SortFunc(labels, func(a, b string) int {
		return cmp.Or(cmp.Compare(series.FindString(a), series.FindString(b)), version.Compare(b, a))
	})
	return ReleaseLabelsResult{slices.Compact(labels)}, err
}
