package slb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// HealthLimit is how long a server may take to pass its checks. It leaves room for a first boot that installs software.
const HealthLimit = 10 * time.Minute

// Health is what a balancer's checks say of an entry, in words that follow the server's ID.
type Health string

// Only Healthy and Unhealthy are answers.
const (
	Healthy   Health = "passes the health checks"
	Unhealthy Health = "fails the health checks"
	Unchecked Health = "has no result, so the listener's health checks are off or have not finished"
	Unused    Health = "is behind no listener, so nothing checks it"
	Detached  Health = "is not attached"
)

// The values of ServerHealthStatus that are answers.
const normal, abnormal = "normal", "abnormal"

// check is one listener's view of one entry. It does not say which group the entry is in.
type check struct {
	ServerID     string `json:"ServerId"`
	Port         int    `json:"Port"`
	ListenerPort int    `json:"ListenerPort"`
	Protocol     string `json:"Protocol"`
	Status       string `json:"ServerHealthStatus"`
}

// Survey is a listing with the health checks of the whole balancer.
type Survey struct {
	Listing
	checks []check
}

// Survey reads the group and its health, or returns reconcile.ErrGone.
func (g Group) Survey(ctx context.Context) (Survey, error) {
	l, err := g.List(ctx)
	if err != nil {
		return Survey{}, err
	}
	var reply struct {
		BackendServers struct {
			BackendServer []check `json:"BackendServer"`
		} `json:"BackendServers"`
	}
	err = g.api.Call(ctx, "DescribeHealthStatus", alicloud.Params{"LoadBalancerId": l.BalancerID}, &reply)
	return Survey{l, reply.BackendServers.BackendServer}, err
}

// Health is Healthy only if the entry passes on every listener. One that has a result for no server at all does not
// count, since its checks are off.
func (s Survey) Health(b Backend) Health {
	var passes, awaited, listed bool
	for _, c := range s.checks {
		switch {
		case c.ServerID != b.ServerID || b.Port != 0 && c.Port != b.Port:
			continue
		case c.Status == abnormal:
			return Unhealthy
		case c.Status == normal:
			passes = true
		default:
			awaited = awaited || slices.ContainsFunc(s.checks, func(other check) bool {
				return other.ListenerPort == c.ListenerPort && other.Protocol == c.Protocol && (other.Status == normal || other.Status == abnormal)
			})
		}
		listed = true
	}
	switch {
	case !listed:
		return Unused
	case passes && !awaited:
		return Healthy
	}
	return Unchecked
}

// Serves reports whether the balancer sends traffic to an entry, and is right to.
func (s Survey) Serves(b Backend) bool { return b.Weight > 0 && s.Health(b) == Healthy }

// Uses reports whether any listener forwards to a server, through whichever group.
func (s Survey) Uses(serverID string) bool {
	return slices.ContainsFunc(s.checks, func(c check) bool { return c.ServerID == serverID })
}

// Ailments holds servers that are not known to be healthy, by what is known of them.
type Ailments map[Health][]string

// Ailments returns those of the matching entries that are not known to be healthy.
func (s Survey) Ailments(match Match) Ailments {
	found := Ailments{}
	for _, b := range s.Backends(match) {
		if health := s.Health(b); health != Healthy && !slices.Contains(found[health], b.ServerID) {
			found[health] = append(found[health], b.ServerID)
		}
	}
	return found
}

func (a Ailments) String() string {
	var phrases []string
	for _, health := range []Health{Unhealthy, Unchecked, Unused, Detached} {
		if ids := a[health]; len(ids) == 1 {
			phrases = append(phrases, fmt.Sprintf("%s %s", ids[0], health))
		} else if len(ids) > 1 {
			phrases = append(phrases, fmt.Sprintf("each of %s %s", plan.List(ids), health))
		}
	}
	return strings.Join(phrases, "; ")
}

// Await returns a write that only waits until objection finds nothing to say. If it still does at the limit, that is
// the error, followed by the advice.
func (g Group) Await(limit time.Duration, objection func(Survey) string, advice string) reconcile.Write {
	return reconcile.Write{Patience: limit, Look: func(ctx context.Context, attempt reconcile.Attempt) (none reconcile.Progress, _ error) {
		s, err := g.Survey(ctx)
		if err != nil {
			return none, err
		}
		status := objection(s)
		if status != "" && attempt.Overdue {
			return none, g.GiveUp(limit, status, advice)
		}
		return reconcile.LandedIf(status == "", status), nil
	}}
}

// GiveUp is the error of a wait for health.
func (g Group) GiveUp(limit time.Duration, status, advice string) error {
	return fmt.Errorf("after %s on %s, %s.\n%s", plan.Count(int(limit.Minutes()), "minute"), g, status, advice)
}
