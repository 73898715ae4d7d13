package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyStepsInOtherLanesAreIndependent(t *testing.T) {
	var p Plan[int]
	named := func(name string) Step[int] { return Step[int]{ID: Kind(name).Of(name[:1])} }
	p.Add(named("first"))
	p.AddInLane(named("a1"))
	p.AddInLane(named("b1"))
	p.AddInLane(named("a2"))
	p.Barrier()
	p.AddInLane(named("b2"))

	after := map[Kind][]Kind{}
	for _, step := range p.Steps {
		for _, id := range step.After {
			after[step.ID.Kind] = append(after[step.ID.Kind], id.Kind)
		}
	}
	assert.Equal(t, map[Kind][]Kind{"a1": {"first"}, "b1": {"first"}, "a2": {"first", "a1"}, "b2": {"first", "a1", "b1", "a2"}}, after)
	assert.Panics(t, func() { p.Add(named("a1")) })
}

func TestAKeyIsPlainText(t *testing.T) {
	assert.False(t, At("groups", "*").Contains(At("groups", "core")))
	assert.True(t, At("groups", Wildcard{}).Contains(At("groups", "core", "count")))
	assert.Equal(t, `tags["a.b"]["c\\"].d[0]`, At("tags", "a.b", `c\`, "d", 0).String())
}
