package instance

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const (
	essd = "cloud_essd"
	// basic is the oldest category, which grows only while its instance is stopped.
	basic = "cloud"
)

// disk is what the system disk and the data disks have in common. What is unset is zero.
type disk struct {
	// Name is empty for the system disk.
	Name     string
	Category string
	Size     int
	Level    PerformanceLevel
}

func (a Args) systemDisk() disk {
	d := ptr.Value(a.SystemDisk)
	return disk{"", strings.ToLower(ptr.Value(d.Category)), ptr.Value(d.Size), ptr.Value(d.PerformanceLevel)}
}

func (a Args) dataDisk(name string) disk {
	d := a.DataDisks[name]
	return disk{name, strings.ToLower(ptr.Value(d.Category)), d.Size, ptr.Value(d.PerformanceLevel)}
}

func (a Args) disks() []disk {
	return append([]disk{a.systemDisk()}, ptr.Map(plan.Keys(a.DataDisks), a.dataDisk)...)
}

func (d disk) label() string {
	if d.Name == "" {
		return "the system disk"
	}
	return "data disk " + d.Name
}

func (d disk) path(member string) plan.Path {
	if d.Name == "" {
		return plan.At("systemDisk", member)
	}
	return plan.At("dataDisks", d.Name, member)
}

// categoryToBuy is always sent, because the calls that buy a disk have different defaults.
func (d disk) categoryToBuy() string {
	switch {
	case d.Category != "":
		return d.Category
	case d.Level != "":
		return essd
	}
	return "cloud_efficiency"
}

func (d disk) reviewLevel(r *plan.Review) {
	if d.Level != "" && d.categoryToBuy() != essd && r.Known(d.path("category")) {
		r.Refuse(d.path("performanceLevel"), "only a %s disk has one, and this is %s. Remove it, or change the category", essd, d.Category)
	}
}
