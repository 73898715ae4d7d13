package emrcluster

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/emr"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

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
