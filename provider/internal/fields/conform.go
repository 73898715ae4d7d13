package fields

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Conformed is a raw property map taken apart into plain values and what was said about them.
type Conformed struct {
	// Values always decodes: it has no marks and no strangers, and zeros for what is unknown, missing or mistyped.
	Values  property.Map
	Unknown plan.Paths
	Secret  plan.Paths
	// SecretTexts are the strings, numbers and map keys inside the secrets.
	SecretTexts []string
	// Problems says where the map breaks the table's rules.
	Problems []plan.Refusal
}

// Conform checks a raw property map against the table, and takes its marks off.
func (f *Field) Conform(raw property.Map) Conformed {
	var c Conformed
	c.Values = c.walk(f, nil, property.New(raw), false).AsMap()
	return c
}

func (c *Conformed) problem(path plan.Path, format string, args ...any) {
	c.Problems = append(c.Problems, plan.Refusal{Path: path, Reason: fmt.Sprintf(format, args...)})
}

func (c *Conformed) walk(f *Field, path plan.Path, v property.Value, secret bool) property.Value {
	if !secret && !v.IsNull() && (v.Secret() || f.Secret) {
		secret = true
		c.Secret = append(c.Secret, path)
	}
	switch {
	case v.IsComputed():
		c.Unknown = append(c.Unknown, path)
		return f.zero()
	case v.IsNull() || v.IsString() && v.AsString() == "" && !f.Blank || f.Kind != Object && isEmptyCollection(v) && !f.Blank:
		if f.Required {
			c.problem(path, "is required, and must not be empty")
			return f.zero()
		}
		return property.Value{}
	case !f.accepts(v):
		c.problem(path, "must be %s", [...]string{
			"a string", "true or false", "a whole number", "a number", "an asset", "a list", "a map", "an object",
		}[f.Kind])
		return f.zero()
	}
	switch f.Kind {
	case Object:
		return c.walkObject(f, path, v.AsMap(), secret)
	case Map:
		c.checkRange(f, path, float64(v.AsMap().Len()), "have", " entries")
		entries := map[string]property.Value{}
		for key, entry := range v.AsMap().AllStable {
			c.noteSecret(secret, key)
			entries[key] = c.walk(f.Elem, path.At(key), entry, secret)
		}
		return property.New(entries)
	case List:
		c.checkRange(f, path, float64(v.AsArray().Len()), "have", " entries")
		elements := make([]property.Value, v.AsArray().Len())
		for i, element := range v.AsArray().All {
			elements[i] = c.walk(f.Elem, path.At(i), element, secret)
		}
		return property.New(elements)
	}
	return c.walkScalar(f, path, v, secret)
}

func (c *Conformed) walkObject(f *Field, path plan.Path, raw property.Map, secret bool) property.Value {
	if raw.Len() == 0 && !f.Required && !f.Blank {
		return property.Value{}
	}
	for name := range raw.AllStable {
		if f.Member(name) == nil && !strings.HasPrefix(name, "__") {
			c.problem(path.At(name), "is not a property of this resource")
		}
	}
	members := map[string]property.Value{}
	for _, m := range f.Fields {
		if member := c.walk(m, path.At(m.Name), raw.Get(m.Name), secret); !member.IsNull() {
			members[m.Name] = member
		}
		for _, marked := range []*plan.Paths{&c.Unknown, &c.Secret} {
			if m.Into != "" && marked.Covers(path.At(m.Name)) && !marked.Covers(path.At(m.Into)) {
				*marked = append(*marked, path.At(m.Into))
			}
		}
	}
	return property.New(members)
}

func (c *Conformed) walkScalar(f *Field, path plan.Path, v property.Value, secret bool) property.Value {
	switch f.Kind {
	case String:
		text := f.spell(v.AsString())
		c.noteSecret(secret, text)
		c.checkRange(f, path, float64(utf8.RuneCountInString(text)), "have", " characters")
		if f.Enum != nil && !slices.Contains(f.Enum, text) {
			c.problem(path, "must be one of %s, not %q", strings.Join(f.Enum, ", "), text)
		}
		return property.New(text)
	case Int, Number:
		number := v.AsNumber()
		c.noteSecret(secret, formatNumber(number))
		if f.Kind == Int && number != math.Trunc(number) {
			c.problem(path, "must be a whole number, not %s", formatNumber(number))
		} else if math.IsNaN(number) || f.Kind == Int && f.Max == nil && math.Abs(number) > math.MaxInt32 {
			c.problem(path, "is out of range: %s", formatNumber(number))
		} else {
			c.checkRange(f, path, number, "be", "")
		}
	case Asset:
		if secret {
			c.noteSecretDocument(v.AsAsset().Text)
		}
	}
	return v.WithSecret(false).WithDependencies(nil)
}

func (c *Conformed) checkRange(f *Field, path plan.Path, n float64, verb, unit string) {
	if f.Min != nil && n < *f.Min || f.Max != nil && n > *f.Max {
		c.problem(path, "must %s %s%s, not %s", verb, f.Range(), unit, formatNumber(n))
	}
}

func (c *Conformed) noteSecret(secret bool, text string) {
	if secret {
		c.SecretTexts = append(c.SecretTexts, text)
	}
}

// noteSecretDocument notes each string of a JSON document as well, since they travel on separately.
func (c *Conformed) noteSecretDocument(text string) {
	c.noteSecret(true, text)
	decoder := json.NewDecoder(strings.NewReader(text))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		word, isString := token.(string)
		c.noteSecret(isString, word)
	}
}

// Range puts Min and Max into words, or returns "".
func (f *Field) Range() string {
	switch {
	case f.Min != nil && f.Max != nil:
		return formatNumber(*f.Min) + " to " + formatNumber(*f.Max)
	case f.Min != nil:
		return "at least " + formatNumber(*f.Min)
	case f.Max != nil:
		return "at most " + formatNumber(*f.Max)
	}
	return ""
}

func (f *Field) accepts(v property.Value) bool {
	return [...]bool{v.IsString(), v.IsBool(), v.IsNumber(), v.IsNumber(), v.IsAsset(), v.IsArray(), v.IsMap(), v.IsMap()}[f.Kind]
}

func (f *Field) zero() property.Value {
	switch f.Kind {
	case String:
		return property.New("")
	case Bool:
		return property.New(false)
	case Int, Number:
		return property.New(0.0)
	case List:
		return property.New([]property.Value{})
	case Asset:
		return property.Value{}
	}
	members := map[string]property.Value{}
	for _, member := range f.Fields {
		if member.Required {
			members[member.Name] = member.zero()
		}
	}
	return property.New(members)
}

func isEmptyCollection(v property.Value) bool {
	return v.IsArray() && v.AsArray().Len() == 0 || v.IsMap() && v.AsMap().Len() == 0
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
