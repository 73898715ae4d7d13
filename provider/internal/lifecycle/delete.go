package lifecycle

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi-go-provider/infer"
)

// Delete returns once the resource is gone.
func (c *controller[A, S, X]) Delete(ctx context.Context, req infer.DeleteRequest[S]) (none infer.DeleteResponse, _ error) {
	ctx, cancel := withDefaultTimeout(ctx, c.Timeout)
	defer cancel()
	t := newTarget(req.ID, req.State)
	if err := c.onceVisible(ctx, t, func() error { return c.Cloud.Delete(ctx, t) }); err != nil && !errors.Is(err, ErrGone) {
		return none, err
	}
	urn := requestOf(ctx).urn
	if note, ok := c.predecessors.Load(urn); ok && note.(predecessor).id == req.ID {
		c.predecessors.Delete(urn)
	}
	return none, nil
}
