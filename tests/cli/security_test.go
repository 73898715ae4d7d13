//go:build cli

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
	declare := func(secure et.Inputs) {
		p.Program(et.Inputs{
			"secure": Resource(fixtures.AwsSecurity.Type, secure),
			"spark":  Resource(fixtures.AwsEmr.Type, fixtures.AwsEmr.Minimal.With("securityConfiguration", "${secure.name}")),
		})
	}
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
