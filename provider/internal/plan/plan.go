// Package plan is the vocabulary of planners: paths, steps, marks and refusals. It does no I/O.
package plan

import (
	"fmt"
	"slices"
	"strings"
)

// Marks are the consequences of a step that a user must see before it runs.
type Marks uint8

// The marks, to be combined with |.
const (
	Spends Marks = 1 << iota
	Irreversible
	Interrupts
	Erases
	MayEnd
)

func (m Marks) String() string {
	var words []string
	for i, word := range []string{"spends money", "cannot be undone", "interrupts service", "erases data", "may end the cluster"} {
		if m&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, ", ")
}

// Step is one thing to do. X is the resource's own description of it: plain data, with absolute targets.
type Step[X any] struct {
	// Key identifies the step across plans, such as "grow core". It is unique in a plan and holds no target value.
	Key string
	// From is the starting point of a step that is unsafe to repeat, such as the node count before it.
	// Once that has moved, an earlier attempt is known to have ended.
	From string
	// Text is what the preview prints.
	Text  string
	Marks Marks
	// Lane lets neighbouring steps run side by side: those of one lane stay in order. A step without a lane runs alone.
	Lane   string
	Action X
}

// Plan is the way from a resource as it is to the resource as declared.
type Plan[X any] struct {
	Review
	Steps []Step[X]
	// Changed lists the inputs that differ.
	Changed Paths
	// LeftToCloud names the top-level inputs that the program leaves unset, and for which want holds the live value.
	LeftToCloud []string
	// Affected names the outputs that the steps will change, which a preview must not promise.
	Affected []string
}

// Add appends a step.
func (p *Plan[X]) Add(step Step[X]) { p.Steps = append(p.Steps, step) }

// Differs reports whether anything at or below a path has changed.
func (p *Plan[X]) Differs(path ...any) bool { return p.Changed.Overlaps(path) }

// Declares reports whether the program itself sets a top-level input for which the cloud has a default.
func (p *Plan[X]) Declares(input string) bool { return !slices.Contains(p.LeftToCloud, input) }

// Affects notes that the steps will change these outputs.
func (p *Plan[X]) Affects(outputs ...string) { p.Affected = append(p.Affected, outputs...) }

// Render lists the steps for a preview. Each text passes through censor before the columns are laid out.
func (p *Plan[X]) Render(subject string, censor func(string) string) string {
	const widest = 72
	texts, width := make([]string, len(p.Steps)), 0
	for i, step := range p.Steps {
		texts[i] = fmt.Sprintf("  %d. %s", i+1, censor(step.Text))
		if step.Marks != 0 {
			width = min(widest, max(width, len([]rune(texts[i]))))
		}
	}
	for i, step := range p.Steps {
		if step.Marks != 0 {
			texts[i] = fmt.Sprintf("%-*s   [%s]", width, texts[i], step.Marks)
		}
	}
	return fmt.Sprintf("Plan for %s, %s:\n%s", censor(subject), Count(len(texts), "step"), strings.Join(texts, "\n"))
}
