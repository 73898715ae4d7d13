package alicloud

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
)

// Params are a call's parameters. A value may be a scalar, a slice, a map, a struct or a pointer to one of those.
//
// Nil is left out, whereas an empty string is sent, which is how a field is cleared. A struct's fields go by their tag
// `wire:"Name"`, which each must have; `wire:"-"` keeps one back.
type Params map[string]any

// JSON encodes a value for the few parameters that hold JSON text. It returns nil for nothing.
func JSON(value any) *string {
	tree := plain(reflect.ValueOf(value))
	if tree == nil {
		return nil
	}
	text, _ := json.Marshal(tree) // Maps, slices and scalars cannot fail.
	return new(string(text))
}

// Fields spreads a struct into parameters.
func Fields(value any) Params { return plain(reflect.ValueOf(value)).(map[string]any) }

// flatten writes lists as Name.1 and objects as Name.Member.
func (p Params) flatten() map[string]string {
	flat := map[string]string{}
	var add func(key string, tree any)
	add = func(key string, tree any) {
		switch tree := tree.(type) {
		case nil:
		case map[string]any:
			for name, member := range tree {
				add(key+"."+name, member)
			}
		case []any:
			for i, element := range tree {
				add(key+"."+strconv.Itoa(i+1), element)
			}
		case float64:
			flat[key] = strconv.FormatFloat(tree, 'f', -1, 64)
		default:
			flat[key] = fmt.Sprint(tree)
		}
	}
	for key, value := range p {
		add(key, plain(reflect.ValueOf(value)))
	}
	return flat
}

func plain(v reflect.Value) any {
	members := map[string]any{}
	put := func(name string, member reflect.Value) {
		if tree := plain(member); tree != nil {
			members[name] = tree
		}
	}
	switch v.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Pointer, reflect.Interface:
		return plain(v.Elem())
	case reflect.Slice:
		if v.IsNil() {
			return nil
		}
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = plain(v.Index(i))
		}
		return elements
	case reflect.Map:
		for key, member := range v.Seq2() {
			put(key.String(), member)
		}
		return members
	case reflect.Struct:
		for _, field := range fieldsOf(v.Type()) {
			if field.Tag.Get("wire") != "-" {
				put(wireName(field), v.FieldByIndex(field.Index))
			}
		}
		return members
	}
	return v.Interface()
}

// structFields maps a type to the result of fieldsOf, which every row of every reply needs.
var structFields sync.Map

// fieldsOf lists a struct's exported fields, with those of the structs that it embeds.
func fieldsOf(t reflect.Type) []reflect.StructField {
	if known, ok := structFields.Load(t); ok {
		return known.([]reflect.StructField)
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() || f.Anonymous })
	structFields.Store(t, fields)
	return fields
}

// wireName panics rather than guess a name, since the cloud ignores a parameter that it does not know.
func wireName(field reflect.StructField) string {
	name := field.Tag.Get("wire")
	if name == "" {
		panic("alicloud: the field " + field.Name + " has no wire tag")
	}
	return name
}
