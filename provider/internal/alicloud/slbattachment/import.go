package slbattachment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// ParseImportID reads [<region>/]<balancer>[:<servers>] and [<region>/]<server group>[:<servers>]:<port>.
func (resource) ParseImportID(importID string) (id string, args Args, err error) {
	head, servers, named := strings.Cut(importID, ":")
	if args.Region, id, err = reconcile.SplitRegion(head); err != nil {
		return "", args, err
	}
	form := "<balancer>:<server>,<server>"
	if strings.HasPrefix(id, "rsp-") {
		form = "<server group>:<port> or <server group>:<server>,<server>:<port>"
		var text string
		if servers, text, named = strings.Cut(servers, ":"); !named {
			text = servers
		}
		port, err := strconv.ParseUint(text, 10, 16)
		if err != nil || port == 0 {
			return "", args, fmt.Errorf("the import ID %q does not end in a port from 1 to 65535; the form is %s", importID, form)
		}
		args.ServerGroupID, args.Port = new(id), new(int(port))
	} else {
		args.LoadBalancerID = id
	}
	if named {
		args.InstanceIDs = strings.Split(servers, ",")
	}
	if slices.Contains(args.InstanceIDs, "") {
		return "", args, fmt.Errorf("the import ID %q names an empty server; the form is %s", importID, form)
	}
	return args.group().importID(), args, nil
}

// importID names some of a group's servers. Without any it names them all, and is also the attachment's own ID.
func (g group) importID(servers ...string) string {
	id := g.id
	if len(servers) > 0 {
		id += ":" + strings.Join(servers, ",")
	}
	if g.port != nil {
		id += ":" + strconv.Itoa(*g.port)
	}
	return id
}

// adopt takes the servers that the import ID names, or else all. The attachment gets their commonest type, since it has
// only one, and their commonest weight, with the others under weights.
func adopt(state State, l listing) (seen observation, _ error) {
	named, g := state.InstanceIDs, state.group()
	entries := l.backends(func(entry backend) bool { return len(named) == 0 || slices.Contains(named, entry.ServerID) })
	if missing := plan.Without(named, ptr.Map(entries, serverID)); len(missing) > 0 {
		return seen, fmt.Errorf("%s does not have %s", g, list(missing))
	}
	if len(entries) == 0 {
		return seen, fmt.Errorf("%s has no servers to import", g)
	}
	all := ptr.Map(entries, serverID)

	state.LoadBalancerID = l.balancerID
	state.ServerType = new(commonest(entries, func(entry backend) ServerType { return entry.Type }))
	entries = l.backends(state.among(all))
	state.claim(entries)
	if others := slices.Compact(plan.Without(all, state.InstanceIDs)); len(others) > 0 {
		seen.Warnings = append(seen.Warnings, fmt.Sprintf("servers of another type than %s are left out. To manage them separately, import %s",
			*state.ServerType, g.importID(others...)))
	}

	weightOf := func(entry backend) int { return entry.Weight }
	state.Weight, state.Weights = new(commonest(entries, weightOf)), nil
	for _, id := range state.InstanceIDs {
		addresses := l.backends(state.among([]string{id}))
		weight := commonest(addresses, weightOf)
		if weight != *state.Weight {
			state.Weights = plan.With(state.Weights, id, weight)
		}
		if slices.ContainsFunc(addresses, func(entry backend) bool { return entry.Weight != weight }) {
			seen.Warnings = append(seen.Warnings, fmt.Sprintf("the addresses of %s have different weights. "+
				"An update after the next refresh would give them all %d", id, weight))
		}
	}
	seen.State = state
	return seen, nil
}

func commonest[T comparable](entries []backend, of func(backend) T) (best T) {
	counts := map[T]int{}
	for _, entry := range entries {
		if counts[of(entry)]++; counts[of(entry)] > counts[best] {
			best = of(entry)
		}
	}
	return best
}
