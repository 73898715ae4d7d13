package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

var table = sync.OnceValue(fields.TableOf[Args])

func (c cloud) Apply(ctx context.Context, t target, p patch) error {
	s, err := c.open(ctx, t)
	if err != nil {
		return err
	}
	var operation *gcp.Operation
	err = s.whenIdle(ctx, func(live *pb.AwsNodePool) (err error) {
		request := p.request(s.at, live)
		if len(request.UpdateMask.Paths) == 0 {
			return nil
		}
		if operation, err = s.api.UpdateAwsNodePool(ctx, request); err == nil || errors.Is(err, transport.ErrUnclear) {
			s.note(&Operation{Name: ptr.NonZero(operation.GetName()), FromEtag: ptr.NonZero(live.Etag), UpdateMask: p.Mask})
			// The new annotations are this resource's from now on, even if the program drops them before they show.
			s.Record(func(state *State) {
				state.Annotations = edited(state.Annotations, plan.MapEdit{Set: p.Annotations.Set})
			})
		}
		return err
	})
	if err != nil || operation == nil {
		return err
	}
	pool, err := s.follow(ctx, operation)
	if errors.As(err, new(*gcp.OperationError)) {
		return fmt.Errorf("%w. Nothing was rolled back: `pulumi up` sends the update again, or the old values if you restore them", err)
	}
	if pool != nil && unhealthy(pool) {
		lifecycle.Warn(ctx, "the update has succeeded, but the node pool is "+condition(pool))
	}
	return err
}

// request takes the annotations and the etag from one read, so that nobody's annotation is overwritten.
// Its mask is empty if an earlier request, whose reply was lost, has done the work.
func (p patch) request(at address, live *pb.AwsNodePool) *pb.UpdateAwsNodePoolRequest {
	pool, mask := &pb.AwsNodePool{}, []string(nil)
	if len(p.Mask) > 0 && (unhealthy(live) || !p.shownBy(live)) {
		pool, mask = p.Want.encode(), slices.Clone(p.Mask)
	}
	if annotations := edited(live.Annotations, p.Annotations); !maps.Equal(annotations, live.Annotations) {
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

func edited(entries map[string]string, edit plan.MapEdit) map[string]string {
	result := map[string]string{}
	maps.Copy(result, entries)
	maps.Copy(result, edit.Set)
	for _, key := range edit.Remove {
		delete(result, key)
	}
	return result
}
