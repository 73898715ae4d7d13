package emrcluster

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// startLimit is how long a set may show no sign of work after a request. Until then it may read RUNNING, or as it did before.
const startLimit = 10 * time.Minute

var (
	endedState     = regexp.MustCompile(`^(TERMINAT|SHUTTING_DOWN|ENDED)`)
	rollbackReason = regexp.MustCompile(`(?i)fail|revert|roll(ed|ing)? ?back`)
)

func saysRollback(l liveSet) bool { return rollbackReason.MatchString(l.reason) }

// poll calls look with each new listing of a set, which is the zero value while it is not listed.
// The steps of one cluster share those listings.
func (s session) poll(ctx context.Context, key string, look func(liveSet) (status string, err error)) error {
	state, seen := s.State(), time.Now()
	return wait.UntilShared(ctx, state.label(key), func(ctx context.Context) (status string, _ time.Duration, err error) {
		var sets map[string]liveSet
		sets, seen, err = s.listing.After(ctx, seen, func(ctx context.Context) (map[string]liveSet, error) {
			return s.listSets(ctx, state.usesFleets())
		})
		if err != nil {
			return "", 0, err
		}
		if endedState.MatchString(sets[key].state) {
			return "", 0, fmt.Errorf("it is ending with the cluster (%s)", sets[key].status())
		}
		status, err = look(sets[key])
		return status, time.Since(seen), err
	})
}

// look reads a set that the plan has just seen.
func (s session) look(ctx context.Context, key string) (set liveSet, err error) {
	err = s.poll(ctx, key, func(now liveSet) (string, error) {
		if set = now; set.id == "" {
			return "not listed", nil
		}
		return wait.Done, nil
	})
	return set, err
}

// lookOnceReconfigured is look after any reconfiguration that is under way.
func (s session) lookOnceReconfigured(ctx context.Context, key string) (set liveSet, err error) {
	if set, err = s.look(ctx, key); err != nil || set.state != "RECONFIGURING" {
		return set, err
	}
	err = s.watch(ctx, key, liveSet{}, func(now liveSet, _ history) (bool, error) {
		set = now
		return now.state != "RECONFIGURING", nil
	})
	return set, err
}

// history is what a watch has seen since the request.
type history struct {
	// moved says that the set has read differently than before, so reads have caught up with the request.
	moved bool
	// wasBusy says that it has been seen at work since then.
	wasBusy bool
	// overdue says that startLimit has passed.
	overdue bool
}

// watch polls a set after a request, until done says so or fails, or the set is suspended.
func (s session) watch(ctx context.Context, key string, before liveSet, done func(liveSet, history) (bool, error)) error {
	var h history
	sent := time.Now()
	return s.poll(ctx, key, func(now liveSet) (string, error) {
		h.overdue = time.Since(sent) > startLimit
		if now.id == "" {
			if h.overdue {
				return "", errors.New("EMR accepted the request but does not list the result")
			}
			return "not listed yet", nil
		}
		h.moved = h.moved || !reflect.DeepEqual(now, before)
		h.wasBusy = h.wasBusy || h.moved && now.state != running && !now.stuck()
		if now.stuck() && (h.moved || h.overdue) {
			return "", fmt.Errorf("it is %s", now.status())
		}
		if finished, err := done(now, h); finished || err != nil {
			return wait.Done, err
		}
		return fmt.Sprintf("%s, %d of %d running", now.state, now.running.total(), now.requested.total()), nil
	})
}

// begin owes a wait for the set, unless the request was rejected, so a timeout is not followed by a false success.
// It returns the request's error.
func (s session) begin(key string, err error) error {
	if err == nil || errors.Is(err, transport.ErrUnclear) {
		s.Owe(key)
	}
	return err
}

// awaitSize waits for a set to have the nodes that it asks for, since the state RUNNING alone proves nothing.
func (s session) awaitSize(ctx context.Context, key string, before liveSet) error {
	err := s.watch(ctx, key, before, func(now liveSet, h history) (bool, error) {
		switch {
		case now.state != running || !h.moved && !h.overdue:
			return false, nil
		case now.atSize():
			return true, nil
		case h.wasBusy || h.overdue:
			return false, fmt.Errorf("EMR stopped at %d of %d (%s). Set a size that it can reach", now.running.total(), now.requested.total(), now.status())
		}
		return false, nil
	})
	if err == nil {
		s.Repay(key)
	}
	return err
}

// atSize allows for a fleet that rounds up to whole nodes in each market, or has fallen back from Spot to On-Demand.
func (l liveSet) atSize() bool {
	markets := min(l.requested.OnDemand, 1) + min(l.requested.Spot, 1)
	surplus := l.running.total() - l.requested.total()
	return l.running.OnDemand >= l.requested.OnDemand && surplus >= 0 && surplus <= markets*(ptr.Value(l.fleet).heaviest()-1)
}
