package enginetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

var instance = fixtures.AlicloudInstance

func TestDeleteFirstChecksBeforeItDeletes(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		r := s.Resource(instance.Type, "it")
		r.Up(instance.Minimal).OK()
		id := r.ID()

		// A forced replacement has only the one Check.
		r.Replace, r.DeleteBeforeReplace, r.SkipPreview = true, true, true
		r.Up(instance.Minimal.With("instanceChargeType", "Barter")).Fails("instanceChargeType").Wrote()
		assert.Equal(s.T, id, r.ID())

		writes := r.Up(instance.Minimal).Is(et.Replace).Writes()
		assert.Equal(s.T, []string{"DeleteInstance", "RunInstances"}, writes[:2])
	})
}

func TestAKilledPluginSendsAndRecordsNothingMore(t *testing.T) {
	for _, f := range fixtures.All() {
		t.Run(f.Name, func(t *testing.T) {
			var launch string
			et.Run(t, func(s *et.Stack) { launch = s.Resource(f.Type, "it").Up(f.Minimal).OK().Writes()[0] })
			et.Run(t, func(s *et.Stack) {
				r := s.Resource(f.Type, "it")
				s.KillAt(launch)
				result := r.Up(f.Minimal)
				assert.ErrorIs(s.T, result.Err, et.ErrKilled)
				assert.Equal(s.T, launch, result.Calls[len(result.Calls)-1].Action)
				assert.Empty(s.T, r.ID())
				assert.NotEmpty(s.T, s.World.Inventory())
			})
		})
	}
}

func TestAKilledUpdateLeavesStateAsItWas(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		r := s.Resource(instance.Type, "it")
		r.Up(instance.Minimal).OK()
		before, larger := r.Outputs(), instance.Minimal.With("instanceType", "ecs.g7.xlarge")

		s.KillAt("StopInstance")
		r.Up(larger).Fails("killed").Wrote("StopInstance")
		assert.Equal(s.T, before, r.Outputs())
		r.Up(larger).Is(et.Update)
	})
}
