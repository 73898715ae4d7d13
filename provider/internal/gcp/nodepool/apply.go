package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var table = sync.OnceValue(fields.TableOf[Args])

// patch is one update: the masked fields take their values from Want, and the annotations are edited.
type patch struct {
	Mask        []string
	Want        Args
	Annotations plan.MapEdit
	// Etag is that of the pool that Want was merged with.
	Etag string
}

func (p patch) Writes(s session) []write {
	var request *pb.UpdateAwsNodePoolRequest
	var paused bool
	return []write{{
		From: p.Etag, Patience: 2 * time.Minute,
		Send: s.start(func(ctx context.Context, api gcp.API) (*longrunningpb.Operation, error) {
			operation, err := api.UpdateAwsNodePool(ctx, request)
			if paused && gcp.HasCode(err, codes.FailedPrecondition, codes.InvalidArgument) {
				err = fmt.Errorf("%w\n%s", err, rollbackAdvice(s.at))
			}
			return operation, err
		}),
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			if attempt.Operation != "" {
				return p.follow(ctx, s, attempt, request.AwsNodePool.Etag)
			}
			pool, err := s.get(ctx)
			if err != nil {
				return reconcile.Progress{}, err
			}
			paused = unhealthy(pool) && s.State().surge() != nil
			switch request = p.request(s.at, pool); {
			case !busy(pool) && len(request.UpdateMask.Paths) == 0:
				return reconcile.Landed(), nil
			case len(p.Mask) > 0 && pool.Etag != p.Etag && !busy(pool):
				return reconcile.Progress{}, reconcile.ErrOutdated // Labels and the like are sent whole.
			}
			return notLanded(pool), nil
		},
	}}
}

// follow looks at an update's operation, and then at the pool until reads have left the old etag behind.
func (p patch) follow(ctx context.Context, s session, attempt reconcile.Attempt, oldEtag string) (reconcile.Progress, error) {
	operation, err := s.operation(ctx, attempt.Operation)
	if err != nil || operation.Running != "" {
		return reconcile.Underway(operation.Running), err
	}
	pool, err := s.get(ctx)
	if err != nil {
		return reconcile.Progress{}, errors.Join(operation.Failure, err)
	}
	s.Record(func(state *State) { state.setOutputs(pool) })
	switch {
	case !attempt.Overdue && (busy(pool) || pool.Etag == oldEtag):
		return reconcile.Absent(condition(pool)), nil
	case operation.Failure != nil:
		advice := "`pulumi up` sends the update again, or the old values if you restore them"
		if p.Want.surge() != nil && slices.ContainsFunc(p.Mask, s.State().rollsNodes) {
			advice = "`pulumi up` sends the same update again.\n" + rollbackAdvice(s.at)
		}
		return reconcile.Landed(), fmt.Errorf("%w\nThe node pool is now %s. Nothing was rolled back: %s", operation.Failure, condition(pool), advice)
	case unhealthy(pool):
		s.Warn("the update has succeeded, but the node pool is " + condition(pool))
	}
	if slices.Contains(p.Mask, surgePath) && p.Want.hasDefaultSurge() {
		s.Record(func(state *State) { state.UpdateSettings = p.Want.UpdateSettings }) // No reply may show these.
	}
	return reconcile.Landed(), nil
}

// request takes the annotations and the etag from one read, so that nobody's annotation is overwritten.
// Its mask is empty if an earlier request, whose reply was lost, has done the work.
func (p patch) request(at address, live *pb.AwsNodePool) *pb.UpdateAwsNodePoolRequest {
	pool, mask := &pb.AwsNodePool{}, []string(nil)
	if len(p.Mask) > 0 && (unhealthy(live) || !p.shownBy(live)) {
		pool, mask = p.Want.encode(), slices.Clone(p.Mask)
	}
	if annotations := p.Annotations.Apply(live.Annotations); !maps.Equal(annotations, live.Annotations) {
		pool.Annotations, mask = annotations, append(mask, annotationsPath)
	}
	pool.Name, pool.Etag = at.String(), live.Etag
	return &pb.UpdateAwsNodePoolRequest{AwsNodePool: pool, UpdateMask: &fieldmaskpb.FieldMask{Paths: mask}}
}

func (p patch) shownBy(live *pb.AwsNodePool) bool {
	have := table().Complete(decode(live, p.Want))
	want, _ := table().Diff(have, p.Want, fields.Options{})
	left := maskBetween(have.encode(), want.encode(), nil)
	return !slices.ContainsFunc(p.Mask, func(path string) bool {
		return slices.ContainsFunc(left, func(other string) bool { return other == path || within(path, other) || within(other, path) })
	})
}
