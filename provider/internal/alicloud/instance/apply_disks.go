package instance

import (
	"context"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

type addDisk struct {
	disk
	Prepaid, DeleteWithInstance bool
	ResourceGroupID             *string
}

func (a addDisk) apply(ctx context.Context, s session) error {
	params := alicloud.Params{"DiskName": a.Name, "DiskCategory": a.categoryToBuy(), "Size": a.Size, "PerformanceLevel": ptr.NonZero(a.Level)}
	var reply struct{ DiskID string }
	var err error
	if a.Prepaid {
		// Such a disk attaches itself, and the call ignores both tags and client tokens.
		err = alicloud.WhenFree(ctx, func() error {
			return s.Once("", func() error { return s.ecs.CallOnce(ctx, "CreateDisk", s.params(params), &reply) })
		})
	} else {
		params["ZoneId"], params["ResourceGroupId"] = s.State().AvailabilityZone, a.ResourceGroupID
		params["Tag"] = []tags.Tag{{Key: boughtFor, Value: s.ID}}
		err = s.buy(ctx, "", "CreateDisk", params, &reply)
	}
	if err != nil {
		return err
	}
	s.Record(func(state *State) { state.DataDiskIDs = plan.With(state.DataDiskIDs, a.Name, reply.DiskID) })

	ready := s.diskShows(reply.DiskID, func(d liveDisk) bool { return d.Status == inUse || d.Status == available && !a.Prepaid })
	switch err := s.delivered(ctx, a.label(), a.Prepaid, ready); {
	case err != nil:
		return err
	case !a.Prepaid:
		return attachDisk{reply.DiskID, a.DeleteWithInstance}.apply(ctx, s)
	case !a.DeleteWithInstance:
		return setDiskFate{reply.DiskID, false}.apply(ctx, s)
	}
	return nil
}

type attachDisk struct {
	ID                 string
	DeleteWithInstance bool
}

func (a attachDisk) apply(ctx context.Context, s session) error {
	return alicloud.Transition{
		What: "disk " + a.ID + " to be attached",
		Look: s.diskShows(a.ID, func(d liveDisk) bool { return d.InstanceID == s.ID && d.Status == inUse }),
		Send: func(ctx context.Context) error {
			return s.ecs.CallOnce(ctx, "AttachDisk", s.params(alicloud.Params{"DiskId": a.ID, "DeleteWithInstance": a.DeleteWithInstance}), nil)
		},
	}.Drive(ctx)
}

type detachDisk struct{ ID string }

func (a detachDisk) apply(ctx context.Context, s session) error {
	detach := alicloud.Transition{
		What: "disk " + a.ID + " to be detached", Repeated: []string{"DependencyViolation"},
		Look: s.diskShows(a.ID, func(d liveDisk) bool { return d.InstanceID != s.ID }),
		Send: func(ctx context.Context) error {
			return s.ecs.CallOnce(ctx, "DetachDisk", s.params(alicloud.Params{"DiskId": a.ID, "DeleteWithInstance": false}), nil)
		},
	}
	if err := detach.Drive(ctx); !alicloud.HasCode(err, notPortable) {
		return err
	}
	// A prepaid disk is bound to its instance until it is pay-as-you-go.
	params := alicloud.Params{"DiskIds": alicloud.JSON([]string{a.ID}), "DiskChargeType": postPaid, "AutoPay": true, "ClientToken": alicloud.NewToken()}
	if err := s.ecs.Call(ctx, "ModifyDiskChargeType", s.params(params), nil); err != nil {
		return err
	}
	portable := s.diskShows(a.ID, func(d liveDisk) bool { return d.Portable })
	if err := wait.AtMost(ctx, orderLimit, "disk "+a.ID+" to become pay-as-you-go", portable); err != nil {
		return err
	}
	return detach.Drive(ctx)
}

const notPortable = "DiskNotPortable"

// discardDisk deletes a disk for as long as it is seen to be unused. No other disk is ever deleted.
type discardDisk struct{ ID string }

func (a discardDisk) apply(ctx context.Context, s session) error {
	return alicloud.Transition{
		What: "disk " + a.ID + " to be deleted", Repeated: []string{"InvalidDiskId.NotFound"},
		Look: s.diskShows(a.ID, func(d liveDisk) bool { return d.DiskID == "" || !d.unused() }),
		Send: func(ctx context.Context) error {
			return s.ecs.CallOnce(ctx, "DeleteDisk", alicloud.Params{"DiskId": a.ID}, nil)
		},
	}.Drive(ctx)
}

type setDiskFate struct {
	DiskID             string
	DeleteWithInstance bool
}

func (a setDiskFate) apply(ctx context.Context, s session) error {
	return s.ecs.Call(ctx, "ModifyDiskAttribute", alicloud.Fields(a), nil)
}

type growDisk struct {
	Name     string
	From, To int
}

func (a growDisk) apply(ctx context.Context, s session) error {
	i, err := s.instance(ctx)
	if err != nil {
		return err
	}
	id, mode := s.diskID(a.Name), "offline"
	if i.Status == running {
		mode = "online"
	}
	if err := s.buy(ctx, fmt.Sprint(a.From), "ResizeDisk", alicloud.Params{"DiskId": id, "NewSize": a.To, "Type": mode}, nil); err != nil {
		return err
	}
	grown := s.diskShows(id, func(d liveDisk) bool { return d.Size >= a.To })
	return s.delivered(ctx, "disk "+id+" to grow", i.InstanceChargeType == prePaid, grown)
}

// setDiskSpec holds the new values. An empty one is left alone.
type setDiskSpec struct {
	Name, Category string
	Level          PerformanceLevel
}

// apply needs no token: the cloud turns down a repeat, as a change that changes nothing.
func (a setDiskSpec) apply(ctx context.Context, s session) error {
	id := s.diskID(a.Name)
	return alicloud.Transition{
		What: "disk " + id + " to change", Repeated: []string{"NoChangeInDiskCategoryAndPerformanceLevel"},
		Look: s.diskShows(id, func(d liveDisk) bool {
			return (a.Category == "" || d.Category == a.Category) && (a.Level == "" || d.PerformanceLevel == a.Level)
		}),
		Send: func(ctx context.Context) error {
			params := alicloud.Params{"DiskId": id, "DiskCategory": ptr.NonZero(a.Category), "PerformanceLevel": ptr.NonZero(a.Level)}
			return s.ecs.CallOnce(ctx, "ModifyDiskSpec", params, nil)
		},
	}.Drive(ctx)
}
