//go:build cli && unix

package cli

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// The order is the engine's, and the resource's description relies on it.
func TestNewContentEndsNoClusterBeforeItsSuccessorExists(t *testing.T) {
	t.Parallel()
	p := NewProject(t, "")
	declare := func(secure et.Inputs) { p.Program(securedProgram(secure, spark)) }
	order := func() []string {
		return slices.Compact(slices.DeleteFunc(p.Writes(func() { p.Up() }), func(action string) bool { return action == "RemoveTags" }))
	}
	declare(fixtures.AwsSecurity.Before.With("name", "baseline"))
	p.Up()

	declare(fixtures.AwsSecurity.After.With("name", "baseline"))
	assert.Empty(t, p.Writes(func() { assert.Contains(t, p.Fail("up", "--yes", "--skip-preview"), "new content needs a new name") }))

	declare(fixtures.AwsSecurity.After)
	assert.Contains(t, p.Run("preview"), "HDFS included, will be lost")
	assert.Equal(t, []string{"CreateSecurityConfiguration", "RunJobFlow", "TerminateJobFlows", "DeleteSecurityConfiguration"}, order())
	p.Destroy()
}

func securedProgram(secure, cluster et.Inputs) et.Inputs {
	return sparkProgram(cluster.With("securityConfiguration", "${secure.name}")).With("secure", Resource(fixtures.AwsSecurity.Type, secure))
}

func TestGoingBackToAConfigurationLeavesTheClusterThatStillHasIt(t *testing.T) {
	before, after := fixtures.AwsSecurity.Before, fixtures.AwsSecurity.After
	for name, programs := range map[string][]et.Inputs{
		"generated names": {before, after, after.With("configuration", "{}")},
		"fixed names":     {before.With("name", "first"), after.With("name", "second")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := NewProject(t, "")
			p.Program(securedProgram(programs[0], spark))
			p.Up()
			cluster, configuration := p.State("spark").Text("id"), p.State("secure").Text("id")
			for _, edited := range programs[1:] {
				p.Program(securedProgram(edited, spark))
				p.Outside("aws-emr", "FailNextLaunch", nil)
				p.Fail("up", "--yes", "--skip-preview")
			}

			p.Program(securedProgram(programs[0], spark))
			preview := p.Run("preview")
			assert.Contains(t, preview, "1. go back to the security configuration "+configuration)
			assert.NotContains(t, preview, cluster)

			// The deletes stay pending for one more run if anything else fails.
			p.Program(securedProgram(programs[0], spark.With("spendLimit", et.Inputs{"monthly": 1, "currency": "USD"}, "coreInstanceGroup.instanceCount", 9)))
			assert.Empty(t, p.Writes(func() { assert.Contains(t, p.Fail("up", "--yes", "--skip-preview"), "spendLimit") }))
			p.Program(securedProgram(programs[0], spark))
			p.Up()
			requireOnlyCluster(p, cluster)
			assert.Equal(t, []string{configuration}, existing(p, "security-configuration"))
			p.Unchanged()

			p.Run("destroy", "--yes", "--run-program")
			assert.Empty(t, existing(p, "security-configuration"))
		})
	}
}

func TestThePreviewRefusesADependentThatWouldBeDeletedFirstInVain(t *testing.T) {
	t.Parallel()
	p := NewProject(t, "")
	p.Program(securedProgram(fixtures.AwsSecurity.Before, spark))
	p.Up()
	deletingFirst := func(cluster et.Inputs) {
		p.Program(securedProgram(fixtures.AwsSecurity.After, cluster).With("secure.options.deleteBeforeReplace", true))
	}
	deletingFirst(spark.With("spendLimit", et.Inputs{"monthly": 1, "currency": "USD"}, "coreInstanceGroup.instanceCount", 9))
	assert.Empty(t, p.Writes(func() { assert.Contains(t, p.Fail("up", "--yes"), "spendLimit") }))

	deletingFirst(spark)
	assert.Contains(t, p.Run("up", "--yes"), "1. delete the old cluster")
}
