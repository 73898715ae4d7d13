package slbattachment_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestIgnoredWeightsAreLeftAlone(t *testing.T) {
	for refreshes := range 3 {
		with(t, base, func(s *et.Stack, r *et.Resource) {
			r.IgnoreChanges = []string{"weight"}
			outside(s, set, `{ServerId: i-a, Weight: 0}`)
			for range refreshes {
				r.Refresh().OK()
			}
			grown := serving("i-a", "i-b", "i-c")
			r.Up(grown).OK().Wrote(add)
			assert.Equal(s.T, weights{"i-a": 0, "i-b": 100, "i-c": 100}, attached(s))
			r.Refresh().OK()
			r.Preview(grown).Is(et.Same)
		})
	}
}

func TestUnevenWeightsAreEvenedOutWhateverARefreshRecorded(t *testing.T) {
	for _, weight := range []int{100, 5} {
		for _, refreshes := range []int{1, 2} {
			with(t, base, func(s *et.Stack, r *et.Resource) {
				outside(s, set, `{ServerId: i-b, Weight: 5}`)
				for range refreshes {
					r.Refresh().OK()
				}
				program := base.With("weight", weight)
				r.Up(program).Is(et.Update).Shows("set the weight of").Wrote(set)
				assert.Equal(s.T, weights{"i-a": weight, "i-b": weight}, attached(s))
				r.Settled(program)
			})
		}
	}
}

func TestDriftStaysLeftAloneThroughLaterUpdates(t *testing.T) {
	with(t, base, func(s *et.Stack, r *et.Resource) {
		outside(s, remove, `{ServerId: i-a}`)
		outside(s, set, `{ServerId: i-b, Weight: 0}`)
		r.Up(serving("i-a", "i-b", "i-c")).OK()
		grown := serving("i-a", "i-b", "i-c", "i-d")
		r.Up(grown).OK()
		r.Up(grown.With("weight", 80)).Fails("pulumi refresh").Wrote()
		assert.Equal(s.T, weights{"i-b": 0, "i-c": 100, "i-d": 100}, attached(s))
	})
}

func TestAWeightFromAnInterruptedUpdateIsNoDrift(t *testing.T) {
	with(t, base, func(s *et.Stack, r *et.Resource) {
		interruptAt(s, add)
		r.Up(serving("i-d").With("weight", 0)).Fails()
		r.Up(serving("i-d")).OK()
		assert.Equal(s.T, weights{"i-d": 100}, attached(s))
	})
}
