package adapter

import (
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// note carries what one call learns about a resource to a later call of the same command, which the engine does not tell.
type note struct {
	// Check leaves these. patternLength is that of a name from a pulumi:autonaming pattern, or 0.
	generatedName bool
	patternLength int
	// Diff leaves this, since a Create that follows a Diff of the same URN is always a replacement. Check would have
	// only stale inputs to go on, and would miss replaceOnChanges.
	predecessor *reconcile.Predecessor
}

type notes struct {
	mu    sync.Mutex
	byURN map[resource.URN]note
}

func (n *notes) get(urn resource.URN) note {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.byURN[urn]
}

func (n *notes) edit(urn resource.URN, change func(*note)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	edited := n.byURN[urn]
	change(&edited)
	n.byURN[urn] = edited
}
