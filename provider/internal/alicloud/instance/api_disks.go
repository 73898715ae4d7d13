package instance

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// The keys of two tags on data disks, whose value is the instance's ID.
const (
	// boughtFor leads from a disk to its instance, even if state never learnt the disk's ID.
	boughtFor = "pulumi-bought-for"
	// adopt is how a user hands a disk over to dataDisks.
	adopt = "pulumi-adopt"
)

const (
	available = "Available"
	inUse     = "In_use"
)

type liveDisk struct {
	DiskID             string           `json:"DiskId"`
	DiskName           string           `json:"DiskName"`
	InstanceID         string           `json:"InstanceId"`
	Type               string           `json:"Type"`
	Status             string           `json:"Status"`
	Category           string           `json:"Category"`
	Size               int              `json:"Size"`
	PerformanceLevel   PerformanceLevel `json:"PerformanceLevel"`
	AttachedTime       string           `json:"AttachedTime"`
	DetachedTime       string           `json:"DetachedTime"`
	DeleteWithInstance bool             `json:"DeleteWithInstance"`
	Portable           bool             `json:"Portable"`
	Tags               tagList          `json:"Tags"`

	Encrypted            bool   `json:"Encrypted"`
	KMSKeyID             string `json:"KMSKeyId"`
	SourceSnapshotID     string `json:"SourceSnapshotId"`
	Description          string `json:"Description"`
	AutoSnapshotPolicyID string `json:"AutoSnapshotPolicyId"`
	ProvisionedIops      int    `json:"ProvisionedIops"`
	BurstingEnabled      bool   `json:"BurstingEnabled"`
}

// UnmarshalJSON requires the members whose absence would read as a reason to replace, buy or delete.
func (d *liveDisk) UnmarshalJSON(body []byte) error {
	type plain liveDisk
	if err := json.Unmarshal(body, (*plain)(d)); err != nil {
		return err
	}
	required := []string{"DiskId", "Type", "Status", "Category", "Size", "Encrypted"}
	if d.Status == inUse {
		required = append(required, "InstanceId", "DeleteWithInstance")
	}
	if d.Encrypted && d.ready() {
		required = append(required, "KMSKeyId")
	}
	if d.Category == essd && d.ready() {
		required = append(required, "PerformanceLevel")
	}
	return alicloud.Require(body, required...)
}

func (d liveDisk) asSystemDisk() *SystemDisk {
	return &SystemDisk{
		Category: &d.Category, Size: &d.Size, PerformanceLevel: &d.PerformanceLevel, Name: &d.DiskName,
		Encrypted: &d.Encrypted, KmsKeyID: &d.KMSKeyID, Description: &d.Description, AutoSnapshotPolicyID: &d.AutoSnapshotPolicyID,
		ProvisionedIops: ptr.NonZero(d.ProvisionedIops), BurstingEnabled: &d.BurstingEnabled,
	}
}

func (d liveDisk) asDataDisk() DataDisk {
	return DataDisk{
		Category: &d.Category, Size: d.Size, PerformanceLevel: &d.PerformanceLevel, DeleteWithInstance: &d.DeleteWithInstance,
		Encrypted: &d.Encrypted, KmsKeyID: &d.KMSKeyID, Description: &d.Description, AutoSnapshotPolicyID: &d.AutoSnapshotPolicyID,
		ProvisionedIops: ptr.NonZero(d.ProvisionedIops), BurstingEnabled: &d.BurstingEnabled, SnapshotID: &d.SourceSnapshotID,
	}
}

func (d liveDisk) userTags() map[string]string {
	user, _ := d.Tags.split()
	return user
}

func (d liveDisk) hasTag(key, value string) bool {
	return slices.Contains(d.Tags.Tag, liveTag{key, value})
}

func (d liveDisk) isSystem() bool { return d.Type == "system" }

func (d liveDisk) ready() bool { return d.Status == available || d.Status == inUse }

// unused reports that the disk has never been attached, and so holds no data.
func (d liveDisk) unused() bool {
	return d.InstanceID == "" && d.AttachedTime == "" && d.DetachedTime == ""
}

func (s session) listDisks(ctx context.Context, filter alicloud.Params) ([]liveDisk, error) {
	filter["ResourceGroupId"] = ptr.NonZero(*s.diskGroup)
	return alicloud.List[liveDisk](ctx, s.ecs, "DescribeDisks", filter, "Disks.Disk")
}

func byID(id string) alicloud.Params { return alicloud.Params{"DiskIds": alicloud.JSON([]string{id})} }

func (s session) attachedDisks(ctx context.Context) ([]liveDisk, error) {
	return s.listDisks(ctx, s.params(alicloud.Params{}))
}

// unusedDisks lists the disks that were bought for the instance and never attached.
func (s session) unusedDisks(ctx context.Context) ([]liveDisk, error) {
	bought, err := s.listDisks(ctx, alicloud.Params{"Tag": []tags.Tag{{Key: boughtFor, Value: s.ID}}})
	return slices.DeleteFunc(bought, func(d liveDisk) bool { return !d.unused() }), err
}

// disks lists the instance's disks. A caller who is confined to a resource group is shown none without naming it, so a
// listing without a system disk is made again with the instance's group. If that helps, all later ones name it too.
func (s session) disks(ctx context.Context, group string) ([]liveDisk, error) {
	disks, err := s.attachedAndUnused(ctx)
	if err != nil || slices.ContainsFunc(disks, liveDisk.isSystem) || group == "" || *s.diskGroup != "" {
		return disks, err
	}
	*s.diskGroup = group
	within, err := s.attachedAndUnused(ctx)
	if len(within) > len(disks) {
		return within, err
	}
	*s.diskGroup = ""
	return disks, err
}

// attachedAndUnused lists the attached disks, and then the unused ones. Those are read first, so that one which is
// attached in between is seen twice rather than not at all.
func (s session) attachedAndUnused(ctx context.Context) ([]liveDisk, error) {
	unused, err := s.unusedDisks(ctx)
	if err != nil {
		return nil, err
	}
	attached, err := s.attachedDisks(ctx)
	return append(attached, unused...), err
}

// diskID resolves a name when its step runs, because an earlier step may have bought the disk.
func (s session) diskID(name string) string {
	if name == "" {
		return ptr.Value(s.State().SystemDiskID)
	}
	return s.State().DataDiskIDs[name]
}

// diskShows looks for a change to one disk. A disk that is not listed is passed as the zero value.
func (s session) diskShows(id string, changed func(liveDisk) bool) reconcile.Look {
	return func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		found, err := s.listDisks(ctx, byID(id))
		d := append(found, liveDisk{Status: "not listed"})[0]
		return reconcile.LandedIf(changed(d), fmt.Sprintf("%s, %d GiB", d.Status, d.Size)), err
	}
}

// onDisk makes a write of the disk's ID as late as it can, because an earlier write of its step may buy the disk.
func (s session) onDisk(name string, build func(id string) write) write {
	return write{
		Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
			return build(s.diskID(name)).Look(ctx, attempt)
		},
		Send: func(ctx context.Context, attempt *reconcile.Attempt) error {
			return build(s.diskID(name)).Send(ctx, attempt)
		},
	}
}

func (s session) diskTransition(action, name string, params alicloud.Params, changed func(liveDisk) bool) write {
	return s.onDisk(name, func(id string) write {
		return s.ecs.Transition(action, plan.With(params, "DiskId", any(id)), s.diskShows(id, changed))
	})
}

// awaitedDisk names a disk that an interrupted run has just ordered and that is not ready yet. Without a wait it would
// be missed by a delete, or by an update that no longer wants it.
func (s session) awaitedDisk(disks []liveDisk) string {
	journal := s.State().Journal
	for _, name := range journal.Written("dataDisks") {
		if journal.Awaits(addDiskKind.Of(name)) && !slices.ContainsFunc(disks, func(d liveDisk) bool { return d.ready() && d.DiskName == name }) {
			return "data disk " + name + " is not ready"
		}
	}
	if journal.Awaits(reimageKind.ID()) && !slices.ContainsFunc(disks, func(d liveDisk) bool { return d.ready() && d.isSystem() }) {
		return "the system disk is not ready"
	}
	return ""
}
