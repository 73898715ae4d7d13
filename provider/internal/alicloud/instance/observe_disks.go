package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (s session) observeDisks(ctx context.Context, query reconcile.Query[Args], seen *observation) error {
	disks, err := s.disks(ctx)
	if err != nil {
		return err
	}
	state, recorded := &seen.State, s.State()
	// An instance without a system disk is still an instance.
	state.SystemDisk, state.SystemDiskID = recorded.SystemDisk, recorded.SystemDiskID
	if i := slices.IndexFunc(disks, liveDisk.isSystem); i >= 0 {
		d := disks[i]
		state.SystemDisk, state.SystemDiskID = &SystemDisk{&d.Category, &d.Size, &d.PerformanceLevel}, &d.DiskID
	} else {
		seen.Warnings = append(seen.Warnings, "the instance has no system disk")
	}

	own := s.ownDisks(disks, query.Declared)
	state.DataDisks, state.DataDiskIDs = map[string]DataDisk{}, map[string]string{}
	for _, name := range plan.Keys(own) {
		d := own[name]
		if d.unused() {
			state.UnattachedDataDisks = append(state.UnattachedDataDisks, name)
		}
		state.DataDisks[name], state.DataDiskIDs[name] = DataDisk{&d.Category, d.Size, &d.PerformanceLevel, &d.DeleteWithInstance}, d.DiskID
	}
	for name, id := range recorded.DataDiskIDs {
		if _, isDeclared := query.Declared.DataDisks[name]; isDeclared && s.Purpose == reconcile.Changing {
			state.DataDiskIDs[name] = cmp.Or(own[name].DiskID, id) // One that someone has detached may come back.
		}
	}
	if s.Purpose == reconcile.Importing {
		seen.Warnings = append(seen.Warnings, inexpressibleDisks(disks, own)...)
	}
	if !query.Settle {
		return nil
	}
	seen.Busy = s.awaitedDisk(disks)
	toBuy := plan.Without(plan.Keys(query.Declared.DataDisks), plan.Keys(state.DataDiskIDs))
	if i := slices.IndexFunc(disks, func(d liveDisk) bool { return !d.isSystem() && slices.Contains(toBuy, d.DiskName) }); i >= 0 {
		return s.namesakeError(disks[i])
	}
	return nil
}

// ownDisks picks out this resource's data disks. A disk is found by its name, and from then on by its ID, so that a
// rename does not lose it. A name alone proves nothing: it needs a sign that this resource bought the disk, or is given it.
func (s session) ownDisks(disks []liveDisk, declared Args) map[string]liveDisk {
	recorded := s.State()
	own, taken := map[string]liveDisk{}, map[string]bool{}
	take := func(name string, d liveDisk) {
		if _, found := own[name]; !found && !taken[d.DiskID] && !d.isSystem() {
			own[name], taken[d.DiskID] = d, true
		}
	}
	for _, name := range plan.Keys(recorded.DataDiskIDs) {
		if i := slices.IndexFunc(disks, func(d liveDisk) bool { return d.DiskID == recorded.DataDiskIDs[name] }); i >= 0 {
			take(name, disks[i])
		}
	}
	for _, d := range disks {
		_, isDeclared := declared.DataDisks[d.DiskName]
		_, isRecorded := recorded.DataDisks[d.DiskName]
		bought := d.unused() || isDeclared && d.hasTag(boughtFor, s.ID) || recorded.Journal.Unfinished(addDiskKind.Of(d.DiskName))
		launched := recorded.Journal.Creating() && (isDeclared || isRecorded)
		given := (s.Purpose == reconcile.Importing || d.hasTag(adopt, s.ID)) && resourceName.MatchString(d.DiskName)
		if bought || launched || given {
			take(d.DiskName, d)
		}
	}
	return own
}

func (s session) namesakeError(d liveDisk) error {
	return fmt.Errorf("%s: the disk %s has that name and is attached already, and this resource has no record of buying it. "+
		"To adopt it, give it the tag %s with the value %s, then run `pulumi refresh` and `pulumi up`. To leave it alone, choose another name",
		plan.At("dataDisks", d.DiskName), d.DiskID, adopt, s.ID)
}

func inexpressibleDisks(disks []liveDisk, own map[string]liveDisk) (warnings []string) {
	for _, d := range disks {
		if !d.isSystem() && own[d.DiskName].DiskID != d.DiskID {
			warnings = append(warnings, fmt.Sprintf("data disk %s is left alone, because it has no name of its own to go by in dataDisks", d.DiskID))
		} else if d.Encrypted {
			warnings = append(warnings, fmt.Sprintf("disk %s is encrypted, which no input can express: a replacement's would not be", cmp.Or(d.DiskName, d.DiskID)))
		}
	}
	return warnings
}
