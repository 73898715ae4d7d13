package aws

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

var (
	// busyStates are those that a cluster leaves by itself.
	busyStates   = []types.ClusterState{types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateTerminating}
	activeStates = []types.ClusterState{types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateRunning, types.ClusterStateWaiting}
)

// Describe reads a cluster, which then has a status.
func (api *API) Describe(ctx context.Context, id string) (*types.Cluster, error) {
	reply, err := Call(ctx, api, (*emr.Client).DescribeCluster, &emr.DescribeClusterInput{ClusterId: &id})
	if err != nil {
		return nil, err
	}
	if reply.Cluster == nil || reply.Cluster.Status == nil {
		return nil, errors.New("DescribeCluster: the reply holds no cluster; check the endpoint and any proxy")
	}
	return reply.Cluster, nil
}

// Active lists the clusters that were neither ending nor ended at some time in the last minute.
func (api *API) Active(ctx context.Context) ([]types.ClusterSummary, error) {
	clusters, _, err := api.active.After(ctx, time.Now().Add(-time.Minute), api.inStates(activeStates))
	return clusters, err
}

// CreatedAfter lists recent clusters, ended or not.
func (api *API) CreatedAfter(ctx context.Context, since time.Time) ([]types.ClusterSummary, error) {
	return api.list(ctx, &emr.ListClustersInput{CreatedAfter: &since})
}

func (api *API) inStates(states []types.ClusterState) func(context.Context) ([]types.ClusterSummary, error) {
	return func(ctx context.Context) ([]types.ClusterSummary, error) {
		return api.list(ctx, &emr.ListClustersInput{ClusterStates: states})
	}
}

func (api *API) list(ctx context.Context, in *emr.ListClustersInput) (all []types.ClusterSummary, err error) {
	err = Pages(ctx, api, (*emr.Client).ListClusters, in, &in.Marker, func(page *emr.ListClustersOutput) *string {
		all = append(all, page.Clusters...)
		return page.Marker
	})
	return all, err
}

// Await returns a cluster once it is neither starting nor terminating, and is in one of the given states if there are any.
//
// All waiters of a region share one listing of its busy clusters, which is short however many others there are. Only
// a cluster that is missing from it is described, so the listing never decides that a wait is over.
func (api *API) Await(ctx context.Context, id, what string, states ...types.ClusterState) (cluster *types.Cluster, err error) {
	var seen time.Time
	err = wait.UntilShared(ctx, what, func(ctx context.Context) (_ string, age time.Duration, err error) {
		if cluster != nil {
			var busy []types.ClusterSummary
			if busy, seen, err = api.busy.After(ctx, seen, api.inStates(busyStates)); err != nil {
				return "", 0, err
			}
			for _, summary := range busy {
				if state := ptr.Value(summary.Status).State; ptr.Value(summary.Id) == id && slices.Contains(busyStates, state) {
					return string(state), time.Since(seen), nil
				}
			}
		}
		if cluster, err = api.Describe(ctx, id); err != nil {
			return "", 0, err
		}
		seen = time.Now()
		if state := cluster.Status.State; slices.Contains(busyStates, state) || states != nil && !slices.Contains(states, state) {
			return string(state), 0, nil
		}
		return wait.Done, 0, nil
	})
	return cluster, err
}
