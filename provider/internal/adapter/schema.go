package adapter

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	mschema "github.com/pulumi/pulumi-go-provider/middleware/schema"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// described is a resource's part of the schema.
type described struct {
	resource schema.ResourceSpec
	types    map[tokens.Type]schema.ComplexTypeSpec
}

// GetToken implements infer's resource. infer replaces "pkg" by the package's name.
func (r *Resource) GetToken() (tokens.Type, error) {
	return tokens.Type("pkg:" + r.Module + ":" + r.Name), nil
}

// GetSchema implements infer's resource.
func (r *Resource) GetSchema(register mschema.RegisterDerivativeType) (schema.ResourceSpec, error) {
	d, err := r.schema()
	for token, spec := range d.types {
		register(token, spec)
	}
	return d.resource, err
}

// describe takes the shapes from infer, and adds tokens and descriptions. infer names a type after its Go package,
// so the two EMR clusters' types would silently collide.
func (r *Resource) describe() (described, error) {
	inferred := map[string]schema.ComplexTypeSpec{}
	spec, err := r.InferredResource.GetSchema(func(token tokens.Type, spec schema.ComplexTypeSpec) bool {
		_, known := inferred[token.Name().String()]
		inferred[token.Name().String()] = spec
		return !known
	})
	if err != nil {
		return described{}, err
	}
	comments, err := readComments(r.Source, reconcile.JournalSource)
	if err != nil {
		return described{}, err
	}
	w := schemaWriter{r, comments, map[member][]use{}}
	w.noteUses(r.Inputs, "", nil)

	spec.Description = strings.TrimSpace(r.Description)
	w.finish(spec.InputProperties, r.Inputs.Type, true)
	w.finish(spec.Properties, r.Outputs.Type, false)
	d := described{spec, map[tokens.Type]schema.ComplexTypeSpec{}}
	for name, t := range namedTypes(r.Outputs, map[string]reflect.Type{}) {
		if typeSpec, ok := inferred[name]; ok {
			typeSpec.Description = comments.ofType(name)
			w.finish(typeSpec.Properties, t, true)
			d.types[tokens.Type(r.typeToken(name))] = typeSpec
		}
	}
	return d, nil
}

func (r *Resource) typeToken(name string) string {
	if name == "Journal" {
		return "pkg:index:Bookkeeping" // The SDKs were released with this name.
	}
	if _, shared := namedTypes(fields.Of[reconcile.Journaled](), map[string]reflect.Type{})[name]; shared {
		return "pkg:index:" + name
	}
	return "pkg:" + r.Module + ":" + r.Name + name
}

func namedTypes(f *fields.Field, found map[string]reflect.Type) map[string]reflect.Type {
	if f.Elem != nil {
		return namedTypes(f.Elem, found)
	}
	if name := f.Type.Name(); found[name] == nil {
		found[name] = f.Type
		for _, m := range f.Fields {
			namedTypes(m, found)
		}
	}
	return found
}

// member is a property of a type, and use is one place where inputs reach it.
type (
	member struct {
		owner reflect.Type
		name  string
	}
	use struct {
		parent string
		*fields.Field
	}
)

type schemaWriter struct {
	*Resource
	comments comments
	uses     map[member][]use
}

func (w schemaWriter) noteUses(f *fields.Field, path string, above []reflect.Type) {
	if f.Elem != nil {
		w.noteUses(f.Elem, path, above)
		return
	}
	if slices.Contains(above, f.Type) {
		return
	}
	for _, m := range f.Fields {
		key := member{f.Type, m.Name}
		w.uses[key] = append(w.uses[key], use{path, m})
		w.noteUses(m, strings.TrimPrefix(path+"."+m.Name, "."), append(above, f.Type))
	}
}

func (w schemaWriter) finish(properties map[string]schema.PropertySpec, owner reflect.Type, asInput bool) {
	for name, property := range properties {
		for t := &property.TypeSpec; t != nil; t = elementType(t) {
			if strings.HasPrefix(t.Ref, "#/types/") {
				t.Ref = "#/types/" + w.typeToken(t.Ref[strings.LastIndex(t.Ref, ":")+1:])
			}
		}
		property.Description = w.comments.ofProperty(owner, name)
		if reason, deprecated := strings.CutPrefix(property.Description, "Deprecated: "); deprecated {
			property.Description, property.DeprecationMessage = reason, reason
		}
		if uses := w.uses[member{owner, name}]; asInput && len(uses) > 0 {
			property.Description = strings.Join(strings.Fields(property.Description+" "+uses[0].Traits()+" "+w.consequences(uses)), " ")
		}
		properties[name] = property
	}
}

// consequences says what a change does: once if that is the same everywhere, or else place by place.
func (w schemaWriter) consequences(uses []use) string {
	places := map[string][]string{}
	for _, u := range uses {
		sentence := u.Consequence(w.noun)
		places[sentence] = append(places[sentence], "`"+u.parent+"`")
	}
	sentences := slices.Sorted(maps.Keys(places))
	if len(sentences) > 1 {
		for i, s := range sentences {
			sentences[i] = fmt.Sprintf("In %s: %s", strings.Join(places[s], ", "), strings.ToLower(s[:1])+s[1:])
		}
	}
	return strings.Join(sentences, " ")
}

func elementType(t *schema.TypeSpec) *schema.TypeSpec {
	if t.Items != nil {
		return t.Items
	}
	return t.AdditionalProperties
}
