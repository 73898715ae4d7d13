package instance

import (
	"context"
	"errors"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Undeletable(state State) error {
	switch {
	case ptr.Value(state.DeletionProtection):
		return reconcile.ProtectedBy("deletionProtection")
	case state.prepaid() && !ptr.Value(state.ForceDelete):
		return reconcile.Protection{Reason: "it is prepaid, so it must be refunded and released", Input: "forceDelete", Value: true}
	}
	return nil
}

// Delete includes the disks that an interrupted update bought and did not attach, since nothing else knows of them.
func (r resource) Delete(ctx context.Context, s session) ([]write, error) {
	discard := discardDisks{}.Writes(s)
	i, err := s.instance(ctx)
	if errors.Is(err, reconcile.ErrGone) && !s.State().Journal.Creating() {
		return discard, nil
	} else if err != nil {
		return nil, err
	}
	live := i.state()
	live.ForceDelete = s.State().ForceDelete
	if err := r.Undeletable(live); err != nil {
		return nil, err
	}
	release, err := alicloud.ReleaseInstances(ctx, s.ecs, []string{s.ID})
	return append(discard, release...), err
}
