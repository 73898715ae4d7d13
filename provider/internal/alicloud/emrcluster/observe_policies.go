package emrcluster

import (
	"context"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// never is the start of 2090, in milliseconds. An end from then on may be EMR's way to say that a schedule has none.
const never = 3786912000000

// isNoPolicy knows the ways in which EMR may say that a group has no policy, none of which is documented.
// Other things can be "not found" too, and a policy that is taken for absent hands the group's size back to the program.
func isNoPolicy(err error) bool {
	if alicloud.IsNotFound(err) {
		return says(err, "policy") || !says(err, "cluster", "accesskey", "action", "api")
	}
	return alicloud.HasCode(err, "InvalidParameter") && says(err, "policy")
}

func (s session) policy(ctx context.Context, groupID string) (livePolicy, error) {
	var reply struct {
		ScalingPolicy livePolicy `json:"ScalingPolicy"`
	}
	err := s.emr.Call(ctx, "GetAutoScalingPolicy", s.params(alicloud.Params{"NodeGroupId": groupID}), &reply)
	if isNoPolicy(err) {
		return livePolicy{}, nil
	}
	return reply.ScalingPolicy, err
}

// inputs is nil for a group without a policy. known is the one that was last seen or sent.
func (p livePolicy) inputs(known *AutoScalingPolicy) *AutoScalingPolicy {
	// A blank policy may be EMR's answer for a group without one, so it counts only where one was put.
	policy := p.effective()
	if policy.blank() && (p.ScalingPolicyID == "" || !known.blank()) {
		return nil
	}
	for _, rule := range policy.ScalingRules {
		asked := slices.ContainsFunc(ptr.Value(known).ScalingRules, func(old ScalingRule) bool {
			return old.RuleName == rule.RuleName && ptr.Value(old.TimeTrigger).EndTime != nil
		})
		if !asked && ptr.Value(ptr.Value(rule.TimeTrigger).EndTime) >= never {
			rule.TimeTrigger.EndTime = nil
		}
	}
	return policy
}

// blank reports whether there is a policy, but with no rules and no bounds of its own.
func (p *AutoScalingPolicy) blank() bool {
	if p == nil || len(p.ScalingRules) > 0 {
		return false
	}
	bounds := p.constraints()
	return *bounds.MinCapacity == 0 && (*bounds.MaxCapacity == 0 || *bounds.MaxCapacity == mostCapacity)
}
