package slbattachment

import (
	"context"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

func (resource) Delete(ctx context.Context, s session) ([]write, error) {
	b, err := s.balancer(ctx)
	if err != nil {
		return nil, err
	}
	state := s.State()
	ids := slices.Concat(state.held(), ptr.Map(b.backends(state.owns), serverID))
	if len(state.removable(b, ids)) > 0 && b.DeleteProtection == "on" && ptr.Value(state.DeleteProtectionValidation) {
		return nil, fmt.Errorf("the load balancer %s has delete protection on. Turn that off, or set deleteProtectionValidation "+
			"to false and run `pulumi up` first", state.LoadBalancerID)
	}
	return detach{ids}.Writes(s), nil
}
