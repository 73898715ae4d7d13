package converter

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// flatDepth is more levels than any resource has.
const flatDepth = 16

// unflatten rebuilds attributes from the form that Terraform wrote before 0.12. An instance keeps that form in newer
// state until it is refreshed. Its keys are paths, such as "step.0.name".
func unflatten(flat map[string]string) attributes {
	root := map[string]any{}
	for key, value := range flat {
		object, path := root, strings.SplitN(key, ".", flatDepth)
		for _, name := range path[:len(path)-1] {
			below, ok := object[name].(map[string]any)
			if !ok {
				below = map[string]any{}
				object[name] = below
			}
			object = below
		}
		object[path[len(path)-1]] = value
	}
	for name, value := range root {
		root[name] = withLists(value)
	}
	return root
}

// withLists drops the counts that flat state keeps: "%" in a map, and "#" in a list, whose other keys are numbers.
func withLists(value any) any {
	object, ok := value.(map[string]any)
	if !ok {
		return value
	}
	_, isList := object["#"]
	delete(object, "#")
	delete(object, "%")
	for name, member := range object {
		object[name] = withLists(member)
	}
	if !isList {
		return object
	}
	var list []any
	byNumber := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, index := range slices.SortedFunc(maps.Keys(object), byNumber) {
		list = append(list, object[index])
	}
	return list
}
