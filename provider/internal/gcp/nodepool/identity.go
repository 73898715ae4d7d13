package nodepool

import (
	"context"
	"time"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const (
	// stampGap is how much older a pool may be than the operation that creates it.
	stampGap = 10 * time.Second
	// clockGap is how far this machine's clock may be behind Google's.
	clockGap = 5 * time.Minute
)

// owns tells this resource's pool from another of the same name. Until a read has given the uid, that takes the
// creation tag, or else the pool's age: a create's operation holds the name for as long as it runs.
func (s session) owns(ctx context.Context, pool *pb.AwsNodePool) (bool, error) {
	state := s.State()
	token, launch := ptr.Value(state.Journal.CreationToken), state.Journal.Entry(plan.Launch.ID())
	switch tag := creationTagOn(pool); {
	case state.UID != nil:
		return *state.UID == pool.Uid, nil
	case token != "" && tag != "":
		return token == pool.Annotations[tag], nil
	case launch == nil:
		return token == "", nil
	}
	operation, err := s.operation(ctx, launch.Operation)
	born := pool.CreateTime.AsTime()
	if !operation.Began.IsZero() {
		return born.After(operation.Began.Add(-stampGap)) && (operation.Ended.IsZero() || !born.After(operation.Ended)), nil
	}
	sent, unsent := time.Parse(time.RFC3339, launch.SentAt)
	return token == "" && (unsent != nil || born.Before(sent.Add(clockGap))), err
}
