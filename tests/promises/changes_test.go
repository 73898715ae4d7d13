package promises

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// change gives one input of a program another value. Nil removes it.
type change struct {
	place
	to any
}

func (c change) on(program et.Inputs) et.Inputs { return program.With(c.path, c.to) }

func (c change) String() string {
	switch {
	case c.to == nil:
		return "remove " + c.path
	case c.value == nil:
		return "add " + c.path
	case et.Map(c.to) != nil || et.List(c.to) != nil:
		return "rewrite " + c.path
	}
	return fmt.Sprintf("set %s to %v", c.path, c.to)
}

// readable reports whether the input is a part of the resource that the cloud gives back. Passwords come back masked,
// a node group's terms and a stopped instance's user data not at all, and a colleague's EMR steps are work of their own.
func (c change) readable() bool {
	if strings.HasPrefix(c.path, "userData") && c.program["desiredStatus"] == "Stopped" {
		return false
	}
	return !documentedAsInert(c.place) && !strings.Contains(c.description, "never returns it") &&
		!strings.Contains(c.path, "Password") && !strings.Contains(c.path, ".subscriptionConfig") && !within(c.path, "steps")
}

// changesOf returns the edits of one input each that a program's preview accepts in place: other values, removals, new
// tags and the like, and what the fixture's other programs have.
func changesOf(t *testing.T, f fixtures.Fixture, program et.Inputs) (found []change) {
	var candidates []change
	sources := append([]et.Inputs{f.Before, f.After}, f.Complete...)
	all := places(f, program)
	for _, at := range all {
		if at.value != nil && !strings.HasSuffix(at.path, "]") {
			candidates = append(candidates, change{at, nil})
		}
		if isScalar(at.value) {
			candidates = append(candidates, change{at, another(at)})
		}
		if entries := at.kind.AdditionalProperties; entries != nil && entries.Type == "string" {
			entry := at
			entry.path, entry.kind, entry.value = at.path+".extra", *entries, nil
			candidates = append(candidates, change{entry, "yes"})
		}
	}
	for _, there := range places(f, sources...) {
		here := there
		here.program, here.value = program, program.Get(there.path)
		parent, nested := parentOf(there.path)
		switch {
		case there.value == nil || strings.Contains(there.path, "[") || nested && program.Get(parent) == nil:
		case here.value == nil || et.Map(there.value) == nil && fmt.Sprint(here.value) != fmt.Sprint(there.value):
			candidates = append(candidates, change{here, there.value})
		}
	}

	seen := map[string]bool{}
	et.Run(t, func(s *et.Stack) {
		r := create(s, f, program)
		s.Together([]*et.Resource{r}, func(r *et.Resource) {
			for _, c := range candidates {
				if !seen[c.String()] {
					preview := r.Preview(c.on(program))
					if seen[c.String()] = preview.Err == nil && preview.Op == et.Update; seen[c.String()] {
						found = append(found, c)
					}
				}
			}
		})
	})
	return found
}

func isScalar(value any) bool {
	return value != nil && et.Map(value) == nil && et.List(value) == nil
}

var index = regexp.MustCompile(`\[\d+\]`)

// within reports whether a path is another or lies below it.
func within(path, outer string) bool {
	return path == outer || strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[")
}

func overlap(a, b string) bool { return within(a, b) || within(b, a) }

// listOf returns the outermost list that a path lies in, or else the path.
func listOf(path string) string { return index.Split(path, 2)[0] }

// elementOf returns the element of the outermost list that a path lies in, or else the path.
func elementOf(path string) string { return listOf(path) + index.FindString(path) }

// valuesAt returns what a tree holds at a path, in any element of the lists on the way: a cloud may reorder them.
func valuesAt(tree et.Inputs, path string) (values []any) {
	at := index.FindStringIndex(path)
	if at == nil {
		return []any{tree.Get(path)}
	}
	for _, element := range et.List(tree.Get(path[:at[0]])) {
		values = append(values, valuesAt(et.Inputs{"element": element}, "element"+path[at[1]:])...)
	}
	return values
}

// holds reports whether a tree still has each value that an earlier one had at a path. In a list, the element that
// another change has edited may differ.
func holds(tree, earlier et.Inputs, c change) bool {
	if c.path == "weight" {
		return sameWeights(tree, earlier)
	}
	if !index.MatchString(c.path) {
		return reflect.DeepEqual(tree.Get(c.path), earlier.Get(c.path))
	}
	count := func(in et.Inputs) (n int) {
		for _, value := range valuesAt(in, c.path) {
			if sameValue(value, c.to) {
				n++
			}
		}
		return n
	}
	return count(tree) >= count(earlier)
}

// sameWeights compares the servers that two attachments share. One that was added since has the program's own weight,
// and one that b names in weights does not follow weight.
func sameWeights(a, b et.Inputs) bool {
	for _, here := range et.List(a["backendServers"]) {
		for _, there := range et.List(b["backendServers"]) {
			id := fmt.Sprint(et.Map(there)["serverId"])
			if et.Map(here)["serverId"] == id && et.Map(b["weights"])[id] == nil && !reflect.DeepEqual(here, there) {
				return false
			}
		}
	}
	return true
}

func sameValue(a, b any) bool {
	number := func(value any) any {
		if whole, ok := value.(int); ok {
			return float64(whole)
		}
		return value
	}
	return strings.EqualFold(fmt.Sprint(number(a)), fmt.Sprint(number(b)))
}

// touched returns the paths of a diff that have to do with a change. Amazon EMR keeps a change to the cluster's
// configurations in each group or fleet.
func touched(result *et.Result, c change) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(result.Diff)) {
		inAGroup := strings.Contains(path, ".configurations") || strings.Contains(path, ".instanceTypeConfigs")
		if overlap(listOf(path), listOf(c.path)) || within(c.path, "configurations") && inAGroup {
			paths = append(paths, path)
		}
	}
	return paths
}
