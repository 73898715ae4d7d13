package nodepool

import (
	"context"
	"fmt"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/grpc/codes"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Delete(_ context.Context, s session) ([]write, error) {
	request := &pb.DeleteAwsNodePoolRequest{Name: s.at.String(), AllowMissing: true, IgnoreErrors: ptr.Value(s.State().IgnoreDeleteErrors)}
	return []write{{
		Send: s.start(func(ctx context.Context, api gcp.API) (*longrunningpb.Operation, error) {
			operation, err := api.DeleteAwsNodePool(ctx, request)
			if gcp.HasCode(err, codes.NotFound) {
				return nil, reconcile.TooSoon(err) // The next look tells whether that is the service's answer.
			}
			return operation, err
		}),
		// Only "not found" ends this. A deleted pool stays readable for a while, and its name may not be free until then.
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			switch operation, err := s.operation(ctx, attempt.Operation); {
			case operation.Failure != nil:
				reason := fmt.Sprintf("deleting the node pool failed: %v\nRemove the cause and try again. "+
					"Or ignore such errors, which may leave resources behind in AWS", operation.Failure)
				return reconcile.Progress{}, reconcile.Protection{Reason: reason, Input: "ignoreDeleteErrors", Value: true}
			case err != nil || operation.Running != "":
				return reconcile.Underway(operation.Running), err
			}
			pool, err := s.get(ctx)
			if err != nil {
				return reconcile.Progress{}, err
			}
			request.Etag = pool.Etag
			return notLanded(pool), nil
		},
	}}, nil
}
