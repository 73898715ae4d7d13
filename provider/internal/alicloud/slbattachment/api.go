package slbattachment

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const tokenPrefix = "pulumi-owner-"

func newToken() string { return tokenPrefix + rand.Text() }

type backend struct {
	ServerID    string     `json:"ServerId"`
	ServerIP    string     `json:"ServerIp"`
	Description string     `json:"Description"`
	Type        ServerType `json:"Type"`
	Port        int        `json:"Port"`
	Weight      int        `json:"Weight"`
}

// UnmarshalJSON requires the members whose absence would read as a server that is gone or drained.
func (b *backend) UnmarshalJSON(body []byte) error {
	type plain backend
	return cmp.Or(json.Unmarshal(body, (*plain)(b)), alicloud.Require(body, "ServerId", "Type", "Weight"))
}

func (b backend) hasToken() bool { return strings.HasPrefix(b.Description, tokenPrefix) }

// nothingLeft looks for a group in which no server remains to be changed.
func (s session) nothingLeft(left func(listing, reconcile.Attempt) int) reconcile.Look {
	return func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		l, err := s.list(ctx)
		return toGo(left(l, attempt)), err
	}
}

func toGo(servers int) reconcile.Progress {
	return reconcile.LandedIf(servers == 0, plan.Count(servers, "server")+" to go")
}

// server is an entry as requests carry it. Nil leaves a value alone.
type server struct {
	ServerID    string     `wire:"ServerId"`
	Type        ServerType `wire:"Type"`
	ServerIP    *string    `wire:"ServerIp"`
	Port        *string    `wire:"Port"`
	Weight      *string    `wire:"Weight"`
	Description *string    `wire:"Description"`
}

func (b backend) server() server {
	return server{ServerID: b.ServerID, Type: b.Type, ServerIP: ptr.NonZero(b.ServerIP)}
}

// isUnusable reports whether SLB has turned a call down for a server that does not exist or is not running.
func isUnusable(err error) bool {
	return alicloud.HasCode(err, "ObtainIpFail", "InvalidServerId.NotExist")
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
