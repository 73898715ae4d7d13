package instance

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const (
	essd = "cloud_essd"
	// basic is the oldest category, which grows only while its instance is stopped and cannot become another.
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

// categoryToBuy is empty where the cloud is to choose. A data disk follows the system disk, which suits the instance type.
func (a Args) categoryToBuy(d disk) string {
	switch {
	case d.Category != "":
		return d.Category
	case d.Level != "":
		return essd
	case d.Name != "":
		return a.categoryToBuy(a.systemDisk())
	}
	return ""
}

// categoryRanks orders the categories whose order is beyond doubt.
var categoryRanks = map[string]int{"cloud_efficiency": 1, "cloud_ssd": 2, essd: 3, "cloud_auto": 3}
