package instance

import (
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// usualSystemSize is the GiB of a system disk whose size is unset, unless the image is larger.
const usualSystemSize = 40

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

	// An unset input keeps its live value only as long as the instance lasts.
	lacks, size := settings(slices.Clone(old.UnmanagedSettings)), old.systemDisk().Size
	lacks.add(old.PublicIP != nil, "the public address "+ptr.Value(old.PublicIP))
	lacks.add(want.InstanceChargeType == nil && old.prepaid(), "the instanceChargeType PrePaid")
	lacks.add(want.RenewalStatus == nil && ptr.Value(old.RenewalStatus) == autoRenewal, "the renewalStatus AutoRenewal")
	lacks.add(want.InternetChargeType == nil && old.PublicIP != nil && ptr.Value(old.InternetChargeType) == payByBandwidth, "the internetChargeType PayByBandwidth")
	lacks.add(want.systemDisk().Size == 0 && size > usualSystemSize, fmt.Sprintf("the system disk's size of %d GiB", size))
	lacks.add(want.Password == nil && old.Password != nil, "the password")
	e.Lacks = lacks
	return e
}
