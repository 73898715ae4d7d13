package instance

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/ecsprice"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/price"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const theInstance, theBandwidth = "the instance", "the bandwidth"

// defaultSystemSize is in GiB. Only a larger image makes it more.
const defaultSystemSize = 40

// bill is being written for an instance with some inputs.
type bill struct {
	price.Bill
	args   Args
	review *plan.Review
}

// knows reports whether the inputs that something depends on are known. If not, it names that thing on the bill.
func (b *bill) knows(name string, paths ...plan.Path) bool {
	known := b.review.Known(paths...)
	if !known {
		b.Defer(name)
	}
	return known
}

// exclude names something without a price, if a condition on some inputs holds.
func (b *bill) exclude(name string, condition bool, inputs ...plan.Path) {
	if b.knows(name, inputs...) && condition {
		b.Exclude(name)
	}
}

func (resource) Monthly(s session, state State, known *plan.Review) price.Bill {
	a := state.Args
	b := &bill{price.Bill{Scope: "ECS, disks and fixed bandwidth"}, a, known}
	if !b.knows(theInstance, plan.At("instanceType"), plan.At("instanceChargeType")) {
		return b.Bill
	}
	ecs, instanceType := s.ecs.In(a.Region), strings.ToLower(a.InstanceType)
	m := ecsprice.ForMonth(ecs, instanceType, a.prepaid())
	switch {
	case !b.knowsWhetherIdle():
	case a.isIdle():
		b.exclude("any licence of the image", true)
	default:
		b.addInstance(m)
		b.addBandwidth(m)
		b.exclude("the use of extra CPU credits", ptr.Value(a.CreditSpecification) == unlimited, plan.At("creditSpecification"))
		b.exclude("Internet traffic", ptr.Value(a.InternetMaxBandwidthOut) > 0 && a.fixedBandwidth() == 0)
	}
	for _, d := range b.disks() {
		switch {
		case !b.knowsDisk(d):
			continue
		case !a.prepaid() || d.Name == "":
			b.addDisk(d, m)
		case !b.knows(d.label(), d.path("kmsKeyId")):
		case d.Key == "":
			b.addDisk(d, m)
		default: // A disk with a key is pay-as-you-go if it was added after the launch, which no input tells.
			b.addDisk(d, m, ecsprice.ForMonth(ecs, instanceType, false))
		}
		if b.knows(d.label(), d.path("provisionedIops")) && d.IOPS > 0 && a.categoryToBuy(d) == autoPL {
			b.AddFixed("the provisioned IOPS of "+d.label(), 1, ecsprice.MonthOfIOPS(ecs, d.IOPS))
		}
		b.exclude("disk bursting", ptr.Value(d.Bursting), d.path("burstingEnabled"))
		b.exclude("snapshot storage", d.Policy != "", d.path("autoSnapshotPolicyId"))
	}
	return b.Bill
}

// isIdle reports an instance that is stopped and has given up its capacity, and so pays neither for that nor for bandwidth.
func (a Args) isIdle() bool {
	return !a.prepaid() && ptr.Value(a.DesiredStatus) == stopped && ptr.Value(a.StoppedMode) == stopCharging
}

func (b *bill) knowsWhetherIdle() bool {
	status := plan.At("desiredStatus")
	runs := b.review.Known(status) && ptr.Value(b.args.DesiredStatus) != stopped
	return runs || b.args.prepaid() || b.knows(theInstance, status, plan.At("stoppedMode"))
}

func (b *bill) addInstance(m ecsprice.Machine) {
	switch {
	case !b.knows(theInstance, plan.At("imageId"), plan.At("spotStrategy"), plan.At("dedicatedHostId")):
	case ptr.Value(b.args.DedicatedHostID) != "":
		b.exclude("the dedicated host", true) // That is paid for instead of the type.
		b.exclude("any licence of the image", true)
	default:
		b.AddFixed(theInstance, 1, m.Instance(b.args.ImageID, b.args.isSpot()))
	}
}

// fixedBandwidth is 0 if traffic is paid for instead.
func (a Args) fixedBandwidth() int {
	if ptr.Value(a.InternetChargeType) != payByBandwidth {
		return 0
	}
	return ptr.Value(a.InternetMaxBandwidthOut)
}

func (b *bill) addBandwidth(m ecsprice.Machine) {
	if mbits := b.args.fixedBandwidth(); b.knows(theBandwidth, plan.At("internetChargeType"), plan.At("internetMaxBandwidthOut")) && mbits > 0 {
		b.AddFixed(theBandwidth, 1, m.Bandwidth(min(mbits, usualBandwidth)))
		b.excludeWideBandwidth()
	}
}

// excludeWideBandwidth names what DescribePrice does not quote.
func (b *bill) excludeWideBandwidth() {
	b.exclude(fmt.Sprintf("bandwidth above %d Mbit/s", usualBandwidth), b.args.fixedBandwidth() > usualBandwidth)
}

// disks leaves out, and names, the data disks that are unknown as a whole.
func (b *bill) disks() []disk {
	for _, path := range b.review.Unknown {
		if plan.At("dataDisks").Contains(path) && len(path) == 1 {
			b.knows("the data disks", path)
			return b.args.disks()[:1]
		} else if plan.At("dataDisks").Contains(path) && len(path) == 2 {
			b.knows(disk{Name: fmt.Sprint(path[1])}.label(), path)
		}
	}
	return b.args.disks()
}

// categoryPaths are the inputs that categoryToBuy reads.
func (d disk) categoryPaths() []plan.Path {
	paths := []plan.Path{d.path("category")}
	if d.Category == "" {
		paths = append(paths, d.path("performanceLevel"), d.path("provisionedIops"), d.path("burstingEnabled"))
	}
	if d.Category == "" && d.Name != "" {
		paths = append(paths, disk{}.categoryPaths()...)
	}
	return paths
}

func (b *bill) knowsDisk(d disk) bool {
	return b.knows(d.label(), append(d.categoryPaths(), d.path("size"), d.path("performanceLevel"))...)
}

// addDisk bills a disk on the terms of any one of the machines.
func (b *bill) addDisk(d disk, machines ...ecsprice.Machine) {
	size, category := cmp.Or(d.Size, defaultSystemSize), b.args.categoryToBuy(d)
	switch {
	case !b.knowsDisk(d):
	case category != "":
		b.Add(d.label(), ptr.Map(machines, func(m ecsprice.Machine) price.Option {
			return price.Option{Parts: []price.Part{m.Disk(category, string(d.Level), size)}, Fewest: 1, Most: 1}
		})...)
	case d.Name != "":
		b.exclude(d.label()+" (ECS chooses its category)", true)
	case b.knows(d.label(), plan.At("imageId")):
		b.AddFixed(d.label(), 1, machines[0].DefaultSystemDisk(b.args.ImageID, size))
	}
}
