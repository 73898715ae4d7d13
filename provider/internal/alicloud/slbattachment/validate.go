package slbattachment

import (
	"context"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Validate(_ context.Context, in reconcile.Inputs[Args]) {
	if slices.Contains(in.Args.InstanceIDs, "") && in.Known(plan.At("instanceIds")) {
		in.Refuse(plan.At("instanceIds"), "may not hold an empty ID")
	}
}
