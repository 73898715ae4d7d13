package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// checkLeftovers stops if an earlier create was cut off before the engine learnt the ID. The leftover is named and not
// adopted, because a create cannot see whether the stack tracks it by now.
func (c connection[A, S, C]) checkLeftovers(ctx context.Context, creation Creation[A, S]) error {
	tagger, ok := c.tagger()
	if !ok {
		return nil
	}
	found, err := tagger.FindTagged(ctx, c.session, time.Time{})
	if err != nil {
		return fmt.Errorf("looking for what an interrupted create may have left: %w", err)
	}
	var known, passed []string
	if old := creation.Predecessor; old != nil {
		known = append(slices.Clone(old.journal().Forebears), old.ID)
	}
	for _, tagged := range found {
		// State may hold an ID with its secrets blanked.
		id := c.call.Log.Censor(tagged.ID)
		switch {
		case slices.Contains(known, tagged.ID) || slices.Contains(known, id) || tagged.Token == finishedToken:
		case tagged.Ended:
			c.target.Warn(fmt.Sprintf("an earlier create of this resource launched the %s %s, which has ended. "+
				"If that run was interrupted, its work may have been done already", c.Noun, tagged.ID))
		default:
			return c.refuseLeftover(tagged, creation)
		}
		passed = append(passed, id)
	}
	c.target.edit(func(j *Journal) { j.Forebears = passed })
	return nil
}

func (c connection[A, S, C]) refuseLeftover(leftover Tagged, creation Creation[A, S]) error {
	// An import needs a name that the stack does not have. Once the old one has another, the next update deletes it.
	rename := Command("pulumi", "state", "rename", c.call.URN, c.call.Name+"-replaced")
	commands := []string{c.target.ImportCommand(leftover.ImportID), "pulumi up"}
	lines := []string{
		fmt.Sprintf("If the resource has a parent or its own provider, give it the option `import` with %s for one update instead.", leftover.ImportID),
		"To do without it, delete it in the console. If it is in use elsewhere, set clusters:skipCreationTag for one update.",
	}
	if creation.Predecessor != nil {
		commands = slices.Insert(commands, 0, rename)
	} else {
		lines = slices.Insert(lines, 0, "If this is a forced replacement, first run `"+rename+"`.")
	}
	return fmt.Errorf("an interrupted run left the %s %s behind, so no second one was created. To adopt it, run\n    %s\n%s",
		c.Noun, leftover.ID, strings.Join(commands, "\n    "), strings.Join(lines, "\n"))
}
