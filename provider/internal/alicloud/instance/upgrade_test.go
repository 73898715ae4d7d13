package instance_test

import (
	"testing"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// Release 0.1.0 let these through, and an import brings whatever an instance has.
func TestWhatAnInstanceAlreadyHasIsNotRefused(t *testing.T) {
	for refusal, has := range map[string][]any{
		"tags.wiki: neither a key nor a value may hold": {"tags.wiki", "https://wiki"},
		"deletionProtection: a spot instance":           {"spotStrategy", "SpotAsPriceGo", "deletionProtection", true},
	} {
		t.Run(refusal, func(t *testing.T) {
			with(t, base, func(m machine) {
				m.Load(m.ID(), m.Inputs().With(has...), m.Outputs().With(has...))
				program := base.With(has...)
				m.Preview(program).Is(et.Same)
				m.Preview(program.With("description", "new")).Is(et.Update)
				m.Stack.Resource(fixture.Type, "new").Preview(program).Fails(refusal)
			})
		})
	}
}
