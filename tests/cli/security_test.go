//go:build cli

package cli

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// The order is the engine's, and the resource's description and preview both rely on it.
func TestAFixedNameEndsTheClusterBeforeItsSuccessorExists(t *testing.T) {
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
	preview := p.Run("preview")
	assert.Contains(t, preview, "Change name too, or leave it unset")
	assert.Contains(t, preview, "HDFS included, will be lost")
	assert.Equal(t, []string{"TerminateJobFlows", "DeleteSecurityConfiguration", "CreateSecurityConfiguration", "RunJobFlow"}, order())

	declare(fixtures.AwsSecurity.Before)
	assert.Equal(t, []string{"CreateSecurityConfiguration", "RunJobFlow", "TerminateJobFlows", "DeleteSecurityConfiguration"}, order())
	p.Destroy()
}
