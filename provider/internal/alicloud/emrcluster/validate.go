package emrcluster

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var (
	clusterName = regexp.MustCompile(`^[A-Za-z\p{Han}][\w\p{Han}:.-]*$`)
	scriptName  = regexp.MustCompile(`^[\w\p{Han}-]+$`)
	timeOfDay   = regexp.MustCompile(`^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?$`)
)

func groupPath(name string, below ...any) plan.Path { return plan.At("nodeGroups", name).At(below...) }

func (resource) Validate(_ context.Context, in reconcile.Inputs[Args]) {
	a, r := *in.Args, in.Review
	if a.ClusterName != nil && !clusterName.MatchString(*a.ClusterName) {
		r.Refuse(plan.At("clusterName"), "must start with a letter or Chinese character, followed by those, digits and :_.-")
	}
	tags.Validate(a.Tags, r)
	validateTerms(plan.At("subscriptionConfig"), a.SubscriptionConfig, r)
	validateMasters(a, r)
	validateConfigs(a, r)
	for _, name := range plan.Keys(a.NodeGroups) {
		g, old, count := a.NodeGroups[name], in.Previous.NodeGroups[name], groupPath(name, "nodeCount")
		validateGroup(name, g, r)
		if g.AutoScalingPolicy != nil && old.AutoScalingPolicy != nil && g.NodeCount != old.NodeCount && r.Known(count) {
			r.Warn("changing %s does nothing, because the group's scaling policy owns its size. Change the policy's constraints instead", count)
		}
	}
	for i, script := range a.BootstrapScripts {
		if !scriptName.MatchString(script.ScriptName) {
			r.Refuse(plan.At("bootstrapScripts", i, "scriptName"), "may hold only letters, Chinese characters, digits, _ and -")
		}
		if !strings.HasPrefix(script.ScriptPath, "oss://") {
			r.Refuse(plan.At("bootstrapScripts", i, "scriptPath"), "must start with oss://")
		}
	}
}

func validateTerms(path plan.Path, terms *SubscriptionConfig, r *plan.Review) {
	check := func(name string, length *int) {
		if length != nil && !slices.Contains(alicloud.TermMonths, *length) {
			r.Refuse(path.At(name), "must be 1 to 9, 12, 24, 36, 48 or 60, not %d", *length)
		}
	}
	check("paymentDuration", ptr.Value(terms).PaymentDuration)
	check("autoRenewDuration", ptr.Value(terms).AutoRenewDuration)
}

func validateMasters(a Args, r *plan.Review) {
	var masters []string
	for _, name := range plan.Keys(a.NodeGroups) {
		if !r.Known(groupPath(name, "nodeGroupType")) {
			return
		}
		if a.NodeGroups[name].NodeGroupType == master {
			masters = append(masters, name)
		}
	}
	if len(masters) != 1 {
		r.Refuse(plan.At("nodeGroups"), "must have exactly one MASTER group, not %d", len(masters))
	}
}

func validateGroup(name string, g NodeGroup, r *plan.Review) {
	at := func(below ...any) plan.Path { return groupPath(name, below...) }
	if name == "" || utf8.RuneCountInString(name) > 128 {
		r.Refuse(at(), "a group's name has 1 to 128 characters")
	}
	validateTerms(at("subscriptionConfig"), g.SubscriptionConfig, r)
	if g.AckConfig == nil && r.Known(at("ackConfig")) {
		if len(g.InstanceTypes) == 0 {
			r.Refuse(at("instanceTypes"), "is required unless the group has an ackConfig")
		}
		if g.SystemDisk == nil {
			r.Refuse(at("systemDisk"), "is required unless the group has an ackConfig")
		}
	}
	if r.Known(at("spotStrategy")) && (ptr.Value(g.SpotStrategy) == spotWithPriceLimit) != (len(g.SpotBidPrices) > 0) {
		r.Refuse(at("spotBidPrices"), "is needed with the spotStrategy SpotWithPriceLimit, and only then")
	}
	for i, bid := range g.SpotBidPrices {
		if math.Round(bid.BidPrice*1000)/1000 != bid.BidPrice { // EMR would round it, and it would never read back.
			r.Refuse(at("spotBidPrices", i, "bidPrice"), "may have at most three decimals, not %v", bid.BidPrice)
		}
	}
	if r.Known(at("nodeResizeStrategy")) && g.CostOptimizedConfig != nil && ptr.Value(g.NodeResizeStrategy) != costOptimized {
		r.Refuse(at("costOptimizedConfig"), "needs the nodeResizeStrategy COST_OPTIMIZED")
	}
	if !r.Known(at("nodeGroupType")) {
		return
	}
	if g.NodeCount == 0 && !g.NodeGroupType.elastic() {
		r.Refuse(at("nodeCount"), "a %s group needs at least 1 node", g.NodeGroupType)
	}
	if g.PrivatePoolOptions != nil && g.NodeGroupType != task {
		r.Refuse(at("privatePoolOptions"), "only a TASK group can use private pools")
	}
	if g.AutoScalingPolicy != nil {
		if g.NodeGroupType != task {
			r.Refuse(at("autoScalingPolicy"), "only a TASK group can have a scaling policy")
		}
		validatePolicy(at("autoScalingPolicy"), *g.AutoScalingPolicy, r)
	}
}

func validatePolicy(path plan.Path, policy AutoScalingPolicy, r *plan.Review) {
	if bounds := policy.Constraints; bounds != nil && r.Known(path.At("constraints")) && *bounds.MinCapacity > *bounds.MaxCapacity {
		r.Refuse(path.At("constraints", "minCapacity"), "%d is more than maxCapacity, %d", *bounds.MinCapacity, *bounds.MaxCapacity)
	}
	for i, rule := range policy.ScalingRules {
		at := path.At("scalingRules", i)
		if r.Known(at.At("triggerType")) && (rule.TriggerType == timeTrigger) != (rule.TimeTrigger != nil) {
			r.Refuse(at.At("timeTrigger"), "is needed with the triggerType TIME_TRIGGER, and only then")
		}
		if r.Known(at.At("triggerType")) && (rule.TriggerType == metricsTrigger) != (rule.MetricsTrigger != nil) {
			r.Refuse(at.At("metricsTrigger"), "is needed with the triggerType METRICS_TRIGGER, and only then")
		}
		if rule.TimeTrigger != nil && !timeOfDay.MatchString(rule.TimeTrigger.LaunchTime) {
			r.Refuse(at.At("timeTrigger", "launchTime"), "must be a time of day, as in 08:30")
		}
	}
}

func validateConfigs(a Args, r *plan.Review) {
	seen := map[configKey]int{}
	for i, config := range a.ApplicationConfigs {
		path := plan.At("applicationConfigs", i)
		if !r.Known(path) {
			continue
		}
		if first, repeated := seen[config.key(nil)]; repeated {
			r.Refuse(path, "sets the same key as applicationConfigs[%d]", first)
		}
		seen[config.key(nil)] = i
		if (*config.ConfigScope == groupScope) != (config.NodeGroupName != nil || config.NodeGroupID != nil) {
			r.Refuse(path.At("configScope"), "must be NODE_GROUP when a group is named, and only then")
		}
		_, declared := a.NodeGroups[ptr.Value(config.NodeGroupName)]
		if config.NodeGroupID == nil && config.NodeGroupName != nil && !declared && !r.Unknown.Covers(plan.At("nodeGroups")) {
			r.Refuse(path.At("nodeGroupName"), "%q is not one of nodeGroups", *config.NodeGroupName)
		}
	}
}
