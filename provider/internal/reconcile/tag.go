package reconcile

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// CreationTagPrefix starts the key of every CreationTag.
const CreationTagPrefix = "pulumi-creating-"

// finishedToken is the value of a creation tag that could be changed and not removed.
const finishedToken = "finished"

const untagKind plan.Kind = "remove-creation-tag"

// CreationTag is a tag that a resource carries from its launch until its ID is returned to the engine. If the plugin
// is killed in between, the next create finds the leftover by the key.
type CreationTag struct {
	// Key is the same for every create of one URN. It is empty under skipCreationTag.
	Key string
	// Token is random for each create. A token made from the URN would let a replacement adopt its predecessor.
	Token string
	// MayBeNamed reports whether a name can have been generated for this URN. It helps where tags cannot be searched.
	MayBeNamed func(name string) bool
}

// With returns the tags of a launch request.
func (t CreationTag) With(tags map[string]string) map[string]string {
	if t.Key == "" {
		return tags
	}
	return plan.With(tags, t.Key, t.Token)
}

// Tagged is a resource that carries a creation tag's key.
type Tagged struct {
	ID, ImportID, Token string
	// Ended says that it has failed or terminated, and so costs nothing.
	Ended bool
}

// IsCreationTag reports whether a tag's key is that of a CreationTag.
func IsCreationTag(key string) bool { return strings.HasPrefix(key, CreationTagPrefix) }

// tagger reports whether this call's launch carries a creation tag.
func (c connection[A, S, C]) tagger() (Tagger[C], bool) {
	tagger, ok := c.resource.(Tagger[C])
	return tagger, ok && c.target.Tag.Key != ""
}

// findLaunched looks for the result of a launch whose reply was lost, and gives the target its ID.
func (c connection[A, S, C]) findLaunched(ctx context.Context, launched time.Time) error {
	tagger, ok := c.tagger()
	if !ok {
		return nil
	}
	ctx, cancel := cleanupContext(ctx, cleanupLimit)
	defer cancel()
	return wait.AtMost(ctx, lagLimit, "the "+c.Noun+" whose reply was lost", func(ctx context.Context) (string, error) {
		found, err := tagger.FindTagged(ctx, c.session, launched)
		for _, candidate := range found {
			if candidate.Token == c.target.Tag.Token {
				c.target.ID = candidate.ID
				return wait.Done, nil
			}
		}
		return "not listed", err
	})
}

// untag comes last, since the tag is all that leads back to the resource until the engine has its ID.
func (u *update[A, S, C]) untag(ctx context.Context) error {
	tagger, ok := u.resource.(Tagger[C])
	key := u.target.readJournal().CreationTag
	if !ok || key == nil {
		return nil
	}
	step := plan.Step[Action[C]]{ID: untagKind.ID(), Action: tagger.Untag(*key)}
	err := u.write(ctx, step, time.Time{})
	if err != nil && ctx.Err() != nil {
		again, cancel := cleanupContext(ctx, cleanupLimit)
		defer cancel()
		err = u.write(again, step, time.Time{})
	}
	if errors.Is(err, transport.ErrDenied) {
		if retagger, ok := u.resource.(Retagger[C]); ok {
			// Only a forced replacement, which knows no predecessor, needs this. So it may fail too.
			step.Action = retagger.Retag(*key, finishedToken)
			_ = u.write(ctx, step, time.Time{})
		}
		u.target.Warn(fmt.Sprintf("the tag %s stays on the %s, since its removal was denied (%s). "+
			"It does no harm, and clusters:skipCreationTag does without it", *key, u.Noun, err))
	} else if err != nil {
		return fmt.Errorf("remove the tag %s: %w", *key, err)
	}
	u.target.edit(func(j *Journal) {
		j.put(step.ID, nil)
		j.CreationTag, j.CreationToken = nil, nil
	})
	return nil
}
