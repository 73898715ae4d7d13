package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type addDisk struct {
	disk
	Prepaid, DeleteWithInstance bool
	ResourceGroupID             *string
}

func (a addDisk) Writes(s session) []write {
	params := alicloud.Params{"DiskName": a.Name, "DiskCategory": a.Category, "Size": a.Size, "PerformanceLevel": ptr.NonZero(a.Level)}
	var buy write
	if a.Prepaid {
		// Such a disk attaches itself, and the call ignores both tags and client tokens.
		buy = s.ecs.Transition("CreateDisk", s.params(params), a.look(s, s.attachedDisks))
		buy.Once, buy.Prepaid, buy.Patience = true, true, alicloud.OrderLimit
	} else {
		params["ZoneId"], params["ResourceGroupId"] = s.State().AvailabilityZone, a.ResourceGroupID
		params["Tag"] = []tags.Tag{{Key: boughtFor, Value: s.ID}}
		buy = s.ecs.Order("CreateDisk", params, "", a.look(s, s.unusedDisks))
	}
	return append([]write{buy}, attachDisk{a.Name, a.DeleteWithInstance}.Writes(s)...)
}

// look finds the new disk by its name, since the reply that had its ID may be lost.
func (a addDisk) look(s session, list func(context.Context) ([]liveDisk, error)) reconcile.Look {
	return func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		disks, err := list(ctx)
		i := slices.IndexFunc(disks, func(d liveDisk) bool { return d.DiskName == a.Name && !d.isSystem() })
		switch {
		case i < 0:
			return reconcile.Absent("not listed"), err
		case a.Prepaid && !attempt.Sent:
			return reconcile.Progress{}, s.namesakeError(disks[i])
		case !disks[i].ready():
			return reconcile.Underway(disks[i].Status), nil
		}
		s.Record(func(state *State) { state.DataDiskIDs = plan.With(state.DataDiskIDs, a.Name, disks[i].DiskID) })
		return reconcile.Landed(), nil
	}
}

type attachDisk struct {
	Name               string
	DeleteWithInstance bool
}

func (a attachDisk) Writes(s session) []write {
	params := s.params(alicloud.Params{"DeleteWithInstance": a.DeleteWithInstance})
	attach := s.diskTransition("AttachDisk", a.Name, params, func(d liveDisk) bool { return d.InstanceID == s.ID && d.Status == inUse })
	return append([]write{attach}, setDiskDeletion(a).Writes(s)...)
}

type setDiskDeletion attachDisk

func (a setDiskDeletion) Writes(s session) []write {
	params := alicloud.Params{"DeleteWithInstance": a.DeleteWithInstance}
	return []write{s.diskTransition("ModifyDiskAttribute", a.Name, params, func(d liveDisk) bool { return d.DeleteWithInstance == a.DeleteWithInstance })}
}

type detachDisk struct{ ID string }

// Writes tries a plain detach first. A prepaid disk may be bound to its instance until it is pay-as-you-go.
func (a detachDisk) Writes(s session) []write {
	bound, params := false, s.params(alicloud.Params{"DiskId": a.ID, "DeleteWithInstance": false})
	detach := s.ecs.Transition("DetachDisk", params, s.diskShows(a.ID, func(d liveDisk) bool { return d.InstanceID != s.ID }))
	try := write{
		Look: s.diskShows(a.ID, func(d liveDisk) bool { return bound || d.InstanceID != s.ID }),
		Send: func(ctx context.Context, attempt *reconcile.Attempt) error {
			err := detach.Send(ctx, attempt)
			bound = alicloud.HasCode(err, "DiskNotPortable")
			return alicloud.Unless(err, "DiskNotPortable", "InvalidDisk.AlreadyDetached")
		},
	}
	conversion := s.params(alicloud.Params{"DiskIds": alicloud.JSON([]string{a.ID}), "DiskChargeType": postPaid, "AutoPay": true})
	unbind := s.ecs.Order("ModifyDiskChargeType", conversion, "", s.diskShows(a.ID, func(d liveDisk) bool { return !bound || d.Portable }))
	unbind.Once, unbind.Patience = false, alicloud.OrderLimit // A repeat buys nothing.
	return []write{try, unbind, detach}
}

// discardDisks deletes the disks that were bought for the instance and never attached: those of one name, or all.
// No other disk is ever deleted.
type discardDisks struct{ Name string }

func (a discardDisks) Writes(s session) []write {
	var unused []liveDisk
	return []write{{
		Look: func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
			disks, err := s.disks(ctx, ptr.Value(s.State().ResourceGroupID))
			if awaited := s.awaitedDisk(disks); awaited != "" {
				return reconcile.Underway(awaited), err
			}
			unused = slices.DeleteFunc(disks, func(d liveDisk) bool { return !d.unused() || d.DiskName != cmp.Or(a.Name, d.DiskName) })
			return reconcile.LandedIf(len(unused) == 0, "still listed"), err
		},
		Send: func(ctx context.Context, _ *reconcile.Attempt) (err error) {
			for _, d := range unused {
				err = errors.Join(err, alicloud.Unless(s.ecs.CallOnce(ctx, "DeleteDisk", alicloud.Params{"DiskId": d.DiskID}, nil), "InvalidDiskId.NotFound"))
			}
			return err
		},
	}}
}

type growDisk struct {
	Name            string
	From, To        int
	Online, Prepaid bool
}

func (a growDisk) Writes(s session) []write {
	id := s.diskID(a.Name)
	params := alicloud.Params{"DiskId": id, "NewSize": a.To, "Type": "offline"}
	if a.Online {
		params["Type"] = "online"
	}
	return []write{s.order("ResizeDisk", params, fmt.Sprint(a.From), a.Prepaid, s.diskShows(id, func(d liveDisk) bool { return d.Size >= a.To }))}
}

// setDiskSpec holds the new values. An empty one is left alone.
type setDiskSpec struct {
	Name, Category string
	Level          PerformanceLevel
}

// Writes needs no token: the cloud turns down a repeat, as a change that changes nothing.
func (a setDiskSpec) Writes(s session) []write {
	params := alicloud.Params{"DiskCategory": ptr.NonZero(a.Category), "PerformanceLevel": ptr.NonZero(a.Level)}
	return []write{s.diskTransition("ModifyDiskSpec", a.Name, params, func(d liveDisk) bool {
		return (a.Category == "" || d.Category == a.Category) && (a.Level == "" || d.PerformanceLevel == a.Level)
	})}
}

// reimage swaps the system disk. The login settings go along, or they would be lost with the old one.
type reimage struct {
	From, To string
	Size     int
	Password *string
	KeyPair  setKeyPair
}

func (a reimage) Writes(s session) []write {
	params := s.params(alicloud.Params{"ImageId": a.To, "SystemDisk.Size": ptr.NonZero(a.Size), "Password": a.Password, "KeyPairName": ptr.NonZero(a.KeyPair.To)})
	replace := s.ecs.Order("ReplaceSystemDisk", params, a.From, s.shows(func(i liveInstance) bool { return i.ImageID == a.To }))
	arrival := write{Look: func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		disks, err := s.attachedDisks(ctx)
		i := slices.IndexFunc(disks, func(d liveDisk) bool { return d.isSystem() && d.Status == inUse })
		if i >= 0 {
			s.Record(func(state *State) {
				state.SystemDiskID, state.Password = &disks[i].DiskID, cmp.Or(a.Password, state.Password)
			})
		}
		return reconcile.LandedIf(i >= 0, "no new system disk yet"), err
	}}
	// ReplaceSystemDisk is not known to bind the key pair in every case.
	return append([]write{replace, arrival}, a.KeyPair.Writes(s)...)
}
