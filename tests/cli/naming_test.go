//go:build cli

package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// autoNamed holds each kind of resource that generates a name, by its name in the program, with the input that takes it.
var autoNamed = map[string]struct {
	fixtures.Fixture
	input string
}{
	"etl":     {fixtures.AlicloudEmr, "clusterName"},
	"web":     {fixtures.AlicloudInstance, "instanceName"},
	"spark":   {fixtures.AwsEmr, "name"},
	"workers": {fixtures.GcpNodePool, "name"},
}

func unnamed() et.Inputs {
	program := et.Inputs{}
	for name, kind := range autoNamed {
		program[name] = Resource(kind.Type, kind.Minimal)
	}
	return program
}

// names returns what each resource of unnamed is called in the cloud.
func names(p *Project) map[string]string {
	found, state := map[string]string{}, p.States()
	for name, kind := range autoNamed {
		found[name] = state[name].Text("outputs." + kind.input)
	}
	return found
}

func withAutonaming(t *testing.T, setting et.Inputs) *Project {
	t.Parallel()
	p := NewProject(t, "")
	p.Configure(et.Inputs{"pulumi:autonaming": setting})
	p.Program(unnamed())
	return p
}

func TestASavedPlanHoldsGeneratedNames(t *testing.T) {
	t.Parallel()
	p, file := NewProject(t, ""), filepath.Join(t.TempDir(), "plan.json")
	apply := func(program et.Inputs) map[string]string {
		p.Program(program)
		p.Run("preview", "--save-plan", file)
		p.Up("--plan", file)
		plan, err := os.ReadFile(file)
		require.NoError(t, err)
		given := names(p)
		assert.Contains(t, string(plan), given["workers"])
		return given
	}

	created := apply(unnamed())
	for name, given := range created {
		assert.Regexp(t, "^"+name+"-[0-9a-f]{7}$", given)
	}
	changed := apply(unnamed().With("etl.properties.nodeGroups.core.nodeCount", 4, "workers.properties.subnetId", "subnet-2"))
	assert.Equal(t, created["etl"], changed["etl"], "an update keeps the name")
	assert.NotEqual(t, created["workers"], changed["workers"], "a replacement gets a new one")
	p.Unchanged()
}

func TestAutonamingByPattern(t *testing.T) {
	p := withAutonaming(t, et.Inputs{"pattern": "${stack}-${name}-${num(4)}"})
	p.Up()
	created := names(p)
	for name, given := range created {
		assert.Regexp(t, `^test-`+name+`-\d{4}$`, given)
	}
	p.Unchanged()

	// The successor has a name of its own, so the old pool can serve until it is there.
	p.Configure(et.Inputs{"pulumi:autonaming": et.Inputs{"pattern": "next-${name}-${num(4)}"}})
	p.Program(unnamed().With("workers.properties.subnetId", "subnet-2"))
	writes := p.Writes(func() { p.Up() })
	assert.Equal(t, []string{"CreateAwsNodePool", "DeleteAwsNodePool"}, purchasesAndDeletes(writes))
	assert.Regexp(t, `^next-workers-\d{4}$`, names(p)["workers"])
}

func TestAutonamingVerbatim(t *testing.T) {
	p := withAutonaming(t, et.Inputs{"mode": "verbatim"})
	p.Up()
	for name, given := range names(p) {
		assert.Equal(t, name, given)
	}
	p.Unchanged()

	// Two pools cannot share a name.
	p.Program(unnamed().With("workers.properties.subnetId", "subnet-2"))
	assert.Equal(t, []string{"DeleteAwsNodePool", "CreateAwsNodePool"}, purchasesAndDeletes(p.Writes(func() { p.Up() })))
	assert.Equal(t, "workers", names(p)["workers"])
}

func TestAutonamingDisabled(t *testing.T) {
	p := withAutonaming(t, et.Inputs{"mode": "disabled"})
	named := unnamed()
	for name, kind := range autoNamed {
		p.Program(et.Inputs{name: unnamed()[name]})
		require.Empty(t, p.Writes(func() { assert.Regexp(t, kind.input+`.*autonaming`, p.Fail("up", "--yes", "--skip-preview")) }))
		named = named.With(name+".properties."+kind.input, "my-"+name)
	}

	p.Program(named)
	p.Up()
	for name, given := range names(p) {
		assert.Equal(t, "my-"+name, given)
	}
}

func TestAutonamingLeavesNamesInStateAlone(t *testing.T) {
	p := withAutonaming(t, et.Inputs{"mode": "default"})
	p.Up()
	created := names(p)
	for _, setting := range []et.Inputs{{"pattern": "${stack}-${name}-${num(4)}"}, {"mode": "verbatim"}, {"mode": "disabled"}} {
		p.Configure(et.Inputs{"pulumi:autonaming": setting})
		assert.Empty(t, p.Writes(func() { p.Up("--expect-no-changes") }), "%v", setting)
	}
	assert.Equal(t, created, names(p))
}
