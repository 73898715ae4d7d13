package plan

// Pair is one part of a resource, such as a group, on both sides of a plan. A side is nil where the part is absent.
type Pair[V any] struct {
	Key        string
	Have, Want *V
}

// Stays reports whether the part is on both sides.
func (p Pair[V]) Stays() bool { return p.Have != nil && p.Want != nil }

// EachPair calls every planner for the part with the first key, then for the next.
func EachPair[V any](keys []string, have, want map[string]V, planners ...func(Pair[V])) {
	side := func(parts map[string]V, key string) *V {
		if part, ok := parts[key]; ok {
			return &part
		}
		return nil
	}
	for _, key := range keys {
		for _, planOne := range planners {
			planOne(Pair[V]{key, side(have, key), side(want, key)})
		}
	}
}
