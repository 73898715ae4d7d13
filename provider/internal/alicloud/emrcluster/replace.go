package emrcluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const defaultRole = "AliyunECSInstanceForEMRRole"

func (resource) ExplainReplacement(old State, want Args, causes plan.Paths) reconcile.Explanation {
	return reconcile.Explanation{
		Avoid:   waysRound(old, want, causes),
		Repeats: ptr.Map(want.BootstrapScripts, func(script BootstrapScript) string { return "the bootstrap script " + script.ScriptName }),
		Lacks:   slices.Concat(undeclaredParts(old, want), undeclaredSettings(old.Args, want)),
	}
}

func waysRound(old State, want Args, causes plan.Paths) (ways []string) {
	if causes.Overlaps(plan.At("applications")) {
		if added := without(want.Applications, old.InstalledApplications); added != "" {
			ways = append(ways, fmt.Sprintf("To keep the cluster, add %s in the EMR console and run `pulumi refresh` first.", added))
		}
		if removed := without(old.Applications, want.Applications); removed != "" {
			ways = append(ways, fmt.Sprintf("To keep the cluster, leave %s in applications, and stop what you do not need in the EMR console.", removed))
		}
	}
	if causes.Overlaps(plan.At("nodeAttributes", "securityGroupId")) {
		ways = append(ways, "To keep the cluster, keep its securityGroupId and put the new one in each group's additionalSecurityGroupIds.")
	}
	for _, login := range []string{"keyPairName", "masterRootPassword"} {
		if path := plan.At("nodeAttributes", login); causes.Overlaps(path) {
			ways = append(ways, fmt.Sprintf("To keep the cluster, change the login on its nodes and put %s under ignoreChanges.", path))
		}
	}
	return ways
}

// without lists the names that others lacks.
func without(names, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return containsFold(others, name) }), ", ")
}

// undeclaredParts names what others have added to the cluster.
func undeclaredParts(old State, want Args) (parts []string) {
	for _, name := range plan.Keys(old.UndeclaredNodeGroups) {
		if _, declared := want.NodeGroups[name]; !declared {
			g := old.UndeclaredNodeGroups[name]
			parts = append(parts, fmt.Sprintf("the %s group %s (%s)", g.NodeGroupType, name, plan.Count(g.NodeCount, "node")))
		}
	}
	for _, name := range old.InstalledApplications {
		if !containsFold(slices.Concat(builtInApplications, old.Applications, want.Applications), name) {
			parts = append(parts, "the application "+name)
		}
	}
	if others := len(old.BootstrapScriptIDs) - len(old.BootstrapScripts); others > 0 {
		parts = append(parts, plan.Count(others, "bootstrap script")+" that others added")
	}
	return parts
}

// settings collects the live values that a program leaves to the cloud, and that a launch would not give again.
type settings []string

// note passes over a value that is declared, or that is the one which EMR picks.
func note[T comparable](s *settings, path plan.Path, live, declared *T, picked T) {
	if live != nil && declared == nil && *live != picked {
		*s = append(*s, fmt.Sprintf("%s %v", path, *live))
	}
}

func undeclaredSettings(old, want Args) (lost settings) {
	if old.ResourceGroupID != nil && want.ResourceGroupID == nil {
		lost = append(lost, fmt.Sprintf("resourceGroupId %s (unless that is the account's default)", *old.ResourceGroupID))
	}
	if logs := old.LogCollectStrategy; logs != nil && want.LogCollectStrategy == nil && (!sameNames(logs.Open, []string{"all"}) || !sameNames(logs.Close, nil)) {
		lost = append(lost, "logCollectStrategy "+*logs.text())
	}
	if was, will := old.terms(NodeGroup{}), want.terms(NodeGroup{}); was.renewal().AutoRenew && will.renewal().AutoRenew {
		note(&lost, plan.At("subscriptionConfig", "autoRenewDuration"), was.inMonths().AutoRenewDuration, will.inMonths().AutoRenewDuration, 1)
	}
	was, will := old.NodeAttributes, want.NodeAttributes
	note(&lost, plan.At("nodeAttributes", "ramRole"), was.RAMRole, will.RAMRole, defaultRole)
	note(&lost, plan.At("nodeAttributes", "dataDiskKmsKeyId"), was.DataDiskKMSKeyID, will.DataDiskKMSKeyID, "")
	note(&lost, plan.At("nodeAttributes", "systemDiskKmsKeyId"), was.SystemDiskKMSKeyID, will.SystemDiskKMSKeyID, "")
	plan.EachPair(plan.Keys(old.NodeGroups), old.NodeGroups, want.NodeGroups, lost.noteGroup)
	return lost
}

func (s *settings) noteGroup(g groupPair) {
	if !g.Stays() {
		return
	}
	was, will, path := g.Have, g.Want, groupPath(g.Key)
	if autoscaled(g) && was.NodeCount > will.NodeCount {
		*s = append(*s, fmt.Sprintf("the %d nodes that %s has scaled to (it starts with %d)", was.NodeCount, g.Key, will.NodeCount))
	}
	if was.SystemDisk != nil && will.SystemDisk != nil {
		note(s, path.At("systemDisk", "performanceLevel"), was.SystemDisk.PerformanceLevel, will.SystemDisk.PerformanceLevel, "PL1")
	}
	if len(was.DataDisks) > 0 && len(will.DataDisks) > 0 {
		note(s, path.At("dataDisks", 0, "performanceLevel"), was.DataDisks[0].PerformanceLevel, will.DataDisks[0].PerformanceLevel, "PL1")
		note(s, path.At("dataDisks", 0, "count"), was.DataDisks[0].Count, will.DataDisks[0].Count, 1)
	}
	note(s, path.At("compensateWithOnDemand"), was.CompensateWithOnDemand, will.CompensateWithOnDemand, false)
	if was.CostOptimizedConfig != nil && will.CostOptimizedConfig == nil && will.optimizesCost() {
		*s = append(*s, path.At("costOptimizedConfig").String())
	}
}
