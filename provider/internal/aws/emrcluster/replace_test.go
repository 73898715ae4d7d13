package emrcluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestOnlyARemovedLaunchPropertyIsBlamed(t *testing.T) {
	for path, wrap := range map[string]func([]any) []any{
		"configurations[0]":                   func(list []any) []any { return list },
		"configurations[0].configurations[0]": func(list []any) []any { return []any{et.Inputs{"classification": "env", "configurations": list}} },
	} {
		program := base.With("configurations", wrap([]any{setting("site", "gone", "1")}), path+".properties.changed", "1")
		with(t, program, func(_ *et.Stack, cluster *et.Resource) {
			edited := program.With(path+".properties", et.Inputs{"changed": "2", "added": "1"})
			assert.Equal(t, map[string]string{
				path + ".properties.gone": "DELETE_REPLACE", path + ".properties.changed": "UPDATE", path + ".properties.added": "ADD",
			}, cluster.Preview(edited).Is(et.Replace).Shows("changing "+path+".properties.gone replaces").Diff)
			cluster.Preview(program.With(path+".classification", "other")).Is(et.Replace).Shows("changing " + path + ".classification replaces")

			kept := edited.With(path+".properties.gone", "0")
			cluster.Up(kept).Is(et.Update)
			cluster.Settled(kept)
		})
	}
}
