package emrcluster

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/parallel"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// parts is what the description of a running cluster leaves to other calls.
type parts struct {
	sets map[string]liveSet
	// busy names a set that must be waited for. The rest may then be unread.
	busy    string
	scaling *ManagedScalingPolicy
	idle    *AutoTerminationPolicy
	// history holds only the steps and what is known of them.
	history State
	// unended names the steps that run or wait, if the cluster is to be replaced.
	unended []string
}

// partsReader returns the parts of a cluster that has been described as running.
type partsReader func(*types.Cluster) (parts, error)

// readAhead calls describe. A cluster that the last observation found running has its parts read meanwhile, which saves
// an update a round trip. Those reads, and their error, count only if it is running still.
func (s session) readAhead(ctx context.Context, query reconcile.Query[Args], describe parallel.Read) (partsReader, error) {
	last := s.lastRunning.Swap(nil)
	if last == nil {
		return func(cluster *types.Cluster) (parts, error) { return s.readParts(ctx, cluster, query) }, describe(ctx)
	}
	var ahead parts
	var failure error
	err := parallel.Reads(ctx, describe, func(ctx context.Context) error {
		ahead, failure = s.readParts(ctx, last, query)
		return nil
	})
	return func(*types.Cluster) (parts, error) { return ahead, failure }, err
}

// readParts makes its calls side by side. Once a wait has begun it asks for the sets first, so that a poll stays cheap.
func (s session) readParts(ctx context.Context, cluster *types.Cluster, query reconcile.Query[Args]) (p parts, _ error) {
	prior, declared := s.State(), query.Declared
	if s.Purpose == reconcile.Refreshing {
		declared.Steps = prior.Steps // After a failed update the recorded inputs lack the steps that it has submitted.
	}
	reads := []parallel.Read{func(ctx context.Context) (err error) {
		fleets := prior.usesFleets() || cluster.InstanceCollectionType == types.InstanceCollectionTypeInstanceFleet
		if p.sets, err = s.listSets(ctx, fleets); err == nil {
			p.busy, err = s.awaitSets(p.sets, query)
		}
		return err
	}}
	if (Args{ReleaseLabel: ptr.Value(cluster.ReleaseLabel)}).release().hasPolicies() {
		reads = append(reads, func(ctx context.Context) (err error) {
			p.scaling, err = s.readManagedScaling(ctx, declared)
			return err
		}, func(ctx context.Context) (err error) {
			p.idle, err = s.readAutoTermination(ctx, declared)
			return err
		})
	}
	if s.Purpose != reconcile.Importing {
		p.history.Status = new(string(cluster.Status.State))
		reads = append(reads, func(ctx context.Context) error { return s.observeSteps(ctx, &p.history, declared.Steps, declared) })
	}
	if query.Ending {
		reads = append(reads, func(ctx context.Context) (err error) {
			p.unended, err = s.unendedSteps(ctx)
			return err
		})
	}

	if query.Waited > time.Second {
		if err := reads[0](ctx); err != nil || p.busy != "" {
			return p, err
		}
		reads = reads[1:]
	}
	err := parallel.Reads(ctx, reads...)
	return p, err
}
