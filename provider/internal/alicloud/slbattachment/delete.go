package slbattachment

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

func (resource) Delete(ctx context.Context, s session) ([]write, error) {
	b, err := s.balancer(ctx)
	if err != nil {
		return nil, err
	}
	state := s.State()
	if len(state.OwnerTokens) == 0 && len(b.backends(state.among(state.InstanceIDs))) > 0 {
		return nil, errors.New("the state has no ownerTokens, so it is not known which servers are still this attachment's. " +
			"Run `pulumi refresh`, which takes them from the balancer, and then this command again")
	}
	if b.DeleteProtection == "" && ptr.Value(state.DeleteProtectionValidation) {
		return nil, fmt.Errorf("DescribeLoadBalancerAttribute: %w", transport.Lacks("DeleteProtection"))
	}
	ids := slices.Concat(state.held(), ptr.Map(b.backends(state.owns), serverID))
	if len(state.removable(b, ids)) > 0 && b.DeleteProtection == "on" && ptr.Value(state.DeleteProtectionValidation) {
		return nil, reconcile.Protection{Reason: "its load balancer has delete protection on", Input: "deleteProtectionValidation"}
	}
	return detach{ids}.Writes(s), nil
}
