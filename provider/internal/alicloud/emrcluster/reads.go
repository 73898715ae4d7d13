package emrcluster

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/parallel"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// callsAtOnce bounds one observation's calls of one action, since Alibaba throttles each action by itself.
const callsAtOnce = 10

// reader holds the reads of one observation. Each is made once: ahead and beside others, or else when it is needed.
// Its error counts only where its answer is needed, so reading ahead changes no outcome.
type reader struct {
	session
	listedGroups       reading[[]liveGroup]
	listedApplications reading[[]liveApplication]
	listedScripts      reading[[]liveScript]
	// The keys of these two are the groups' IDs.
	listedNodes    readings[string, []alicloud.Node]
	listedPolicies readings[string, livePolicy]
	listedConfigs  readings[configTarget, map[configKey]liveConfig]
}

func newReader(s session) *reader {
	r := &reader{session: s}
	r.listedGroups.call = func(ctx context.Context) ([]liveGroup, error) { return s.groups(ctx) }
	r.listedNodes.call = func(ctx context.Context, groupID string) ([]alicloud.Node, error) { return s.nodes(ctx, groupID) }
	r.listedApplications.call, r.listedScripts.call = s.applications, s.scripts
	r.listedPolicies.call, r.listedConfigs.call = s.policy, s.configs
	return r
}

// readCluster reads the groups beside a cluster that ran when it was last seen, and their parts too if this call has
// just seen them at rest. So a wait for a busy cluster makes no needless calls.
func (r *reader) readCluster(ctx context.Context, declared Args) (cluster liveCluster, err error) {
	reads := []parallel.Read{func(ctx context.Context) error {
		if cluster, err = r.cluster(ctx); err == nil && cluster.ClusterState != running {
			return errors.New("the other reads are needless")
		}
		return err
	}}
	if ptr.Value(r.State().Status) == running && r.Purpose != reconcile.Importing {
		reads = append(reads, keepGoing(r.listedGroups.ahead))
		if len(*r.settled) > 0 {
			// A group may have gone since, so the failure of one of these says nothing about the others.
			reads = append(reads, ptr.Map(r.parts(*r.settled, declared), keepGoing)...)
		}
	}
	_ = parallel.Reads(ctx, reads...)
	return cluster, err
}

func keepGoing(read parallel.Read) parallel.Read {
	return func(ctx context.Context) error {
		_ = read(ctx) // The reading keeps its error.
		return nil
	}
}

// parts lists the reads of a cluster with these groups in the order in which their answers are needed. So a failure
// cuts short only reads that nobody will ask for.
func (r *reader) parts(groups []liveGroup, declared Args) (reads []parallel.Read) {
	ids := map[string]string{}
	for _, g := range groups {
		if name, own := r.ownName(g, declared); own {
			ids[name] = g.NodeGroupID
		}
		if g.NodeGroupType == task {
			reads = append(reads, r.listedPolicies.of(g.NodeGroupID).ahead)
		}
	}
	reads = append(reads, r.listedApplications.ahead)
	for _, target := range r.configTargets(declared, ids, groups) {
		reads = append(reads, r.listedConfigs.of(target).ahead)
	}
	reads = append(reads, r.listedScripts.ahead)
	if i := slices.IndexFunc(groups, liveGroup.isMaster); i >= 0 {
		reads = append(reads, r.listedNodes.of(groups[i].NodeGroupID).ahead)
	}
	return reads
}

// reading is a read that keeps its outcome. It is for one goroutine at a time.
type reading[T any] struct {
	call   func(context.Context) (T, error)
	made   bool
	answer T
	err    error
}

func (r *reading[T]) get(ctx context.Context) (T, error) {
	if !r.made {
		r.answer, r.err = r.call(ctx)
		r.made = true
	}
	return r.answer, r.err
}

func (r *reading[T]) ahead(ctx context.Context) error {
	_, err := r.get(ctx)
	return err
}

// readings are the reads of one action, by what they ask about.
type readings[K comparable, T any] struct {
	call  func(context.Context, K) (T, error)
	byKey map[K]*reading[T]
	slots *semaphore.Weighted
}

func (r *readings[K, T]) of(key K) *reading[T] {
	if r.byKey == nil {
		r.byKey, r.slots = map[K]*reading[T]{}, semaphore.NewWeighted(callsAtOnce)
	}
	if r.byKey[key] == nil {
		r.byKey[key] = &reading[T]{call: func(ctx context.Context) (none T, _ error) {
			if err := r.slots.Acquire(ctx, 1); err != nil {
				return none, err
			}
			defer r.slots.Release(1)
			return r.call(ctx, key)
		}}
	}
	return r.byKey[key]
}
