package emrcluster

import (
	"context"
	"fmt"
	"maps"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var rollbackReason = regexp.MustCompile(`(?i)fail|revert|roll(ed|ing)? ?back`)

func saysRollback(l liveSet) bool { return rollbackReason.MatchString(l.reason) }

func rolledBack(now liveSet) (reconcile.Progress, error) {
	return reconcile.Progress{}, reconcile.Abandoned(fmt.Errorf("EMR could not apply the new settings and rolled back (%s)", now.status()))
}

type reconfigure struct {
	Key string
	// Sending comes from planner.sending.
	Sending Args
}

func (a reconfigure) ready(now liveSet) (reconcile.Progress, error) {
	if now.state == reconfiguring {
		return reconcile.Progress{}, reconcile.ErrOutdated // The request would erase what someone else is setting.
	}
	return reconcile.LandedIf(now.holdsSettings(a.Key, a.Sending), now.progress()), nil
}

// record notes what is in force afterwards, since reads mask passwords.
func (a reconfigure) record(s session) write {
	return s.Recording(func(state *State) { state.takeSettings(a.Key, a.Sending.effective()) })
}

type reconfigureGroup struct{ reconfigure }

func (a reconfigureGroup) Writes(s session) []write {
	overrides := configurationsRequest(a.Sending.groups()[a.Key].Configurations)
	return []write{s.change(a.Key, setChange{
		ready: a.ready,
		send: func(ctx context.Context, before liveSet) error {
			return s.modifyGroup(ctx, types.InstanceGroupModifyConfig{
				InstanceGroupId: &before.id, ReconfigurationType: types.ReconfigurationTypeOverwrite,
				Configurations: append([]types.Configuration{}, overrides...), // Only an empty list clears them.
			})
		},
		outcome: func(now, before liveSet, attempt reconcile.Attempt) (reconcile.Progress, error) {
			switch requested := now.version > before.version; {
			case now.state != running:
				return now.atWork()
			case requested && now.appliedVersion == now.version:
				return reconcile.Landed(), nil
			case requested && saysRollback(now) || attempt.Started || attempt.Overdue:
				return rolledBack(now)
			}
			return reconcile.Absent(now.progress()), nil
		},
	}), a.record(s)}
}

type modifyFleet struct {
	reconfigure
	NewTypes, NewResizing, Reconfigures bool
}

func (a modifyFleet) Writes(s session) []write {
	wanted := a.Sending.fleets()[a.Key].request(a.Key, nil)
	c := setChange{
		ready: func(now liveSet) (reconcile.Progress, error) {
			progress, err := a.ready(now)
			return reconcile.LandedIf(progress == reconcile.Landed() && !a.NewTypes && !a.NewResizing, now.progress()), err
		},
		send: func(ctx context.Context, before liveSet) error {
			change := types.InstanceFleetModifyConfig{
				InstanceFleetId: &before.id, ResizeSpecifications: wanted.ResizeSpecifications,
				TargetOnDemandCapacity: new(int32(before.requested.OnDemand)), TargetSpotCapacity: new(int32(before.requested.Spot)),
			}
			if a.NewTypes || a.Reconfigures {
				change.InstanceTypeConfigs = wanted.InstanceTypeConfigs
			}
			return s.modifyFleet(ctx, change)
		},
	}
	if !a.Reconfigures {
		return []write{s.change(a.Key, c)}
	}
	// A fleet's settings have no version, so a rollback shows only in the values and in the reason for its state.
	c.outcome = func(now, _ liveSet, _ reconcile.Attempt) (reconcile.Progress, error) {
		live := Args{Configurations: a.Sending.Configurations}
		switch now.addTo(&live, a.Key); {
		case now.state != running:
			return now.atWork()
		case len(reconfigured(live, a.Sending)) > 0 || saysRollback(now):
			return rolledBack(now)
		}
		return reconcile.Landed(), nil
	}
	return []write{s.change(a.Key, c), a.record(s)}
}

// holdsSettings reports whether an interrupted run has already put the settings in force. A masked password never proves it.
func (l liveSet) holdsSettings(key string, sending Args) bool {
	live, wanted := Args{Configurations: sending.Configurations}, sending.effective()
	l.addTo(&live, key)
	for at, inForce := range live.effective() {
		if !maps.Equal(inForce, wanted[at]) {
			return false
		}
	}
	return !l.stuck()
}
