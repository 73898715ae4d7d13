package nodepool

import (
	"context"
	"errors"
	"fmt"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/grpc/codes"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// cloud implements lifecycle.Cloud.
type cloud struct{ client func() *gcp.Client }

type target = lifecycle.Target[State]

func (c cloud) open(ctx context.Context, t target) (session, error) {
	at := t.State().address()
	api, err := c.client().API(ctx, at.location)
	return session{t, api, at}, err
}

func (c cloud) Place(_ context.Context, args *Args) (err error) {
	if args.Project != nil {
		return nil
	}
	project := args.address().project
	if project == "" {
		project, err = c.client().DefaultProject()
	}
	args.Project = &project
	return err
}

func (c cloud) Locate(ctx context.Context, importID string) (id string, args Args, err error) {
	if args, err = parseImportID(importID); err == nil {
		err = c.Place(ctx, &args)
	}
	return args.address().String(), args, err
}

func (c cloud) Marked(ctx context.Context, args Args, mark lifecycle.Mark) (found []lifecycle.Marked, _ error) {
	at := args.address()
	api, err := c.client().API(ctx, at.location)
	if err != nil {
		return nil, err
	}
	pools, err := api.NodePools(ctx, at.parent())
	if gcp.HasCode(err, codes.NotFound) {
		return nil, fmt.Errorf("there is no cluster %s; check cluster, location and project (%w)", at.parent(), err)
	}
	for _, pool := range pools {
		if token, ok := pool.Annotations[mark.Key]; ok {
			at.pool = replyAddress(pool).pool
			ended := pool.State == pb.AwsNodePool_ERROR || pool.State == pb.AwsNodePool_STOPPING
			found = append(found, lifecycle.Marked{ID: at.String(), ImportID: at.String(), Token: token, Ended: ended})
		}
	}
	return found, err
}

func (c cloud) Launch(ctx context.Context, t target, mark lifecycle.Mark) (string, error) {
	s, err := c.open(ctx, t)
	if err != nil {
		return "", err
	}
	args := t.State().Args
	pool := args.encode()
	pool.Annotations = plan.With(args.Annotations, mark.Key, mark.Token)
	s.note(&Operation{CreateToken: &mark.Token})

	operation, err := s.api.CreateAwsNodePool(ctx, &pb.CreateAwsNodePoolRequest{Parent: s.at.parent(), AwsNodePoolId: s.at.pool, AwsNodePool: pool})
	switch {
	case gcp.HasCode(err, codes.AlreadyExists):
		return s.claim(ctx, err)
	case err != nil:
		return "", err
	}
	s.note(&Operation{Name: ptr.NonZero(operation.Name), CreateToken: &mark.Token})
	if operation.Done {
		_, err = s.follow(ctx, operation)
	}
	return s.at.String(), err
}

// claim settles a create that found its name taken, which is also what the repeat of a lost request finds.
func (s session) claim(ctx context.Context, conflict error) (id string, _ error) {
	switch _, err := s.get(ctx); {
	case err == nil:
		return s.at.String(), nil
	case !errors.Is(err, errNameReused):
		return "", fmt.Errorf("%w (%w)", conflict, transport.ErrUnclear)
	}
	return "", fmt.Errorf("the node pool %s already exists, and was left as it is.\n"+
		"To replace it, change its name or leave the name unset. To keep the name, delete the pool first: "+
		"`pulumi destroy --target <URN>`, then `pulumi up`.\n"+
		"If it is not in this stack, adopt it with `pulumi import clusters:gcp:AwsNodePool <name> %[1]s`", s.at)
}

// Unmark is an update like any other, so it leaves the mark to the next run if a failure, a timeout or Ctrl-C has left
// an operation open.
func (c cloud) Unmark(ctx context.Context, t target, key string) error {
	if open := ptr.Value(t.State().Operation); open.Name != nil || open.CreateToken != nil || len(open.UpdateMask) > 0 {
		return errors.New("the node pool's last operation is unfinished; run `pulumi up` again to wait for it")
	}
	return c.Apply(ctx, t, patch{Annotations: plan.MapEdit{Remove: []string{key}}})
}
