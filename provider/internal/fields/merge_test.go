package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

type (
	script struct {
		Name string `pulumi:"name" field:"key"`
		Path string `pulumi:"path"`
	}
	edited struct {
		Count   *int              `pulumi:"count,optional" field:"update"`
		Type    *string           `pulumi:"type,optional" field:"update,fold,cloud"`
		Tags    map[string]string `pulumi:"tags,optional" field:"update"`
		Groups  []string          `pulumi:"groups,optional" field:"update,set"`
		Scripts []script          `pulumi:"scripts,optional" field:"update"`
	}
	tags = map[string]string
)

func scripts(names string) edited {
	var e edited
	for _, name := range names {
		e.Scripts = append(e.Scripts, script{string(name), "oss://"})
	}
	return e
}

func TestMergeMakesOnlyTheEdit(t *testing.T) {
	for name, c := range map[string]struct {
		base, edit, onto, merged edited
		forced                   plan.Paths
	}{
		"another input stays": {edit: edited{Type: new("a")}, onto: edited{Count: new(9)}, merged: edited{Type: new("a"), Count: new(9)}},
		"the edit wins":       {base: edited{Count: new(5)}, edit: edited{Count: new(4)}, onto: edited{Count: new(30)}, merged: edited{Count: new(4)}},
		"a forced path":       {onto: edited{Count: new(9), Type: new("a")}, forced: plan.Paths{plan.At("count")}, merged: edited{Type: new("a")}},
		"entries of a map": {
			base: edited{Tags: tags{"old": "1", "lost": "1"}}, edit: edited{Tags: tags{"new": "1", "lost": "1"}},
			onto: edited{Tags: tags{"old": "1", "theirs": "1"}}, merged: edited{Tags: tags{"new": "1", "theirs": "1"}},
		},
		"elements of a set": {
			base: edited{Groups: []string{"a"}}, edit: edited{Groups: []string{"b"}},
			onto: edited{Groups: []string{"a", "theirs"}}, merged: edited{Groups: []string{"theirs", "b"}},
		},
		"an insertion keeps its place": {base: scripts("ac"), edit: scripts("abc"), onto: scripts("xacy"), merged: scripts("xabcy")},
		"a move takes the whole list":  {base: scripts("ab"), edit: scripts("ba"), onto: scripts("abx"), merged: scripts("ba")},
	} {
		assert.Equal(t, c.merged, TableOf[edited]().Merge(c.base, c.edit, c.onto, c.forced), name)
	}
}

func TestLeavesAreSingleValues(t *testing.T) {
	leaves := func(have, want edited) (changes []plan.Change) {
		for _, leaf := range TableOf[edited]().Leaves(have, want) {
			changes = append(changes, leaf.Change)
		}
		return changes
	}
	assert.Empty(t, leaves(edited{Type: new("A"), Groups: []string{"a", "b"}}, edited{Type: new("a"), Groups: []string{"b", "a"}}))
	assert.Equal(t, []plan.Change{
		{Path: plan.At("groups", "a"), From: "a"},
		{Path: plan.At("tags", "*"), From: "1", To: "2"},
		{Path: plan.At("type"), From: plan.Undetermined{}, To: "big"},
	}, leaves(edited{Tags: tags{"*": "1"}, Groups: []string{"a"}}, edited{Tags: tags{"*": "2"}, Type: new("BIG")}))
}
