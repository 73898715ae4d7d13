package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

const (
	// iamLimit is how long a new instance profile may take to reach EMR.
	iamLimit = 2 * time.Minute
	// clockSkew is the most that AWS lets a signer's clock be off.
	clockSkew = 15 * time.Minute
)

// cloud implements lifecycle.Cloud.
type cloud struct {
	client func() *aws.Client
	// unanswered maps the token of each launch whose reply was lost to the time of that launch.
	unanswered sync.Map
	// settled hands the *types.Cluster that ended a Settle to the Observe that follows, by cluster ID.
	settled sync.Map
	// listings maps the ID of each cluster under change to the *aws.Shared listing that its steps poll together.
	listings sync.Map
}

type target = lifecycle.Target[State]

// session is one cluster and the way to reach it.
type session struct {
	target
	api     *aws.API
	listing *aws.Shared[map[string]liveSet]
}

func (c *cloud) open(t target) (session, error) {
	api, err := c.client().API(ptr.Value(t.State().Region))
	return session{target: t, api: api}, err
}

func (c *cloud) Place(_ context.Context, args *Args) (err error) {
	args.Region, err = c.client().Region(args.Region)
	return err
}

func (c *cloud) Locate(ctx context.Context, importID string) (id string, args Args, err error) {
	if args.Region, id, err = lifecycle.SplitRegion(importID); err == nil {
		err = c.Place(ctx, &args)
	}
	return id, args, err
}

// Marked goes by name first, since EMR can neither list tags nor search by them.
func (c *cloud) Marked(ctx context.Context, args Args, mark lifecycle.Mark) (found []lifecycle.Marked, err error) {
	api, err := c.client().API(*args.Region)
	if err != nil {
		return nil, err
	}
	var candidates []types.ClusterSummary
	if sent, ok := c.unanswered.Load(mark.Token); ok {
		candidates, err = api.CreatedAfter(ctx, sent.(time.Time).Add(-clockSkew)) // It may have run its steps and ended by now.
	} else {
		candidates, err = api.Active(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, candidate := range candidates {
		id, name := ptr.Value(candidate.Id), ptr.Value(candidate.Name)
		if name != ptr.Value(args.Name) && !strings.HasPrefix(name, mark.NamePrefix) {
			continue
		}
		cluster, err := api.Describe(ctx, id)
		if aws.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if token, ok := tagsOf(cluster)[mark.Key]; ok {
			found = append(found, lifecycle.Marked{ID: id, ImportID: *args.Region + "/" + id, Token: token, Ended: isEnding(cluster.Status.State)})
		}
	}
	return found, nil
}

func (c *cloud) Launch(ctx context.Context, t target, mark lifecycle.Mark) (id string, err error) {
	s, err := c.open(t)
	if err != nil {
		return "", err
	}
	args, started := t.State().Args, time.Now()
	t.Record(func(state *State) {
		alignNodes(args, &state.Args) // The cluster may end before it is ever read, so defaults are spelt out now.
		state.LaunchConfigurations, state.DefaultReplicationFactor = args.Configurations, new(args.launchReplicationFactor())
	})
	request := args.launchRequest(plan.With(args.Tags, mark.Key, mark.Token))
	err = wait.AtMost(ctx, iamLimit, "the instance profile to reach EMR", func(ctx context.Context) (string, error) {
		reply, err := aws.CallOnce(ctx, s.api, (*emr.Client).RunJobFlow, request)
		if aws.IsProfileTooNew(err) {
			return err.Error(), nil
		}
		if id = ptr.Value(ptr.Value(reply).JobFlowId); err == nil && id == "" {
			err = fmt.Errorf("RunJobFlow: the reply holds no cluster ID (%w)", transport.ErrUnclear)
		}
		return wait.Done, err
	})
	if errors.Is(err, transport.ErrUnclear) {
		c.unanswered.Store(mark.Token, started)
	}
	return id, err
}

func (c *cloud) Unmark(ctx context.Context, t target, key string) error {
	err := c.Apply(ctx, t, editTags{plan.MapEdit{Remove: []string{key}}})
	if aws.IsEnded(err) || aws.IsNotFound(err) {
		return nil // The mark of an ended cluster stops no launch.
	}
	return err
}

func (c *cloud) Settle(ctx context.Context, t target) error {
	s, err := c.open(t)
	if err != nil {
		return err
	}
	cluster, err := s.api.Await(ctx, t.ID, "the cluster")
	if err == nil {
		c.settled.Store(t.ID, cluster)
	} else if aws.IsNotFound(err) {
		return nil // Observe knows what that means.
	}
	return err
}

func (c *cloud) Apply(ctx context.Context, t target, a action) error {
	s, err := c.open(t)
	if err != nil {
		return err
	}
	listing, _ := c.listings.LoadOrStore(t.ID, &aws.Shared[map[string]liveSet]{})
	s.listing = listing.(*aws.Shared[map[string]liveSet])
	return a.apply(ctx, s)
}

func (c *cloud) Delete(ctx context.Context, t target) error {
	s, err := c.open(t)
	if err != nil {
		return err
	}
	err = aws.Send(ctx, s.api, (*emr.Client).TerminateJobFlows, &emr.TerminateJobFlowsInput{JobFlowIds: []string{t.ID}})
	if aws.IsProtected(err) {
		// A cluster can end by itself with its protection on.
		if cluster, lookErr := s.api.Describe(ctx, t.ID); lookErr != nil || !isEnding(cluster.Status.State) {
			return fmt.Errorf("%w (%w)", errProtected, err)
		}
	} else if err != nil && !aws.IsEnded(err) && !aws.IsNotFound(err) {
		return err
	}
	_, err = s.api.Await(ctx, t.ID, "the cluster to terminate", types.ClusterStateTerminated, types.ClusterStateTerminatedWithErrors)
	if aws.IsNotFound(err) {
		return lifecycle.ErrGone
	}
	return err
}

var errProtected = errors.New("terminationProtection is on. Set it to false and run `pulumi up` first, without other changes that replace the cluster")

func undeletable(s State) error {
	if ptr.Value(s.TerminationProtection) && !s.finished() && ptr.Value(s.Bookkeeping).Failed == nil {
		return errProtected
	}
	return nil
}
