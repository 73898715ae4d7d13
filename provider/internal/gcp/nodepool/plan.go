package nodepool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// patch is one update: the masked fields take their values from Want, and the annotations are edited.
type patch struct {
	Mask        []string
	Want        Args
	Annotations plan.MapEdit
}

// planUpdate puts all changes into one update, so that the nodes are rolled once.
func planUpdate(have State, want Args, p *plan.Plan[patch]) {
	// After a failed update the pool may show values that not every node has, so those are sent again.
	again := ptr.Value(have.Operation).UpdateMask
	mask := maskBetween(have.encode(), want.encode(), again)

	// The pace of a roll is only certain if it was set beforehand. But an update in between would hide that a roll has failed.
	if i := slices.Index(mask, surgePath); i >= 0 && slices.ContainsFunc(mask, rollsNodes) && !slices.ContainsFunc(again, rollsNodes) {
		p.Add(patch{Mask: []string{surgePath}, Want: want}.step("set the pace", have.Args))
		mask = slices.Delete(mask, i, i+1)
	}
	if edit := plan.EditMap(have.Annotations, want.Annotations); len(mask) > 0 || !edit.Empty() {
		p.Add(patch{Mask: mask, Want: want, Annotations: edit}.step("update", have.Args))
	}
	if !slices.ContainsFunc(mask, rollsNodes) && !p.Known(plan.At("kubernetesVersion"), plan.At("config")) {
		p.Warn("if what is not known yet in kubernetesVersion or config turns out different, that may roll every node")
	}
	if slices.Contains(mask, volumeTypePath) {
		p.Affects("config") // The service fills in or drops the GP3 settings.
	}
}

func (p patch) step(key string, have Args) plan.Step[patch] {
	changes := ptr.Map(p.Mask, func(path string) string { return inputAt(path) + detail(path, have, p.Want) })
	if !p.Annotations.Empty() {
		changes = append(changes, fmt.Sprintf("annotations (%s)", p.Annotations))
	}
	step := plan.Step[patch]{Key: key, Text: "update " + strings.Join(changes, ", "), Action: p}
	if slices.ContainsFunc(p.Mask, rollsNodes) {
		step.Text += ", which rolls every node"
		step.Marks |= plan.Interrupts
	}
	if slices.Contains(p.Mask, maxNodesPath) && p.Want.Autoscaling.MaxNodeCount < have.Autoscaling.MaxNodeCount {
		step.Marks |= plan.Interrupts
	}
	if slices.Contains(p.Mask, minNodesPath) && p.Want.Autoscaling.MinNodeCount > have.Autoscaling.MinNodeCount {
		step.Marks |= plan.Spends
	}
	return step
}

// detail gives the values of the few changes that a reader should not have to look up in the diff.
func detail(path string, have, want Args) string {
	if path != versionPath && path != minNodesPath && path != maxNodesPath {
		return ""
	}
	from, to := valueAt(have.encode(), path), valueAt(want.encode(), path)
	if from.Equal(to) {
		return ""
	}
	return fmt.Sprintf(" (%s -> %s)", from, to)
}
