package nodepool

import (
	"context"
	"errors"
	"fmt"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/grpc/codes"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

func (c cloud) Delete(ctx context.Context, t target) error {
	s, err := c.open(ctx, t)
	if err != nil {
		return err
	}
	var operation *gcp.Operation
	err = s.whenIdle(ctx, func(live *pb.AwsNodePool) (err error) {
		operation, err = s.api.DeleteAwsNodePool(ctx, &pb.DeleteAwsNodePoolRequest{
			Name: s.at.String(), Etag: live.Etag, AllowMissing: true, IgnoreErrors: ptr.Value(t.State().IgnoreDeleteErrors),
		})
		return err
	})
	if err == nil {
		_, err = s.api.Await(ctx, "the deletion of the node pool", operation)
	}
	if errors.As(err, new(*gcp.OperationError)) {
		return fmt.Errorf("deleting the node pool failed: %w\nRemove the cause and try again. Or apply ignoreDeleteErrors: true first, "+
			"which may leave resources behind in AWS", err)
	}
	if err != nil && !gcp.HasCode(err, codes.NotFound) {
		return err
	}
	// A deleted pool stays readable for a while, and its name may not be free until then.
	return wait.Until(ctx, "the node pool to disappear", func(ctx context.Context) (string, error) {
		pool, err := s.get(ctx)
		if errors.Is(err, lifecycle.ErrGone) {
			return wait.Done, nil
		} else if err != nil {
			return "", err
		}
		return condition(pool), nil
	})
}
