package slbattachment

import (
	"context"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Delete(ctx context.Context, s session) ([]write, error) {
	b, err := s.balancer(ctx)
	if err != nil {
		return nil, err
	}
	state := s.State()
	ids := slices.Concat(state.held(), ptr.Map(b.backends(state.owns), serverID))
	if len(state.removable(b, ids)) > 0 && b.DeleteProtection == "on" && ptr.Value(state.DeleteProtectionValidation) {
		return nil, reconcile.Protection{Reason: "its load balancer has delete protection on", Input: "deleteProtectionValidation"}
	}
	return detach{ids}.Writes(s), nil
}
