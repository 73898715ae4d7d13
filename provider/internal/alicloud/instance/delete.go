package instance

import (
	"context"
	"errors"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

var (
	errProtected = errors.New("the instance has deletionProtection on. Set it to false and run `pulumi up` first")
	errPrepaid   = errors.New("the instance is prepaid. To refund and release it, set forceDelete to true and run `pulumi up` first")
)

func undeletable(state State) error {
	if ptr.Value(state.Bookkeeping).Failed != nil {
		return nil
	}
	return obstacle(state.Args, state.ForceDelete)
}

func obstacle(a Args, forceDelete *bool) error {
	switch {
	case ptr.Value(a.DeletionProtection):
		return errProtected
	case a.prepaid() && !ptr.Value(forceDelete):
		return errPrepaid
	}
	return nil
}

func (c cloud) Delete(ctx context.Context, t target) error {
	s := c.open(t)
	i, err := s.instance(ctx)
	if errors.Is(err, lifecycle.ErrGone) {
		if failure := s.discardUnusedDisks(ctx); failure != nil {
			return failure
		}
	}
	if err != nil {
		return err
	}
	if err := obstacle(i.state().Args, t.State().ForceDelete); err != nil {
		return err
	}
	if err := s.discardUnusedDisks(ctx); err != nil {
		return err
	}
	return alicloud.ReleaseInstances(ctx, s.ecs, []string{t.ID})
}

// discardUnusedDisks deletes what an interrupted update bought and did not attach. Nothing else knows of those disks.
func (s session) discardUnusedDisks(ctx context.Context) error {
	if err := s.awaitOrderedDisks(ctx); err != nil {
		return err
	}
	unused, err := s.unusedDisks(ctx)
	for _, d := range unused {
		err = errors.Join(err, discardDisk{d.DiskID}.apply(ctx, s))
	}
	return err
}
