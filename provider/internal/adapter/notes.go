package adapter

import (
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// notes carry what one call learns about a resource to a later call of the same command, which the engine does not tell.
// The zero value is ready for use.
type notes[T any] struct {
	mu    sync.Mutex
	byURN map[resource.URN]T
}

func (n *notes[T]) get(urn resource.URN) T {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.byURN[urn]
}

// edit changes a note, and returns it as it was before.
func (n *notes[T]) edit(urn resource.URN, change func(*T)) T {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byURN == nil {
		n.byURN = map[resource.URN]T{}
	}
	before := n.byURN[urn]
	edited := before
	change(&edited)
	n.byURN[urn] = edited
	return before
}
