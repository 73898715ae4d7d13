package nodepool

import (
	"context"
	"fmt"
	"maps"
	"time"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (c cloud) Observe(ctx context.Context, t target, declared Args) (seen lifecycle.Observation[State], _ error) {
	s, err := c.open(ctx, t)
	if err != nil {
		return seen, err
	}
	pool, err := s.get(ctx)
	if err != nil {
		return seen, err
	}
	prior := t.State()
	if prior.Operation.succeeded(pool) {
		s.note(nil)
	}
	seen.State, seen.Mark = t.State(), markOn(pool)
	seen.State.Args = decode(pool, prior.Args)
	seen.State.Annotations = seen.State.EffectiveAnnotations
	if !t.Importing {
		seen.State.Annotations = seen.State.ownAnnotations(prior.Annotations, declared.Annotations)
	}

	if failedToStart(pool, prior.Operation) {
		seen.Failed = fmt.Sprintf("the node pool failed to start, and is %s.", condition(pool))
	}
	if unhealthy(pool) {
		seen.Warnings = append(seen.Warnings, "the node pool is "+condition(pool))
	}
	if t.Importing && isProjectNumber(s.at.project) {
		seen.Warnings = append(seen.Warnings, "the pool is imported by its project's number, and the API does not reveal the project's ID. "+
			"Writing the ID in the program would replace the pool; import it by that ID to avoid this")
	}
	return seen, nil
}

// failedToStart leaves a degraded pool to its create's operation, while there is one to ask: it may have worked since.
func failedToStart(pool *pb.AwsNodePool, open *Operation) bool {
	if open == nil {
		return pool.State == pb.AwsNodePool_ERROR && markOn(pool) != "" // With its mark, it has never been seen to work.
	}
	return open.CreateToken != nil && (pool.State == pb.AwsNodePool_ERROR || unhealthy(pool) && open.Name == nil)
}

// succeeded reports whether the pool shows that there is nothing left to wait for or to send again.
func (o *Operation) succeeded(pool *pb.AwsNodePool) bool {
	return o != nil && !busy(pool) && !unhealthy(pool) && (o.Name == nil || ptr.Value(o.FromEtag) != pool.Etag)
}

// ownAnnotations picks those that are declared or were before. One that a running update is adding stays owned.
func (s State) ownAnnotations(prior, declared map[string]string) map[string]string {
	own := map[string]string{}
	if ptr.Value(s.Operation).Name != nil {
		maps.Copy(own, prior)
	}
	for _, key := range plan.Keys(prior, declared) {
		if value, ok := s.EffectiveAnnotations[key]; ok {
			own[key] = value
		}
	}
	return own
}

func (s *State) setOutputs(pool *pb.AwsNodePool) {
	s.Status, s.Reconciling = new(pool.State.String()), &pool.Reconciling
	s.UID, s.Etag = ptr.NonZero(pool.Uid), ptr.NonZero(pool.Etag)
	s.ProjectNumber = ptr.NonZero(replyAddress(pool).project)
	s.CreateTime, s.UpdateTime = timeText(pool.CreateTime), timeText(pool.UpdateTime)
	s.Errors = ptr.Map(pool.Errors, (*pb.AwsNodePoolError).GetMessage)
	s.EffectiveAnnotations = maps.Clone(pool.Annotations)
	maps.DeleteFunc(s.EffectiveAnnotations, func(key, _ string) bool { return lifecycle.IsMark(key) })
}

// replyAddress is where the service says that a pool is, with the project's number in place of its ID.
func replyAddress(pool *pb.AwsNodePool) address {
	args, _ := parseImportID(pool.Name) // A malformed name gives an empty address.
	return args.address()
}

func markOn(pool *pb.AwsNodePool) string {
	for key := range pool.Annotations {
		if lifecycle.IsMark(key) {
			return key
		}
	}
	return ""
}

func timeText(t *timestamppb.Timestamp) *string {
	if t == nil {
		return nil
	}
	return new(t.AsTime().Format(time.RFC3339))
}
