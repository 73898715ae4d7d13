package nodepool

import (
	"fmt"
	"slices"
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

const (
	paceKind   plan.Kind = "set-pace"
	updateKind plan.Kind = "update"
)

type (
	action = reconcile.Action[session]
	step   = plan.Step[action]
	write  = reconcile.Write
)

type planner struct {
	*reconcile.Planner[Args, State, session]
}

// Plan puts all changes into one update, so that the nodes are rolled once.
func (resource) Plan(run *reconcile.Planner[Args, State, session]) {
	p := planner{run}
	if !p.Exists {
		p.launch()
		return
	}
	again := p.resendUnfinished()
	mask := maskBetween(p.Have.encode(), p.Want.encode(), again)

	// The pace of a roll is only certain if it was set beforehand. When a failed roll is sent again, the two go together:
	// setting the pace first would make the pool look healthy, and the roll would then seem to be done.
	rollsAgain := slices.ContainsFunc(mask, func(path string) bool { return rollsNodes(path) && again.Overlaps(inputAt(path)) })
	paceFirst := !p.Live() && slices.ContainsFunc(mask, rollsNodes) && !rollsAgain || p.Previewed(paceKind.ID())
	if i := slices.Index(mask, surgePath); i >= 0 && paceFirst {
		p.update(paceKind, patch{Mask: []string{surgePath}, Want: p.Want}, nil)
		mask = slices.Delete(mask, i, i+1)
	}
	if edit, changes := p.annotations(); len(mask) > 0 || !edit.Empty() {
		p.update(updateKind, patch{Mask: mask, Want: p.Want, Annotations: edit}, changes)
	}
	if !slices.ContainsFunc(mask, rollsNodes) && !p.Known(plan.At("kubernetesVersion"), plan.At("config")) {
		p.Warn("if what is not known yet in kubernetesVersion or config turns out different, that may roll every node")
	}
	if slices.Contains(mask, volumeTypePath) {
		p.Affects("config") // The service fills in or drops the GP3 settings.
	}
}

// resendUnfinished returns the inputs of updates that have not been seen to succeed. After one has failed, the pool may
// show values that not every node has.
func (p planner) resendUnfinished() (again plan.Paths) {
	healthy := ptr.Value(p.Have.Status) == pb.AwsNodePool_RUNNING.String() && !ptr.Value(p.Have.Reconciling)
	for _, entry := range p.Have.Journal.Steps {
		succeeded := healthy && ptr.Value(p.Have.Etag) != entry.StartedFrom
		for _, path := range entry.Inputs() {
			if !succeeded && p.Have.Journal.InDoubt(path...) && p.MayWrite(path...) {
				p.Resend(path...)
				again = append(again, path)
			}
		}
	}
	return again
}

func (p planner) annotations() (edit plan.MapEdit, changes []plan.Change) {
	for _, change := range p.Changes("annotations") {
		key := change.Path[1].(string)
		if theirs, exists := p.Have.EffectiveAnnotations[key]; exists && change.From == nil {
			change.From = theirs
		}
		if value, wanted := p.Want.Annotations[key]; wanted {
			edit.Set = plan.With(edit.Set, key, value)
		} else {
			edit.Remove = append(edit.Remove, key)
		}
		changes = append(changes, change)
	}
	return edit, changes
}

func (p planner) update(kind plan.Kind, a patch, changes []plan.Change) {
	a.Etag = ptr.Value(p.Have.Etag)
	var names []string
	for _, path := range a.Mask {
		input := inputAt(path)
		if !p.Differs(input...) {
			p.Resend(input...) // It changes along with another, as the GP3 settings do.
		}
		names, changes = append(names, input.String()+detail(path, p.Have.Args, p.Want)), append(changes, p.Changes(input...)...)
	}
	if !a.Annotations.Empty() {
		names = append(names, fmt.Sprintf("annotations (%s)", a.Annotations))
	}
	s := step{ID: kind.ID(), Text: "update " + strings.Join(names, ", "), Changes: changes, Action: a}
	if slices.ContainsFunc(a.Mask, rollsNodes) {
		s.Text, s.Risks = s.Text+", which rolls every node", plan.Interrupts
	}
	have, want := p.Have.Autoscaling, p.Want.Autoscaling
	s.Risks |= plan.Interrupts.If(kind == updateKind && want.MaxNodeCount < have.MaxNodeCount)
	if added := want.MinNodeCount - have.MinNodeCount; kind == updateKind && added > 0 {
		s.Risks, s.Buys = s.Risks|plan.Spends, []plan.LineItem{p.nodeItem(added)}
	}
	p.Add(s)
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
