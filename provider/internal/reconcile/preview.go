package reconcile

import (
	"fmt"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// PreviewCreate prints the plan of a create or a replacement. It makes no cloud call.
func (r *Reconciler[A, S, C]) PreviewCreate(call Call[A, S], old *Predecessor[A, S]) (Result[S], error) {
	p := r.planCreate(call)
	if err := p.Err(); err != nil {
		return Result[S]{}, err
	}
	var notes []string
	if old != nil {
		notes = r.previewReplacement(p, old)
	}
	show(call, call.Name, &p.Plan, notes)
	return Result[S]{State: newState[A, S](p.Declared), Unknown: r.Inputs.LeftToCloud(p.Declared, r.Outputs)}, nil
}

// PreviewUpdate prints the plan of an update, from recorded state. It makes no cloud call.
func (r *Reconciler[A, S, C]) PreviewUpdate(call Call[A, S]) (Result[S], error) {
	state, err := r.open(call)
	if err != nil {
		return Result[S]{}, err
	}
	p, journal := r.plan(call, state, call.Inputs, nil), journalOf(&state)
	if err := p.Err(); err != nil {
		return Result[S]{}, err
	}
	var notes []string
	if journal.Creating() {
		notes = append(notes, "This update finishes an interrupted create.")
	}
	for _, entry := range journal.Steps {
		if step := p.Step(entry.ID()); step != nil && step.Risks != 0 && entry.Once && !entry.Done {
			p.Warn("the request to %s was sent at %s and will not be sent again while its outcome is open", step.Text, entry.SentAt)
		}
	}
	show(call, fmt.Sprintf("%s (%s)", call.Name, call.ID), &p.Plan, notes)

	unknown := p.Affected
	if journal.Creating() { // What the cloud has picked may not have been read yet.
		unknown = append(unknown, r.Inputs.LeftToCloud(p.Want, r.Outputs)...)
	}
	for _, output := range r.Outputs.Fields {
		mayChange := output.Volatile && len(p.Steps)+len(call.Unknown) > 0
		if mayChange || journal.hasWork() && r.Inputs.Member(output.Name) == nil {
			unknown = append(unknown, output.Name)
		}
	}
	return Result[S]{ID: call.ID, State: withArgs(state, r.Inputs.Record(p.Want, call.Inputs, p.Want, false)), Unknown: unknown}, nil
}

func show[A, S, X any](call Call[A, S], subject string, p *plan.Plan[X], notes []string) {
	var lines []string
	if len(p.Steps) > 0 {
		lines = append(lines, p.Render(subject, call.Log.Censor))
	}
	if len(call.Unknown) > 0 {
		lines = append(lines, "Not known yet, so planned and checked at apply: "+call.Unknown.String())
	}
	if lines = append(lines, notes...); len(lines) > 0 {
		call.Log.Info(strings.Join(lines, "\n"))
	}
	for _, warning := range p.Warnings {
		call.Log.Warn(warning)
	}
}
