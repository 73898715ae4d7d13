package emrcluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/emr"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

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

// submitted returns the declared steps that the cluster has been given: those recorded, and those found in its history.
func (s session) submitted(ctx context.Context, recorded, declared []Step) (steps []Step, _ error) {
	missing := slices.DeleteFunc(slices.Clone(declared), func(step Step) bool { return stepNamed(recorded, step.Name) != nil })
	if len(missing) > 0 {
		in := &emr.ListStepsInput{ClusterId: &s.ID}
		err := aws.Pages(ctx, s.api, (*emr.Client).ListSteps, in, &in.Marker, func(page *emr.ListStepsOutput) *string {
			for _, past := range page.Steps {
				missing = slices.DeleteFunc(missing, func(step Step) bool {
					return step.Name == ptr.Value(past.Name) && step.HadoopJarStep.equal(recast[HadoopJarStep](past.Config))
				})
			}
			if len(missing) == 0 {
				return nil
			}
			return page.Marker
		})
		if err != nil {
			return nil, err
		}
	}
	for _, step := range declared {
		if known := stepNamed(recorded, step.Name); known != nil {
			steps = append(steps, *known)
		} else if stepNamed(missing, step.Name) == nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

func (p planner) steps() {
	var fresh []Step
	marks := plan.Irreversible
	for i, s := range p.want.Steps {
		switch old, onFailure := stepNamed(p.have.Steps, s.Name), *s.ActionOnFailure; {
		case old == nil && onFailure != carryOn && *p.want.StepConcurrencyLevel > 1:
			p.Refuse(plan.At("steps", i, "actionOnFailure"), "EMR refuses %s while stepConcurrencyLevel is %d. Use CONTINUE, or set the level to 1",
				onFailure, *p.want.StepConcurrencyLevel)
		case old == nil:
			fresh = append(fresh, s)
			if onFailure != carryOn && onFailure != cancelAndWait {
				marks |= plan.MayEnd
			}
		case *old.ActionOnFailure != onFailure || !old.HadoopJarStep.equal(s.HadoopJarStep):
			p.Refuse(plan.At("steps", i), "the step %q has been submitted, and EMR cannot edit it.\n"+
				"Restore it, or declare it under a new name to run the new version.", s.Name)
		}
	}
	if len(fresh) > 0 {
		names := strings.Join(ptr.Map(fresh, func(s Step) string { return strconv.Quote(s.Name) }), ", ")
		p.Add(step{
			Key: "submit steps", From: names, Marks: marks, Action: submitSteps{fresh, p.want.StepExecutionRoleArn, names},
			Text: fmt.Sprintf("submit %s (%s), unless already run", plan.Count(len(fresh), "step"), names),
		})
	}
}

type submitSteps struct {
	Steps []Step
	Role  *string
	Names string
}

func (a submitSteps) apply(ctx context.Context, s session) error {
	return s.Once(a.Names, func() error {
		_, err := aws.CallOnce(ctx, s.api, (*emr.Client).AddJobFlowSteps,
			&emr.AddJobFlowStepsInput{JobFlowId: &s.ID, Steps: ptr.Map(a.Steps, Step.request), ExecutionRoleArn: a.Role})
		if err == nil {
			s.Record(func(state *State) { state.Steps = slices.Concat(state.Steps, a.Steps) })
		}
		return err
	})
}
