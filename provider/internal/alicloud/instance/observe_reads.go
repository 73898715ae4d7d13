package instance

import (
	"context"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/parallel"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// details are what DescribeInstances does not tell.
type details struct {
	role string
	// userData is nil if it was not read.
	userData *string
	renewals []liveRenewal
	// unbilled is the answer of a billing system that does not know the instance as a prepaid one yet.
	unbilled error
	disks    []liveDisk
}

// scope names the details that not every instance is asked for.
type scope struct{ userData, renewal bool }

// scopeOf leaves the user data out unless the instance runs: new user data may not show until the next start.
func (s session) scopeOf(state State) scope {
	return scope{userData: ptr.Value(state.Status) == string(running) || s.Purpose == reconcile.Importing, renewal: state.prepaid()}
}

func (s session) details(ctx context.Context, wanted scope) (d details, _ error) {
	err := parallel.Reads(ctx,
		func(ctx context.Context) (err error) {
			d.role, err = s.role(ctx)
			return err
		},
		func(ctx context.Context) (err error) {
			if wanted.userData {
				d.userData, err = s.userData(ctx)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			if wanted.renewal {
				d.renewals, err = s.renewals(ctx)
			}
			if isUnbilled(err) {
				d.unbilled, err = err, nil
			}
			return err
		},
		func(ctx context.Context) (err error) {
			d.disks, err = s.attachedAndUnused(ctx)
			return err
		},
	)
	return d, err
}

// read returns the instance, and the way to its details. An update looks before and after its writes, so it saves two round
// trips by reading them at once, for the instance as it was last seen. They are read again if it has been started or converted since.
// So does the Check before a replacement, which holds up all others. A refresh would rather save the calls, and so would a wait for an instance that is busy.
func (s session) read(ctx context.Context, query reconcile.Query[Args]) (i liveInstance, rest func(scope) (details, error), err error) {
	recorded := s.State()
	rest = func(wanted scope) (details, error) { return s.details(ctx, wanted) }
	status := DesiredStatus(ptr.Value(recorded.Status))
	if s.Purpose != reconcile.Changing && !query.Ending || status != running && status != stopped || recorded.Journal.Creating() || query.Waited > time.Second {
		i, err = s.instance(ctx)
		return i, rest, err
	}

	var early details
	var earlyErr error // It counts only once the instance is known to be there and at rest.
	expected := s.scopeOf(recorded)
	err = parallel.Reads(ctx,
		func(ctx context.Context) (err error) {
			i, err = s.instance(ctx)
			return err
		},
		func(ctx context.Context) error {
			early, earlyErr = s.details(ctx, expected)
			return nil
		},
	)
	return i, func(wanted scope) (details, error) {
		if wanted == expected && ptr.Value(instant(i.StartTime)) == ptr.Value(recorded.StartTime) {
			return early, earlyErr
		}
		return s.details(ctx, wanted)
	}, err
}
