package adapter

import (
	"context"

	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// The engine never says that a call is part of a replacement. The order of its calls for one URN does:
//
//	an edit                Check with old inputs, Diff, Check without, then Create and Delete in either order
//	replacementTrigger     the same without the Diff
//	a dependent of either  Diff, Delete, Check without old inputs, Create
//	--replace or a taint   Check without old inputs, Create: just like a first create

// history is what the calls so far have shown about a URN. Only Check, Diff, Create and Update can rely on it: the engine sends
// a Delete under the old URN, to the old provider. There it only adds to the checks that a delete makes anyway.
type history[A, S any] struct {
	// program holds the inputs of the last Check.
	program *A
	// checked is the Check with old inputs, until a Diff or a Check without them follows.
	checked *call
	// predecessor is the resource in state, until its successor has an ID.
	predecessor *reconcile.Predecessor[A, S]
	// successor is the create that a Check has announced, until that is called. A Delete meanwhile is the first half of a replacement.
	successor *reconcile.Call[A, S]
	// current is the state of the resource that the program keeps, as far as this run has come.
	current *S
	// failed is the last create or update, if that has failed. An onError hook may have the engine repeat it.
	failed *failure[S]
	// refreshed says that the next Diff belongs to a refresh, and so has the drift reversed.
	refreshed bool
}

// failure is an error, and the state that was reached before it.
type failure[S any] struct {
	reconcile.Result[S]
	err error
}

// noteCheck returns the create that a Check without old inputs announces, and otherwise nil.
func (c *controller[A, S, C]) noteCheck(ctx context.Context, args A) (*reconcile.Call[A, S], error) {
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
		difference, err := c.reconciler.Diff(call)
		if err != nil {
			return nil, err
		}
		old = difference.Predecessor
		old.DeleteFirst = false // The engine has not asked.
	} else if old != nil && before.program == nil {
		old.Condemn()
	}
	var nothing S
	successor := c.with("", nothing, args)
	c.history.edit(c.call.urn, func(h *history[A, S]) { *h = history[A, S]{program: &args, predecessor: old, successor: &successor} })
	return &successor, nil
}

// hushIfSkipped keeps a plan out of an apply. Under --continue-on-error, the engine previews a resource that it skips,
// without a Check, and with blanks for the outputs of the dependency that has failed.
func (c *controller[A, S, C]) hushIfSkipped() {
	if c.history.get(c.call.urn).program == nil {
		c.call.hushed, c.call.settings.Preflight = true, false
	}
}

func (c *controller[A, S, C]) noteDiff(old *reconcile.Predecessor[A, S]) {
	c.history.edit(c.call.urn, func(h *history[A, S]) {
		if !h.refreshed {
			if h.checked != nil {
				h.current = &old.State
			}
			h.predecessor, h.checked = old, nil
		}
		h.refreshed = false
	})
}

// noteOutcome records how a create or an update has ended.
func (c *controller[A, S, C]) noteOutcome(result reconcile.Result[S], err error) {
	c.history.edit(c.call.urn, func(h *history[A, S]) {
		h.successor, h.failed = nil, nil
		if result.ID != "" {
			h.predecessor, h.current = nil, &result.State
		}
		if err != nil {
			h.failed = &failure[S]{result, err}
		}
	})
}

func (c *controller[A, S, C]) creation() reconcile.Creation[A, S] {
	name, old := c.names.get(c.call.urn), c.history.get(c.call.urn).predecessor
	creation := reconcile.Creation[A, S]{Tag: newCreationTag(c.call.urn, name), Predecessor: old}
	if c.call.settings.SkipCreationTag {
		creation.Tag.Key = ""
	}
	if former := resource.URN(old.FormerURN()); former != "" {
		creation.FormerTag = newCreationTag(former, name)
	}
	return creation
}
