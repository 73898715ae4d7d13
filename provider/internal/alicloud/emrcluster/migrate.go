package emrcluster

import (
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (resource) Migrate(state *State, phrase string) *reconcile.JournalEntry {
	if phrase == reconcile.UnfinishedCreate && state.CreateTime == nil {
		state.Args = state.launched(nil) // It was never read, so state holds what was asked for.
	}
	for _, old := range []struct {
		prefix string
		kind   plan.Kind
		path   func(group string) plan.Path
	}{
		{"convert the cluster", convertClusterKind, func(string) plan.Path { return plan.At("paymentType") }},
		{"add bootstrap scripts", addScriptsKind, func(string) plan.Path { return plan.At("bootstrapScripts") }},
		{"add the group ", addGroupKind, func(g string) plan.Path { return groupPath(g) }},
		{"grow the disks of ", growDisksKind, func(g string) plan.Path { return groupPath(g, "dataDisks", "size") }},
		{"grow ", growKind, func(g string) plan.Path { return groupPath(g, "nodeCount") }},
		{"shrink ", shrinkKind, func(g string) plan.Path { return groupPath(g, "nodeCount") }},
		{"convert ", convertGroupKind, func(g string) plan.Path { return groupPath(g, "paymentType") }},
	} {
		if group, ok := strings.CutPrefix(phrase, old.prefix); ok {
			return reconcile.NewEntry(old.kind.Of(group), old.path(group))
		}
	}
	return nil
}
