package reconcile

import (
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// IgnoredTags holds the settings ignoreTagKeys and ignoreTagPrefixes.
type IgnoredTags struct {
	Keys, Prefixes []string
	except         []string
}

func (i IgnoredTags) has(key string) bool {
	listed := slices.Contains(i.Keys, key) || slices.ContainsFunc(i.Prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	return listed && !slices.Contains(i.except, key)
}

// hideTags is applied to every state, recorded or live, so that nothing after it needs to know of ignored tags.
func (r *Reconciler[A, S, C]) hideTags(call Call[A, S], state S) S {
	return withArgs(state, r.Inputs.HideTags(*argsOf[A](&state), call.Inputs, call.IgnoredTags.has))
}

// mayBeHidden reports whether a path is that of a tag which the resource may have although state does not show it.
func (r *Reconciler[A, S, C]) mayBeHidden(call Call[A, S], path plan.Path) bool {
	return len(path) == 2 && r.Inputs.Member(path[0].(string)).Tags && call.IgnoredTags.has(path[1].(string))
}
