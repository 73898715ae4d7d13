package instance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// boughtFor is the key of a tag that leads from a data disk to its instance, even if state never learnt the disk's ID.
const boughtFor = "pulumi-bought-for"

const (
	available = "Available"
	inUse     = "In_use"
)

type liveDisk struct {
	DiskID, DiskName, InstanceID, Type, Status, Category string
	AttachedTime, DetachedTime                           string
	Size                                                 int
	PerformanceLevel                                     PerformanceLevel
	DeleteWithInstance, Encrypted, Portable              bool
}

func (d liveDisk) isSystem() bool { return d.Type == "system" }

func (d liveDisk) ready() bool { return d.Status == available || d.Status == inUse }

// unused reports that the disk has never been attached, and so holds no data.
func (d liveDisk) unused() bool {
	return d.InstanceID == "" && d.AttachedTime == "" && d.DetachedTime == ""
}

func (s session) listDisks(ctx context.Context, filter alicloud.Params) ([]liveDisk, error) {
	return alicloud.List[liveDisk](ctx, s.ecs, "DescribeDisks", filter, "Disks.Disk")
}

func (s session) attachedDisks(ctx context.Context) ([]liveDisk, error) {
	return s.listDisks(ctx, s.params(alicloud.Params{}))
}

// unusedDisks lists the disks that were bought for the instance and never attached.
func (s session) unusedDisks(ctx context.Context) ([]liveDisk, error) {
	bought, err := s.listDisks(ctx, alicloud.Params{"Tag": []tags.Tag{{Key: boughtFor, Value: s.ID}}})
	return slices.DeleteFunc(bought, func(d liveDisk) bool { return !d.unused() }), err
}

// disks lists the attached disks, and then the unused ones. Those are read first, so that one which is attached
// in between is seen twice rather than not at all.
func (s session) disks(ctx context.Context) ([]liveDisk, error) {
	unused, err := s.unusedDisks(ctx)
	if err != nil {
		return nil, err
	}
	attached, err := s.attachedDisks(ctx)
	return append(attached, unused...), err
}

// diskID resolves a name when its step runs, because an earlier step may have replaced the system disk.
func (s session) diskID(name string) string {
	if name == "" {
		return ptr.Value(s.State().SystemDiskID)
	}
	return s.State().DataDiskIDs[name]
}

// diskShows is the poll for a change to one disk. A disk that is not listed is passed as the zero value.
func (s session) diskShows(id string, changed func(liveDisk) bool) wait.Poll {
	return func(ctx context.Context) (string, error) {
		found, err := s.listDisks(ctx, alicloud.Params{"DiskIds": alicloud.JSON([]string{id})})
		d := append(found, liveDisk{Status: "not listed"})[0]
		if err != nil || changed(d) {
			return wait.Done, err
		}
		return fmt.Sprintf("%s, %d GiB", d.Status, d.Size), nil
	}
}

// awaitOrderedDisks gives a disk that an interrupted run has ordered the time to be listed. Otherwise it would be
// missed by a delete, or by an update that no longer wants it.
func (s session) awaitOrderedDisks(ctx context.Context) error {
	for _, pending := range ptr.Value(s.State().Bookkeeping).Pending {
		name, isDataDisk := strings.CutPrefix(pending.Step, buyDisk)
		if !isDataDisk && pending.Step != buySystemDisk {
			continue
		}
		arrived := func(d liveDisk) bool {
			return d.ready() && (isDataDisk && d.DiskName == name || !isDataDisk && d.isSystem())
		}
		sent, _ := time.Parse(time.RFC3339, pending.SentAt)
		if err := wait.Until(ctx, "a new disk", func(ctx context.Context) (string, error) {
			disks, err := s.disks(ctx)
			if time.Since(sent) > alicloud.ShowLimit || slices.ContainsFunc(disks, arrived) {
				return wait.Done, err
			}
			return "not ready", err
		}); err != nil {
			return err
		}
	}
	return nil
}
