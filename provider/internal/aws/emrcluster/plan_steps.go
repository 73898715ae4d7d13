package emrcluster

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

const submitKind plan.Kind = "submit-steps"

func stepNamed(steps []Step, name string) *Step {
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.Name == name }); i >= 0 {
		return &steps[i]
	}
	return nil
}

func (j HadoopJarStep) equal(other HadoopJarStep) bool {
	return j.Jar == other.Jar && ptr.Value(j.MainClass) == ptr.Value(other.MainClass) &&
		slices.Equal(j.Args, other.Args) && maps.Equal(j.Properties, other.Properties)
}

func (p planner) steps() {
	// An import does not read the history, so only the apply can tell whether a step is new.
	mayHaveRun := p.Have.Journal.IsImported() && !p.Live()
	var fresh []Step
	var changes []plan.Change
	for i, s := range p.Want.Steps {
		switch old, onFailure := stepNamed(p.Have.Steps, s.Name), *s.ActionOnFailure; {
		case old == nil && onFailure != carryOn && *p.Want.StepConcurrencyLevel > 1 && !mayHaveRun:
			p.Refuse(plan.At("steps", i, "actionOnFailure"), "EMR refuses %s while stepConcurrencyLevel is %d. Use CONTINUE, or set the level to 1",
				onFailure, *p.Want.StepConcurrencyLevel)
		case old == nil:
			fresh, changes = append(fresh, s), append(changes, plan.Overwrite("steps", s.Name)...)
		case *old.ActionOnFailure != onFailure || !old.HadoopJarStep.equal(s.HadoopJarStep):
			p.Refuse(plan.At("steps", i), "the step %q has been submitted, and EMR cannot edit it.\n"+
				"Restore it, or declare it under a new name to run the new version.", s.Name)
		}
	}
	if len(fresh) > 0 {
		p.Add(step{
			ID: submitKind.ID(), Text: fmt.Sprintf("submit %s (%s), unless already run", plan.Count(len(fresh), "step"), stepNames(fresh)),
			Changes: changes, Risks: stepRisks(fresh), Action: submitSteps{fresh, p.Want.StepExecutionRoleArn},
		})
	}
}

func stepNames(steps []Step) string {
	return strings.Join(ptr.Map(steps, func(s Step) string { return strconv.Quote(s.Name) }), ", ")
}

func stepRisks(steps []Step) plan.Risks {
	terminates := func(s Step) bool { return *s.ActionOnFailure != carryOn && *s.ActionOnFailure != cancelAndWait }
	return plan.Irreversible | plan.MayEnd.If(slices.ContainsFunc(steps, terminates))
}
