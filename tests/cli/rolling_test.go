//go:build cli

package cli

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

func TestAFleetServesThroughItsChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		size  int
		flags []string
	}{
		"side by side":                {3, nil},
		"one worker":                  {3, []string{"--parallel", "1"}},
		"more instances than workers": {5, []string{"--parallel", "2"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, balancer := NewProject(t, ""), et.Inputs{"LoadBalancerId": "lb-demo"}
			declare := func(instance et.Inputs) {
				program, ids := et.Inputs{}, []any{}
				for n := range c.size {
					program[fmt.Sprint("web", n)], ids = Resource(fixtures.AlicloudInstance.Type, instance), append(ids, fmt.Sprintf("${web%d.id}", n))
				}
				program["backends"] = Resource(fixtures.AlicloudSlb.Type,
					et.Inputs{"loadBalancerId": "lb-demo", "instanceIds": ids, "weight": 90, "waitForHealthy": true, "drainSeconds": 1})
				p.Program(program)
			}
			change := func(instance et.Inputs, fewest int) string {
				declare(instance)
				p.Outside("slb", "ResetFewestServing", balancer)
				output := p.Run(append([]string{"up", "--yes"}, c.flags...)...)
				report := p.Outside("slb", "FewestServing", balancer)
				assert.Equal(t, fmt.Sprint(fewest, c.size, 0), report.Text("Fewest")+" "+report.Text("Now")+" "+report.Text("Undrained"),
					"the fewest serving, those serving now, and those that went down undrained")
				return output
			}

			web := fixtures.AlicloudInstance.Minimal.With("rolling", et.YAML(`{loadBalancerId: lb-demo, drainSeconds: 1}`))
			declare(web)
			p.Up()
			web = web.With("instanceType", "ecs.g7.xlarge")
			assert.Contains(t, change(web, c.size-1), "drain the instance on the load balancer lb-demo")
			p.Run("refresh", "--yes", "--expect-no-changes")
			assert.Contains(t, change(web.With("imageId", "ubuntu_24_04_x64"), c.size), "wait for the health checks of the new servers")
		})
	}
}
