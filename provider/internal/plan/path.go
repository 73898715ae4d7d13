package plan

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// Path names a property by its keys (strings) and indices (ints).
type Path []any

// At makes a path.
func At(elements ...any) Path { return elements }

// At extends a path. The result shares no storage with p, so siblings cannot overwrite each other.
func (p Path) At(elements ...any) Path { return slices.Concat(p, Path(elements)) }

// Contains reports whether other is p or lies below it. A "*" in p matches any element.
func (p Path) Contains(other Path) bool {
	if len(other) < len(p) {
		return false
	}
	for i, element := range p {
		if element != "*" && element != other[i] {
			return false
		}
	}
	return true
}

func (p Path) String() string { return resource.PropertyPath(p).String() }

// Paths is a set of paths.
type Paths []Path

// Covers reports whether path is one of the set or lies below one.
func (set Paths) Covers(path Path) bool {
	return slices.ContainsFunc(set, func(p Path) bool { return p.Contains(path) })
}

// Overlaps reports whether path is one of the set, or lies below or above one.
func (set Paths) Overlaps(path Path) bool {
	return slices.ContainsFunc(set, func(p Path) bool { return p.Contains(path) || path.Contains(p) })
}
