package nodepool

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/grpc/codes"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/gcp"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// lagLimit is how long reads may contradict what a write has been told.
const lagLimit = 2 * time.Minute

// errNameReused keeps a replaced pool's delete away from its successor, which can have the same ID.
var errNameReused = fmt.Errorf("%w, and another has taken its name", lifecycle.ErrGone)

// session is the API as one pool uses it.
type session struct {
	target
	api gcp.API
	at  address
}

// note records the open operation. An open update is a debt too: the pool may already show its values, and then
// nothing else would make the next `up` look at it.
func (s session) note(operation *Operation) {
	const debt = "finish the update"
	s.Record(func(state *State) { state.Operation = operation })
	if len(ptr.Value(operation).UpdateMask) > 0 {
		s.Owe(debt)
	} else {
		s.Repay(debt)
	}
}

// get reads the pool and records its outputs.
func (s session) get(ctx context.Context) (*pb.AwsNodePool, error) {
	pool, err := s.api.GetAwsNodePool(ctx, &pb.GetAwsNodePoolRequest{Name: s.at.String()})
	switch {
	case gcp.HasCode(err, codes.NotFound):
		return nil, lifecycle.ErrGone
	case err != nil:
		return nil, err
	case !s.State().is(pool):
		return nil, errNameReused
	}
	s.Record(func(state *State) { state.setOutputs(pool) })
	return pool, nil
}

func (s State) is(pool *pb.AwsNodePool) bool {
	if s.UID != nil {
		return *s.UID == pool.Uid
	}
	token := ptr.Value(s.Operation).CreateToken
	return token == nil || *token == pool.Annotations[markOn(pool)]
}

func busy(pool *pb.AwsNodePool) bool {
	switch pool.State {
	case pb.AwsNodePool_PROVISIONING, pb.AwsNodePool_RECONCILING, pb.AwsNodePool_STOPPING:
		return true
	}
	return pool.Reconciling
}

func unhealthy(pool *pb.AwsNodePool) bool {
	return pool.State == pb.AwsNodePool_ERROR || pool.State == pb.AwsNodePool_DEGRADED
}

// condition is a pool's state, with the service's explanation if there is one.
func condition(pool *pb.AwsNodePool) string {
	if len(pool.Errors) == 0 {
		return pool.State.String()
	}
	return fmt.Sprintf("%s (%s)", pool.State, strings.Join(ptr.Map(pool.Errors, (*pb.AwsNodePoolError).GetMessage), "; "))
}

// Settle waits out the operation of an earlier run, and anybody else's.
func (c cloud) Settle(ctx context.Context, t target) error {
	s, err := c.open(ctx, t)
	if err != nil {
		return err
	}
	if name := ptr.Value(t.State().Operation).Name; name != nil {
		settled, err := s.follow(ctx, &gcp.Operation{Name: *name})
		if errors.As(err, new(*gcp.OperationError)) {
			// This run is about to put that right, so it goes on.
			lifecycle.Warn(ctx, "the update that an earlier run started has failed: "+err.Error())
		} else if err != nil || settled != nil {
			return err
		}
	}
	return wait.Until(ctx, "the node pool to settle", func(ctx context.Context) (string, error) {
		pool, err := s.get(ctx)
		if err == nil && busy(pool) {
			return condition(pool), nil
		}
		return wait.Done, err
	})
}

// follow waits for the recorded operation to end. After an update it also returns the pool, once reads have caught up.
func (s session) follow(ctx context.Context, operation *gcp.Operation) (*pb.AwsNodePool, error) {
	open := *s.State().Operation
	creating, what := open.CreateToken != nil, "the update of the node pool"
	if creating {
		what = "the new node pool"
	}
	operation, err := s.api.Await(ctx, what, operation)
	failure, failed := errors.AsType[*gcp.OperationError](err)
	switch {
	case failed && creating:
		return nil, lifecycle.Failed("the node pool failed to start: %v.", failure)
	case failed || gcp.HasCode(err, codes.NotFound): // Old operations expire, and then only the pool can tell.
		open.Name = nil
		s.note(&open)
	case err != nil:
		return nil, err
	default:
		var result pb.AwsNodePool
		if creating && operation.GetResponse().UnmarshalTo(&result) == nil {
			s.Record(func(state *State) { state.UID = ptr.NonZero(result.Uid) })
		}
		s.note(nil)
	}
	if creating {
		return nil, nil
	}
	pool, err := s.catchUp(ctx, ptr.Value(open.FromEtag))
	switch {
	case !failed:
		return pool, err
	case pool == nil:
		return nil, failure
	}
	return pool, fmt.Errorf("%w\nThe node pool is now %s", failure, condition(pool))
}

// catchUp waits until the pool is at rest with another etag than the one given. It returns nil if that takes too long.
func (s session) catchUp(ctx context.Context, stale string) (settled *pb.AwsNodePool, _ error) {
	err := wait.AtMost(ctx, lagLimit, "the node pool to show the update", func(ctx context.Context) (string, error) {
		pool, err := s.get(ctx)
		if err == nil && (busy(pool) || stale != "" && pool.Etag == stale) {
			return condition(pool), nil
		}
		settled = pool
		return wait.Done, err
	})
	if errors.Is(err, wait.ErrTooLong) {
		return nil, nil
	}
	return settled, err
}

// whenIdle calls write with a fresh read of the pool at rest, and again with another if the service reports a conflict.
// The etag in that read also makes write safe to repeat: a request that has arrived once conflicts with itself.
func (s session) whenIdle(ctx context.Context, write func(*pb.AwsNodePool) error) error {
	var refusedSince time.Time
	return wait.Until(ctx, "the node pool to accept a request", func(ctx context.Context) (string, error) {
		pool, err := s.get(ctx)
		if err != nil {
			return "", err
		}
		if busy(pool) {
			refusedSince = time.Time{}
			return condition(pool), nil
		}
		if err = write(pool); !gcp.HasCode(err, codes.Aborted, codes.FailedPrecondition) {
			return wait.Done, err
		}
		if refusedSince.IsZero() {
			refusedSince = time.Now()
		} else if time.Since(refusedSince) > lagLimit {
			return "", fmt.Errorf("%w\nThe node pool is %s", err, condition(pool))
		}
		return err.Error(), nil
	})
}
