package nodepool_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// No update reaches a pool that has been replaced, so only the program can tell its delete to ignore errors.
func TestAFailedDeleteOfAReplacedPoolCanBeFinished(t *testing.T) {
	moved := base.With("subnetId", "subnet-0fedcba9876543210")
	for advice, program := range map[string]et.Inputs{
		"Remove the cause and try again": moved,
		"Set ignoreDeleteErrors to true": moved.With("ignoreDeleteErrors", true),
	} {
		t.Run(advice, func(t *testing.T) {
			with(t, base, func(s *et.Stack, pool *et.Resource) {
				failNext(s, "delete")
				pool.Up(moved).Fails(reason, advice)
				assert.Len(t, s.Existing("pool"), 2)

				if program["ignoreDeleteErrors"] != nil { // The cause stays, for both tries.
					failNext(s, "delete")
					failNext(s, "delete")
				}
				assert.Empty(t, pool.Up(program).OK().Sent(create))
				pool.Settled(program)
				assert.Equal(t, []string{pool.ID()}, s.Existing("pool"))
			})
		})
	}
}

func TestTheImportOfATakenNameHasTheWholeNameQuoted(t *testing.T) {
	with(t, named, func(s *et.Stack, _ *et.Resource) {
		s.Resource(fixture.Type, "team::my pool").Up(named).Fails("clusters:gcp:AwsNodePool 'team::my pool' " + workers)
	})
}
