package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

func TestAnOptInInputIsLeftAloneUntilItHasBeenSet(t *testing.T) {
	type volume struct {
		Size   *int    `pulumi:"size,optional" field:"cloud"`
		Policy *string `pulumi:"policy,optional" field:"optin"`
	}
	type machine struct {
		Boot *volume `pulumi:"boot,optional" field:"update,cloud"`
	}
	table, have := TableOf[machine](), machine{&volume{new(40), new("nightly")}}
	assert.Equal(t, plan.Paths{plan.At("boot", "policy")}, table.OptedIn(have))

	for _, want := range []machine{{}, {&volume{Size: new(40)}}} {
		target, changes := table.Diff(have, want, Options{})
		assert.Empty(t, changes)
		assert.Equal(t, have, target)

		target, changes = table.Diff(have, want, Options{Managed: table.OptedIn(have)})
		assert.Len(t, changes, 1)
		assert.Equal(t, machine{&volume{Size: new(40)}}, target)
	}
}
