package instance

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/ecsprice"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/price"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// order is the bill of one step. A refund is never on it.
type order struct {
	bill
	p planner
	s session
}

func (resource) Order(s session, run *reconcile.Planner[Args, State, session], st step) price.Bill {
	o := &order{bill{args: run.Want, review: &run.Review}, planner{run}, s}
	switch a := st.Action.(type) {
	case launch:
		o.args = a.Args
		o.subscription()
	case convert:
		o.subscription()
	default:
		if o.p.staysPrepaid() && o.p.Exists {
			o.upgrade(a)
		} else if added, ok := a.(addDisk); ok && added.Prepaid {
			o.newTerm(func(m ecsprice.Machine) { o.addDisk(o.args.dataDisk(added.Name), m) })
		}
	}
	return o.Bill
}

// newTerm bills something for the term that the instance is bought or converted for, if it is to be prepaid.
func (o *order) newTerm(add func(ecsprice.Machine)) {
	a := o.args
	if !o.knows(theInstance, plan.At("instanceChargeType")) || !a.prepaid() ||
		!o.knows(theInstance, plan.At("instanceType"), plan.At("period"), plan.At("periodUnit")) {
		return
	}
	term := ecsprice.Months(ptr.Value(a.Period))
	if ptr.Value(a.PeriodUnit) != month {
		term = ecsprice.Weeks(ptr.Value(a.Period))
	}
	add(ecsprice.ForTerm(o.s.ecs, strings.ToLower(a.InstanceType), term))
}

// subscription prices a conversion too, which ECS does not quote. That comes last, so it is of the instance as wanted.
func (o *order) subscription() {
	o.newTerm(func(m ecsprice.Machine) {
		o.addInstance(m)
		o.addBandwidth(m)
		for _, d := range o.disks() {
			o.addDisk(d, m)
		}
	})
}

// upgrade bills a change to an instance that is prepaid and stays so.
func (o *order) upgrade(a action) {
	switch a := a.(type) {
	case changeType:
		if a.From != a.To {
			o.AddFixed("the change to "+a.To, 1, price.Of(1, ecsprice.TypeChange{ECS: o.s.ecs, InstanceID: o.s.ID, From: a.From, To: a.To}))
		}
	case setBandwidth:
		if mbits := o.args.fixedBandwidth(); o.knows(theBandwidth, plan.At("internetChargeType")) && mbits > o.p.Have.fixedBandwidth() {
			o.AddFixed(theBandwidth, 1, o.upgraded(1, ecsprice.Upgrade{FixedBandwidth: mbits}))
		}
	case reimage:
		grown, change := a.Disk.Size > a.Restore.Size, ecsprice.Upgrade{Image: a.To}
		if grown {
			change.SystemDisk.GiB = a.Disk.Size
		}
		if grown || a.From != a.To {
			o.AddFixed("the new system disk", 1, o.upgraded(1, change))
		}
	case addDisk:
		if a.Prepaid && o.knowsDisk(o.args.dataDisk(a.Name)) {
			o.AddFixed(a.label(), 1, o.upgraded(1, ecsprice.Upgrade{DataDisk: ecsprice.DiskChange{Category: a.Category, Level: string(a.Level), GiB: a.Size}}))
		}
	case growDisk:
		o.AddFixed(disk{Name: a.Name}.label(), 1, o.upgradedDisk(1, a.Name, ecsprice.DiskChange{GiB: a.To}))
	case setDiskSpec:
		o.diskSpec(a)
	}
}

// diskSpec allows for growth, which comes first. ECS quotes from the disk as it is now, so that is both less the growth.
func (o *order) diskSpec(a setDiskSpec) {
	if a.Category == "" && a.Level == "" {
		return
	}
	have, want := o.p.Have.disk(a.Name), o.args.disk(a.Name)
	parts := []price.Part{o.upgradedDisk(1, a.Name, ecsprice.DiskChange{Category: want.Category, Level: string(a.Level), GiB: want.Size})}
	if want.Size > have.Size {
		parts = append(parts, o.upgradedDisk(-1, a.Name, ecsprice.DiskChange{GiB: want.Size}))
	}
	o.AddFixed(want.label(), 1, parts...)
}

func (o *order) upgradedDisk(times int, name string, change ecsprice.DiskChange) price.Part {
	if name == "" {
		return o.upgraded(times, ecsprice.Upgrade{SystemDisk: change})
	}
	change.ID = o.p.Have.DataDiskIDs[name]
	return o.upgraded(times, ecsprice.Upgrade{DataDisk: change})
}

func (o *order) upgraded(times int, change ecsprice.Upgrade) price.Part {
	change.ECS, change.InstanceID = o.s.ecs, o.s.ID
	return price.Of(times, change)
}
