package instance

import (
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) ExplainReplacement(old State, want Args, causes plan.Paths) (e reconcile.Explanation) {
	if causes.Overlaps(plan.At("imageId")) {
		e.Avoid = append(e.Avoid, "With reimageInPlace, a new imageId erases only the system disk, and keeps the instance with its addresses and data disks.")
	}
	if causes.Overlaps(plan.At("systemDisk", "category")) {
		e.Avoid = append(e.Avoid, "The console can change a system disk's category in place; run `pulumi refresh` after that.")
	}
	if want.UserData != nil {
		e.Repeats = append(e.Repeats, "the user data")
	}

	lacks := settings(slices.Clone(old.UnmanagedSettings))
	lacks.add(old.PublicIP != nil, "the public address "+ptr.Value(old.PublicIP))
	// Release 0.1.0 recorded neither the account nor such settings.
	lacks.add(len(old.UnmanagedSettings) == 0 && old.AccountID == nil && old.Journal.IsImported(),
		"any disk encryption or other setting that no input expresses, which this preview can name after a `pulumi refresh`")
	e.Lacks = lacks
	return e
}
