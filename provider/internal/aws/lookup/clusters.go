package lookup

import (
	"cmp"
	"context"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Validate implements the adapter's check of arguments.
func (a ClustersArgs) Validate(r *plan.Review) {
	if a.CreatedAfter != nil && a.earliest() == nil {
		r.Refuse(plan.At("createdAfter"), "must be a time such as 2026-01-31T00:00:00Z, not %q", *a.CreatedAfter)
	}
}

func (a ClustersArgs) earliest() *time.Time {
	if t, err := time.Parse(time.RFC3339, ptr.Value(a.CreatedAfter)); err == nil {
		return &t
	}
	return nil
}

func getEmrClusters(ctx context.Context, api *aws.API, a ClustersArgs) (none ClustersResult, _ error) {
	states := ptr.Map(a.ClusterStates, func(s ClusterState) types.ClusterState { return types.ClusterState(s) })
	if states == nil {
		states = aws.ActiveStates // EMR lists ended clusters for two months, and those often have their successors' names.
	}
	listed, err := api.Clusters(ctx, &emr.ListClustersInput{ClusterStates: states, CreatedAfter: a.earliest()})
	if err != nil {
		return none, err
	}
	var found []Cluster
	pattern := regexp.MustCompile(ptr.Value(a.NameRegex))
	for _, row := range listed {
		c, err := clusterOf(row)
		if err != nil {
			return none, err
		}
		if (a.Name == nil || *a.Name == c.Name) && pattern.MatchString(c.Name) {
			found = append(found, c)
		}
	}
	found = transport.InOrder(found, func(a, b Cluster) int {
		return cmp.Or(cmp.Compare(b.CreationDate, a.CreationDate), cmp.Compare(a.ClusterID, b.ClusterID))
	})
	return ClustersResult{
		IDs:   ptr.Map(found, func(c Cluster) string { return c.ClusterID }),
		Names: ptr.Map(found, func(c Cluster) string { return c.Name }), Clusters: found,
	}, nil
}

func clusterOf(c types.ClusterSummary) (Cluster, error) {
	status := ptr.Value(c.Status)
	times := ptr.Value(status.Timeline)
	err := transport.Members{"Status.State": status.State != "", "Status.Timeline.CreationDateTime": times.CreationDateTime != nil}.Check("ListClusters")
	return Cluster{
		ClusterID: *c.Id, Name: *c.Name, Arn: c.ClusterArn, Status: string(status.State), OutpostArn: c.OutpostArn,
		CreationDate: ptr.Value(aws.Date(times.CreationDateTime)), EndDate: aws.Date(times.EndDateTime),
	}, err
}
