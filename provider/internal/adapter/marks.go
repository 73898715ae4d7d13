package adapter

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/redact"
)

// markOutputs marks what is secret or unknown in a state.
func (c *call) markOutputs(table *fields.Field, state property.Map) property.Map {
	var unknown plan.Paths
	for _, path := range c.inputs.Unknown {
		// A list in state may be shorter than the input, so it is unknown as a whole.
		if i := slices.IndexFunc(path, isIndex); i >= 0 {
			path = path[:i]
		}
		unknown = append(unknown, path)
	}
	for _, name := range c.unknownOutputs {
		unknown = append(unknown, plan.At(name))
	}
	return markSecrets(markUnknown(state, unknown), table, slices.Concat(c.inputs.Secret, c.state.Secret), c.secrets)
}

func markUnknown(values property.Map, unknown plan.Paths) property.Map {
	if len(unknown) == 0 {
		return values
	}
	root := resource.NewProperty(resource.ToResourcePropertyMap(values))
	for _, path := range unknown {
		resource.PropertyPath(path).Add(root, resource.MakeComputed(resource.NewProperty("")))
	}
	return resource.FromResourcePropertyMap(root.ObjectValue())
}

// markSecrets marks the given paths, and also every value that holds a secret text: a cloud may move a secret to
// another place in a list, or copy it into another output.
func markSecrets(values property.Map, table *fields.Field, paths plan.Paths, texts *redact.Redactor) property.Map {
	var mark func(*fields.Field, plan.Path, property.Value) property.Value
	mark = func(f *fields.Field, path plan.Path, v property.Value) property.Value {
		switch {
		case f.Secret || paths.Covers(path) || v.IsString() && texts.Reveals(v.AsString()) || v.IsAsset() && texts.Reveals(v.AsAsset().Text):
			return v.WithSecret(true)
		case v.IsArray():
			elements := v.AsArray().AsSlice()
			for i, element := range elements {
				elements[i] = mark(f.Elem, path.At(i), element)
			}
			return property.New(elements)
		case v.IsMap():
			entries := v.AsMap().AsMap()
			for key, entry := range entries {
				if f.Kind == fields.Object {
					entries[key] = mark(f.Member(key), path.At(key), entry)
				} else if texts.Reveals(key) {
					return v.WithSecret(true)
				} else {
					entries[key] = mark(f.Elem, path.At(key), entry)
				}
			}
			return property.New(entries)
		}
		return v
	}
	return mark(table, nil, property.New(values)).AsMap()
}

// followSecrets widens a secret in a list that has drifted to the same place in every element. The secret may have
// both moved and changed, and then neither its path nor its text finds it.
func followSecrets(secret plan.Paths, before, after property.Map) plan.Paths {
	at := func(values property.Map, path plan.Path) resource.PropertyValue {
		v, _ := resource.PropertyPath(path).Get(resource.NewProperty(resource.ToResourcePropertyMap(values)))
		return v
	}
	return ptr.Map(secret, func(path plan.Path) plan.Path {
		widened := slices.Clone(path)
		for i, element := range path {
			if isIndex(element) && !at(before, path[:i]).DeepEquals(at(after, path[:i])) {
				widened[i] = plan.Wildcard{}
			}
		}
		return widened
	})
}

func isIndex(element any) bool { _, ok := element.(int); return ok }
