package slbattachment

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

const tokenPrefix = "pulumi-owner-"

func newToken() string { return tokenPrefix + rand.Text() }

// batchSize is the most servers that one call takes.
const batchSize = 20

type backend struct {
	ServerID    string     `json:"ServerId"`
	ServerIP    string     `json:"ServerIp"`
	Description string     `json:"Description"`
	Type        ServerType `json:"Type"`
	Weight      int        `json:"Weight"`
}

// UnmarshalJSON requires the members whose absence would read as a server that is gone or drained.
func (b *backend) UnmarshalJSON(body []byte) error {
	type plain backend
	return cmp.Or(json.Unmarshal(body, (*plain)(b)), alicloud.Require(body, "ServerId", "Type", "Weight"))
}

func (b backend) hasToken() bool { return strings.HasPrefix(b.Description, tokenPrefix) }

type balancer struct {
	LoadBalancerID   *string `json:"LoadBalancerId"`
	DeleteProtection string  `json:"DeleteProtection"`
	BackendServers   struct {
		BackendServer []backend `json:"BackendServer"`
	} `json:"BackendServers"`
}

func (s session) balancer(ctx context.Context) (b balancer, _ error) {
	const action = "DescribeLoadBalancerAttribute"
	switch err := s.slb.Call(ctx, action, alicloud.Params{"LoadBalancerId": s.State().LoadBalancerID}, &b); {
	case err != nil:
		return b, goneIfUnknown(err)
	case b.LoadBalancerID == nil:
		return b, fmt.Errorf("%s: %w", action, transport.Lacks("LoadBalancerId"))
	case *b.LoadBalancerID == "" && len(b.BackendServers.BackendServer) == 0: // SLB's other way to say "not found".
		return b, reconcile.ErrGone
	case b.BackendServers.BackendServer == nil:
		return b, fmt.Errorf("%s: %w", action, transport.Lacks("BackendServers.BackendServer"))
	}
	slices.SortStableFunc(b.BackendServers.BackendServer, func(x, y backend) int { return strings.Compare(x.ServerID, y.ServerID) })
	return b, nil
}

// nothingLeft looks for a balancer on which no server remains to be changed.
func (s session) nothingLeft(left func(balancer, reconcile.Attempt) int) reconcile.Look {
	return func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		b, err := s.balancer(ctx)
		count := left(b, attempt)
		return reconcile.LandedIf(count == 0, plan.Count(count, "server")+" to go"), err
	}
}

// server is an entry as requests carry it. Nil leaves a value alone.
type server struct {
	ServerID    string     `wire:"ServerId"`
	Type        ServerType `wire:"Type"`
	ServerIP    *string    `wire:"ServerIp"`
	Weight      *string    `wire:"Weight"`
	Description *string    `wire:"Description"`
}

func (b backend) server() server {
	return server{ServerID: b.ServerID, Type: b.Type, ServerIP: ptr.NonZero(b.ServerIP)}
}

func (s session) send(ctx context.Context, call func(context.Context, string, alicloud.Params, any) error, action string, servers []server) error {
	for batch := range slices.Chunk(servers, batchSize) {
		if err := call(ctx, action, alicloud.Params{"LoadBalancerId": s.State().LoadBalancerID, "BackendServers": alicloud.JSON(batch)}, nil); err != nil {
			return goneIfUnknown(err)
		}
	}
	return nil
}

func goneIfUnknown(err error) error {
	if alicloud.HasCode(err, "InvalidLoadBalancerId.NotFound") {
		return reconcile.ErrGone
	}
	return err
}

// backends returns the entries that match. A network interface has one for each of its addresses.
func (b balancer) backends(match func(backend) bool) []backend {
	return slices.DeleteFunc(slices.Clone(b.BackendServers.BackendServer), func(entry backend) bool { return !match(entry) })
}

// owns reports whether an entry has this attachment's token, or was its own and has not been taken over since.
// The second covers imported servers, which get no token, and descriptions that someone has edited.
func (s State) owns(b backend) bool {
	if len(s.OwnerTokens) > 0 && b.Description == s.OwnerTokens[0] {
		return true
	}
	return b.Type == s.serverType() && slices.Contains(s.owned(), b.ServerID) && (!b.hasToken() || slices.Contains(s.OwnerTokens, b.Description))
}

func (s State) serverType() ServerType { return cmp.Or(ptr.Value(s.ServerType), ecs) }

// among matches the entries of some servers.
func (s State) among(ids []string) func(backend) bool {
	return func(b backend) bool { return b.Type == s.serverType() && slices.Contains(ids, b.ServerID) }
}

func serverID(b backend) string { return b.ServerID }
