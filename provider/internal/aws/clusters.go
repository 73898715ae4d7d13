package aws

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

var (
	// busyStates are those that a cluster leaves by itself.
	busyStates = []types.ClusterState{types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateTerminating}
	// ActiveStates are those of a cluster that is neither ending nor ended.
	ActiveStates = []types.ClusterState{types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateRunning, types.ClusterStateWaiting}
)

// Describe reads a cluster, which then has a status.
func (api *API) Describe(ctx context.Context, id string) (*types.Cluster, error) {
	reply, err := Call(ctx, api, (*emr.Client).DescribeCluster, &emr.DescribeClusterInput{ClusterId: &id})
	if err != nil {
		return nil, err
	}
	if err := (transport.Members{"Cluster.Status.State": ptr.Value(ptr.Value(reply.Cluster).Status).State != ""}).Check("DescribeCluster"); err != nil {
		return nil, err
	}
	return reply.Cluster, nil
}

// Active lists the clusters that were neither ending nor ended at some time in the last minute.
func (api *API) Active(ctx context.Context) ([]types.ClusterSummary, error) {
	clusters, _, err := api.active.After(ctx, time.Now().Add(-time.Minute), api.inStates(ActiveStates))
	return clusters, err
}

// CreatedAfter lists recent clusters, ended or not, newest first.
func (api *API) CreatedAfter(ctx context.Context, since time.Time) ([]types.ClusterSummary, error) {
	all, err := api.Clusters(ctx, &emr.ListClustersInput{CreatedAfter: &since})
	created := func(c types.ClusterSummary) time.Time {
		return ptr.Value(ptr.Value(ptr.Value(c.Status).Timeline).CreationDateTime)
	}
	slices.SortStableFunc(all, func(a, b types.ClusterSummary) int { return created(b).Compare(created(a)) })
	return all, err
}

func (api *API) inStates(states []types.ClusterState) func(context.Context) ([]types.ClusterSummary, error) {
	return func(ctx context.Context) ([]types.ClusterSummary, error) {
		return api.Clusters(ctx, &emr.ListClustersInput{ClusterStates: states})
	}
}

// Watch follows one cluster while it starts or terminates.
//
// All watches of a region share one listing of its busy clusters, which is short however many others there are. Only
// a cluster that is missing from it is described, so the listing never decides that a wait is over.
type Watch struct {
	api *API
	// seen is when the cluster was last seen busy, or zero.
	seen time.Time
}

// Watch returns a new watch.
func (api *API) Watch() *Watch { return &Watch{api: api} }

// Look returns the cluster if it is at rest. Otherwise it returns its state, and how old that answer is.
func (w *Watch) Look(ctx context.Context, id string) (_ *types.Cluster, busy string, age time.Duration, _ error) {
	if !w.seen.IsZero() {
		listed, at, err := w.api.busy.After(ctx, w.seen, w.api.inStates(busyStates))
		if err != nil {
			return nil, "", 0, err
		}
		for _, summary := range listed {
			if state := ptr.Value(summary.Status).State; ptr.Value(summary.Id) == id && slices.Contains(busyStates, state) {
				w.seen = at
				return nil, string(state), time.Since(at), nil
			}
		}
	}
	cluster, err := w.api.Describe(ctx, id)
	if w.seen = (time.Time{}); err == nil && slices.Contains(busyStates, cluster.Status.State) {
		w.seen = time.Now()
		return nil, string(cluster.Status.State), 0, nil
	}
	return cluster, "", 0, err
}
