package emrcluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// submitted returns the declared steps that the cluster has been given: those recorded, and those found in its history.
func (s session) submitted(ctx context.Context, recorded, declared []Step) (steps []Step, _ error) {
	missing := slices.DeleteFunc(slices.Clone(declared), func(step Step) bool { return stepNamed(recorded, step.Name) != nil })
	if len(missing) > 0 {
		var malformed error
		err := s.api.StepsUntil(ctx, s.ID, func(past types.StepSummary) bool {
			malformed = requireStep(past, stepNamed(missing, ptr.Value(past.Name)))
			missing = slices.DeleteFunc(missing, func(step Step) bool {
				return step.Name == ptr.Value(past.Name) && step.HadoopJarStep.equal(jarStepOf(ptr.Value(past.Config)))
			})
			return len(missing) == 0 || malformed != nil
		})
		if err := cmp.Or(err, malformed); err != nil {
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

// requireStep refuses a past step that cannot be told from the declared one of its name, which would then run again.
func requireStep(past types.StepSummary, namesake *Step) error {
	config, declared := ptr.Value(past.Config), ptr.Value(namesake).HadoopJarStep
	return transport.Members{
		"Name": past.Name != nil, "Config.Jar": config.Jar != nil || namesake == nil,
		"Config.Args": config.Args != nil || declared.Args == nil, "Config.Properties": config.Properties != nil || declared.Properties == nil,
	}.Check("ListSteps")
}
