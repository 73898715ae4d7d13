//go:build cli

package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

func TestPricesNeverBreakASavedPlanOrCauseADiff(t *testing.T) {
	t.Parallel()
	p, f := NewProject(t, ""), fixtures.AlicloudInstance
	p.Env = append(p.Env, "PULUMI_EXPERIMENTAL=true")
	p.Run("config", "set", "clusters:preflight", "true")
	plan, earlier := filepath.Join(t.TempDir(), "plan.json"), 0.0
	for i, instanceType := range []string{"ecs.g7.large", "ecs.g7.xlarge"} {
		p.Program(et.Inputs{"web": Resource(f.Type, f.Minimal.With("instanceType", instanceType))})
		assert.Empty(t, p.Writes(func() { assert.Contains(t, p.Run("preview", "--save-plan", plan), "CNY a month") }))
		price := 100 * float64(i+1)
		p.Outside("ecs", "SetPrice", et.Inputs{"Item": instanceType, "Price": price})
		p.Up("--plan", plan)
		monthly, _ := p.State("web").Get("outputs.estimatedCost.monthlyHigh").(float64)
		assert.Greater(t, monthly, max(earlier, price*730*0.8), "the apply records the prices of its own time")
		earlier = monthly
	}
	p.Outside("ecs", "SetPrice", et.Inputs{"Item": "ecs.g7.xlarge", "Price": 1})
	p.Run("refresh", "--yes", "--skip-preview", "--expect-no-changes")
	p.Unchanged()
	p.Destroy()
}

func TestASpendLimitStopsADeleteFirstReplacement(t *testing.T) {
	t.Parallel()
	p, f := NewProject(t, ""), fixtures.AwsEmr
	declare := func(program et.Inputs) {
		p.Program(et.Inputs{"spark": Resource(f.Type, program).With("options.deleteBeforeReplace", true)})
	}
	declare(f.Minimal)
	p.Up()
	urn, limited := p.State("spark").Text("urn"), f.Minimal.With("spendLimit", et.Inputs{"currency": "USD", "monthly": 1})
	larger := limited.With("coreInstanceGroup.instanceCount", 9)
	refused := func(program et.Inputs, flags ...string) {
		declare(program)
		assert.Empty(t, p.Writes(func() {
			assert.Contains(t, p.Fail(append([]string{"up", "--yes", "--skip-preview"}, flags...)...), "spendLimit.monthly")
		}))
	}
	refused(larger)
	refused(larger.With("releaseLabel", "emr-7.2.0"))
	refused(larger, "--replace", urn)

	declare(limited.With("releaseLabel", "emr-7.2.0"))
	assert.Subset(t, p.Writes(func() { p.Up() }), []string{"TerminateJobFlows", "RunJobFlow"}, "it costs no more than before")
	p.Destroy()
}
