package emrcluster

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var (
	clusterName = regexp.MustCompile(`^[A-Za-z\p{Han}][\w\p{Han}:.-]*$`)
	scriptName  = regexp.MustCompile(`^[A-Za-z\p{Han}][\w\p{Han}-]*$`)
	timeOfDay   = regexp.MustCompile(`^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?$`)
)

func groupPath(name string, below ...any) plan.Path { return plan.At("nodeGroups", name).At(below...) }

func (resource) Validate(_ context.Context, in reconcile.Inputs[Args]) {
	a, r := *in.Args, in.Review
	if a.ClusterName != nil && !clusterName.MatchString(*a.ClusterName) {
		r.Refuse(plan.At("clusterName"), "must start with a letter or Chinese character, followed by those, digits and :_.-")
	}
	tags.Validate(a.Tags, in.Previous.Tags, r)
	for _, key := range plan.Keys(plan.EditMap(in.Previous.Tags, a.Tags).Set) {
		if strings.HasPrefix(a.Tags[key], "acs:") {
			r.Refuse(plan.At("tags", key), "EMR takes no value that starts with acs:")
		}
	}
	validateTerms(plan.At("subscriptionConfig"), a.SubscriptionConfig, in.Previous.SubscriptionConfig, r)
	validateMasters(a, r)
	validateConfigs(a, r)
	for _, name := range plan.Keys(a.NodeGroups) {
		g, old, count := a.NodeGroups[name], in.Previous.NodeGroups[name], groupPath(name, "nodeCount")
		validateGroup(name, g, r)
		validateTerms(groupPath(name, "subscriptionConfig"), g.SubscriptionConfig, old.SubscriptionConfig, r)
		if g.AutoScalingPolicy != nil && old.AutoScalingPolicy != nil && g.NodeCount != old.NodeCount && r.Known(count) {
			r.Warn("changing %s does nothing, because the group's scaling policy owns its size. Change the policy's constraints instead", count)
		}
	}
	for i, script := range a.BootstrapScripts {
		accepted := slices.ContainsFunc(in.Previous.BootstrapScripts, func(old BootstrapScript) bool { return old.ScriptName == script.ScriptName })
		if !accepted && !scriptName.MatchString(script.ScriptName) {
			r.Refuse(plan.At("bootstrapScripts", i, "scriptName"), "must start with a letter or Chinese character, followed by those, digits, _ and -")
		}
		if !strings.HasPrefix(script.ScriptPath, "oss://") {
			r.Refuse(plan.At("bootstrapScripts", i, "scriptPath"), "must start with oss://")
		}
	}
}

// validateTerms lets unchanged lengths pass, since they may never be sent. A purchase checks its own again.
func validateTerms(path plan.Path, terms, previous *SubscriptionConfig, r *plan.Review) {
	if terms == nil {
		return
	}
	if !reflect.DeepEqual(terms, previous) {
		validateLength(path.At("paymentDuration"), terms.PaymentDuration, terms.PaymentDurationUnit, r)
		validateLength(path.At("autoRenewDuration"), terms.AutoRenewDuration, terms.AutoRenewDurationUnit, r)
	}
	if terms.AutoRenewDuration != nil && !ptr.Value(terms.AutoRenew) && r.Known(path.At("autoRenew")) {
		warnInert(r, path.At("autoRenewDuration"), "autoRenew")
	}
}

func validateLength(path plan.Path, length *int, unit *DurationUnit, r *plan.Review) {
	switch {
	case length == nil:
	case ptr.Value(unit) == year && !slices.Contains(alicloud.TermMonths, 12**length):
		r.Refuse(path, "must be 1 to 5 with the %sUnit Year, not %d", path[len(path)-1], *length)
	case !slices.Contains(alicloud.TermMonths, *length):
		r.Refuse(path, "must be 1 to 9, 12, 24, 36, 48 or 60, not %d", *length)
	}
}

func warnInert(r *plan.Review, path plan.Path, needs string) {
	r.Warn("%s has no effect without %s", path, needs)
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
		_, declared := a.NodeGroups[ptr.Value(config.NodeGroupName)]
		switch named := config.NodeGroupName != nil || config.NodeGroupID != nil; {
		case *config.ConfigScope != groupScope && named:
			r.Warn("%s applies to the whole cluster: the group that it names has no effect without the configScope NODE_GROUP", path)
		case *config.ConfigScope == groupScope && !named:
			r.Refuse(path.At("configScope"), "NODE_GROUP needs a nodeGroupName or a nodeGroupId")
		case config.NodeGroupID == nil && named && !declared && !r.Unknown.Covers(plan.At("nodeGroups")):
			r.Refuse(path.At("nodeGroupName"), "%q is not one of nodeGroups", *config.NodeGroupName)
		}
	}
}
