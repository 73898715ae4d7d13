package slbattachment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// batchSize is the most servers that one call takes.
const batchSize = 20

// groupKind is all that differs between a balancer's default group and a virtual server group.
type groupKind struct {
	// noun is what messages call the thing that the ID names, and input is where a program gives that ID.
	noun, input string
	// parameter carries the ID in each of the four calls.
	parameter                  string
	describe, add, set, remove string
	// denies recognizes the error which says that there is no such thing.
	denies func(error) bool
	// deniesBlankly says that a description without an ID or servers means the same.
	deniesBlankly bool
}

var defaultGroup = groupKind{
	noun: "load balancer", input: "loadBalancerId", parameter: "LoadBalancerId",
	describe: "DescribeLoadBalancerAttribute", add: "AddBackendServers", set: "SetBackendServers", remove: "RemoveBackendServers",
	denies:        func(err error) bool { return alicloud.HasCode(err, "InvalidLoadBalancerId.NotFound") },
	deniesBlankly: true,
}

var virtualGroup = groupKind{
	noun: "server group", input: "serverGroupId", parameter: "VServerGroupId",
	describe: "DescribeVServerGroupAttribute", add: "AddVServerGroupBackendServers",
	set: "SetVServerGroupAttribute", remove: "RemoveVServerGroupBackendServers",
	denies: func(err error) bool {
		// The code is that of any bad parameter, so only the text tells.
		answer, ok := errors.AsType[*alicloud.Error](err)
		return ok && strings.Contains(answer.Message, "The specified VServerGroupId does not exist")
	},
}

// group is where an attachment's servers are: a default group, or one port of a virtual server group.
type group struct {
	groupKind
	id   string
	port *int
}

func (a Args) group() group {
	if a.ServerGroupID == nil {
		return group{defaultGroup, a.LoadBalancerID, nil}
	}
	return group{virtualGroup, *a.ServerGroupID, new(ptr.Value(a.Port))}
}

func (g group) String() string {
	if g.port == nil {
		return "the " + g.noun + " " + g.id
	}
	return fmt.Sprintf("port %d of the %s %s", *g.port, g.noun, g.id)
}

func (g group) goneIfDenied(err error) error {
	if g.denies(err) {
		return reconcile.ErrGone
	}
	return err
}

// listing is one read of a group.
type listing struct {
	balancerID string
	// entries are sorted by server, and leave out the members on other ports.
	entries []backend
}

// backends returns the entries that match. A network interface has one for each of its addresses.
func (l listing) backends(match func(backend) bool) []backend {
	return slices.DeleteFunc(slices.Clone(l.entries), func(entry backend) bool { return !match(entry) })
}

func (s session) list(ctx context.Context) (none listing, _ error) {
	var reply struct {
		LoadBalancerID *string `json:"LoadBalancerId"`
		BackendServers struct {
			BackendServer []backend `json:"BackendServer"`
		} `json:"BackendServers"`
	}
	g := s.group
	if err := s.slb.Call(ctx, g.describe, alicloud.Params{g.parameter: g.id}, &reply); err != nil {
		return none, g.goneIfDenied(err)
	}
	entries := reply.BackendServers.BackendServer
	if g.deniesBlankly && reply.LoadBalancerID != nil && *reply.LoadBalancerID == "" && len(entries) == 0 {
		return none, reconcile.ErrGone
	}
	err := transport.Members{
		"LoadBalancerId":                    ptr.Value(reply.LoadBalancerID) != "",
		"BackendServers.BackendServer":      entries != nil,
		"BackendServers.BackendServer.Port": g.port == nil || !slices.ContainsFunc(entries, func(b backend) bool { return b.Port == 0 }),
	}.Check(g.describe)
	if err != nil {
		return none, err
	}
	entries = slices.DeleteFunc(entries, func(b backend) bool { return g.port != nil && b.Port != *g.port })
	slices.SortStableFunc(entries, func(x, y backend) int { return cmp.Compare(x.ServerID, y.ServerID) })
	return listing{*reply.LoadBalancerID, entries}, nil
}

// send makes one of the group's writes, in as many calls as the servers need.
func (s session) send(ctx context.Context, call func(context.Context, string, alicloud.Params, any) error, action string, servers []server) error {
	g := s.group
	for i := 0; g.port != nil && i < len(servers); i++ {
		servers[i].Port = new(strconv.Itoa(*g.port))
	}
	for batch := range slices.Chunk(servers, batchSize) {
		if err := call(ctx, action, alicloud.Params{g.parameter: g.id, "BackendServers": alicloud.JSON(batch)}, nil); err != nil {
			return g.goneIfDenied(err)
		}
	}
	return nil
}
