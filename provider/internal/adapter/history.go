package adapter

import (
	"context"

	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// The engine never says that a call is part of a replacement. The order of its calls for one URN does:
//
//	an edit                Check with old inputs, Diff, Check without, then Create and Delete in either order
//	replacementTrigger     the same without the Diff
//	a dependent of either  Diff, Delete, Check without old inputs, Create
//	--replace or a taint   Check without old inputs, Create: just like a first create

// history is what the calls so far have shown about a URN.
type history[A, S any] struct {
	// program holds the inputs of the last Check.
	program *A
	// checked is the Check with old inputs, until a Diff or a Check without them follows.
	checked *call
	// predecessor is the resource in state, until it is deleted or its successor is launched.
	predecessor *reconcile.Predecessor[A, S]
	// replacing says that the engine has decided to replace the predecessor.
	replacing bool
	// successor is the create that a Check has announced, until that is called. A Delete meanwhile is the first half of a
	// replacement, and deleted keeps its state for the second.
	successor *reconcile.Call[A, S]
	deleted   *S
	// refreshed says that the next Diff belongs to a refresh, and so has the drift reversed.
	refreshed bool
}

// noteCheck returns the predecessor, if this Check is the one that comes before a replacement.
func (c *controller[A, S, C]) noteCheck(ctx context.Context, args A) (*reconcile.Predecessor[A, S], error) {
	if c.call.state.Given {
		c.history.edit(c.call.urn, func(h *history[A, S]) { *h = history[A, S]{program: &args, checked: c.call} })
		return nil, nil
	}
	before := c.history.get(c.call.urn)
	old := before.predecessor
	if before.checked != nil {
		state, _, err := infer.DefaultCheck[S](ctx, before.checked.recorded.Values)
		if err != nil {
			return nil, err
		}
		call := c.with("", state, *before.program)
		call.Log = before.checked
		difference, err := c.reconciler.Diff(call, c.names.get(c.call.urn).generated)
		if err != nil {
			return nil, err
		}
		old = difference.Predecessor
	}
	var nothing S
	successor := c.with("", nothing, args)
	c.history.edit(c.call.urn, func(h *history[A, S]) {
		*h = history[A, S]{program: &args, predecessor: old, replacing: old != nil, successor: &successor, deleted: h.deleted}
	})
	return old, nil
}

func (c *controller[A, S, C]) noteDiff(old *reconcile.Predecessor[A, S]) {
	c.history.edit(c.call.urn, func(h *history[A, S]) {
		if !h.refreshed {
			h.predecessor, h.checked = old, nil
		}
		h.refreshed = false
	})
}

func (h *history[A, S]) noteCreate() { *h = history[A, S]{program: h.program} }
