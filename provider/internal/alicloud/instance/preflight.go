package instance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type preflight struct {
	planner
	s session
}

func (resource) Preflight(ctx context.Context, s session, run *reconcile.Planner[Args, State, session], predecessor *State) (failure error) {
	p := preflight{planner{run}, s}
	if !p.Exists {
		return p.checkLaunch(ctx, p.Steps[0].Action.(launch), predecessor)
	}
	for i, st := range p.Steps {
		failure = cmp.Or(failure, p.checkStep(ctx, st.Action, p.Steps[:i]))
	}
	return failure
}

// checkStep makes no dry run of what depends on an earlier step, since ECS would judge the instance as it is now.
func (p preflight) checkStep(ctx context.Context, a action, earlier []step) error {
	follows := func(paths ...plan.Path) bool {
		return slices.ContainsFunc(earlier, func(st step) bool { return st.Paths().Meets(paths) })
	}
	typePath, chargePath := plan.At("instanceType"), plan.At("instanceChargeType")
	switch a := a.(type) {
	case changeType:
		if a.From == a.To {
			return nil
		}
		inStock, unasked := p.checkType(ctx, p.staysPrepaid())
		if !inStock || a.Prepaid || follows(chargePath, plan.At("dataDisks")) {
			return unasked
		}
		err := p.s.ecs.DryRun(ctx, "ModifyInstanceSpec", p.s.params(alicloud.Params{"InstanceType": a.To}))
		if stops := p.Step(stopKind.ID()) != nil; stops && strings.Contains(answerIn(err).Code, "Status") {
			return unasked
		}
		return cmp.Or(unasked, p.judge(typePath, err))
	case addDisk:
		if d := p.Want.dataDisk(a.Name); p.Known(d.categoryPaths()...) {
			return p.checkDisk(ctx, a.Prepaid, p.Have.InstanceType, a.disk)
		}
	case setDiskSpec:
		d := p.Want.disk(a.Name)
		if !follows(chargePath, typePath, d.path("size"), plan.At("imageId")) && p.Known(d.path("size")) && p.s.diskID(a.Name) != "" {
			return p.judge(d.path(), p.s.ecs.DryRun(ctx, "ModifyDiskSpec", plan.With(a.params(), "DiskId", any(p.s.diskID(a.Name)))))
		}
	case setPower:
		if a.To == running && p.Have.isIdle() {
			_, unasked := p.checkType(ctx, false)
			return unasked
		}
	case convert:
		if !follows(plan.At("deletionProtection"), plan.At("autoReleaseTime")) && p.Known(plan.At("period"), plan.At("periodUnit")) {
			return p.judge(chargePath, p.s.ecs.DryRun(ctx, "ModifyInstanceChargeType", a.params(p.s)))
		}
	}
	return nil
}

// judge refuses a dry run's definite no. It returns any other failure, but for that of an instance which is just busy.
func (p preflight) judge(path plan.Path, err error) error {
	if alicloud.IsRejection(err) {
		p.Refuse(path, "ECS turns this down in a dry run of %v", err)
	} else if !errors.Is(err, transport.ErrBusy) {
		return err
	}
	return nil
}

// answerIn is empty unless ECS itself has answered with the error.
func answerIn(err error) alicloud.Error {
	answer, _ := errors.AsType[*alicloud.Error](err)
	return ptr.Value(answer)
}

// checkType reports false only if it has refused the wanted type.
func (p preflight) checkType(ctx context.Context, prepaid bool) (bool, error) {
	instanceType := strings.ToLower(p.Want.InstanceType)
	ok, err := p.mayBeInStock(ctx, prepaid, instanceType, "", "")
	if !ok {
		p.Refuse(plan.At("instanceType"), "ECS has no stock of %s in %s", instanceType, p.where())
	}
	return ok, err
}

func (p preflight) checkDisk(ctx context.Context, prepaid bool, instanceType string, d disk) error {
	kind, instanceType := "DataDisk", strings.ToLower(instanceType)
	if d.Name == "" {
		kind = "SystemDisk"
	}
	ok, err := p.mayBeInStock(ctx, prepaid, instanceType, kind, d.Category)
	if !ok {
		p.Refuse(d.path("category"), "ECS has no %s disk for %s in %s", d.Category, instanceType, p.where())
	}
	return err
}

// mayBeInStock is true if ECS cannot be asked, and on a dedicated host, which has its own capacity.
func (p preflight) mayBeInStock(ctx context.Context, prepaid bool, instanceType, diskKind, category string) (bool, error) {
	if !p.Known(plan.At("instanceType"), plan.At("instanceChargeType"), plan.At("spotStrategy"), plan.At("dedicatedHostId")) ||
		ptr.Value(p.Want.DedicatedHostID) != "" {
		return true, nil
	}
	purchase := alicloud.Purchase{Prepaid: prepaid, SpotStrategy: string(*p.Want.SpotStrategy)}
	ok, err := purchase.InStock(ctx, p.s.ecs, ptr.Value(p.Want.AvailabilityZone), instanceType, diskKind, category)
	return ok || err != nil, err
}

// where is the whole region while only the vSwitch tells the zone.
func (p preflight) where() string { return cmp.Or(ptr.Value(p.Want.AvailabilityZone), "any zone") }
