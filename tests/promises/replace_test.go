package promises

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// A forced replacement either works or stops with the old resource intact. It never adopts the one about to be deleted.
func TestForcedReplacementLeavesAWorkingResource(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		for _, program := range append([]et.Inputs{f.Minimal}, f.Complete...) {
			et.Run(t, func(s *et.Stack) {
				r := create(s, f, program)
				before := s.World.Inventory()
				r.Replace = true
				if r.Up(program).Err != nil {
					assert.Subset(s.T, s.World.Inventory(), before)
				}
				r.Replace = false
				r.Settled(program)
			})
		}
	})
}

func TestImportOnlyReadsAndPreviewsNothing(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		for _, program := range append([]et.Inputs{f.Minimal, f.After}, f.Complete...) {
			et.Run(t, func(s *et.Stack) {
				original, imported := create(s, f, program), s.Resource(f.Type, "imported")
				id := original.ID()
				if region := original.Outputs().Text("region"); region != "" {
					id = region + "/" + id
				}
				imported.Import(id).OK().Wrote()
				for _, at := range places(f, imported.Inputs()) {
					if at.isCollection() && at.value != nil {
						assert.NotEmpty(s.T, at.value, "the generated program has an empty %s", at.path)
					}
				}
				imported.Settled(imported.Inputs())
				assert.NotEqual(s.T, et.Replace, imported.Preview(program).OK().Op, "the original program would rebuild it")
				s.Resource(f.Type, "wrong").Import(id + "x").Fails()
			})
		}
	})
}
