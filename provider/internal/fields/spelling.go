package fields

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Fingerprint identifies a change by its path and both its values, without holding them.
func (f *Field) Fingerprint(change Change) string {
	at := f.At(change.Path)
	text, _ := json.Marshal([]any{change.Path, at.canonical(change.Old), at.canonical(change.New)}) // A tree cannot fail.
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:16])
}

// IsSpelling reports whether the old value has every flag and number of the new one. The two then differ only in text,
// or in members that the old one has besides.
func (f *Field) IsSpelling(change Change) bool {
	balance := map[string]int{}
	at := f.At(change.Path)
	at.countFigures(change.Old, balance, 1)
	at.countFigures(change.New, balance, -1)
	return !slices.ContainsFunc(slices.Collect(maps.Values(balance)), isNegative)
}

func (f *Field) countFigures(tree any, balance map[string]int, sign int) {
	switch tree := tree.(type) {
	case bool, float64:
		balance[fmt.Sprint(f.Name, "=", tree)] += sign
	case []any:
		for _, element := range tree {
			f.Elem.countFigures(element, balance, sign)
		}
	case map[string]any:
		for _, key := range plan.Keys(tree) {
			f.part(key).countFigures(tree[key], balance, sign)
		}
		if f.Kind == Object && sign > 0 {
			for _, m := range f.Fields {
				if tree[m.Name] == nil {
					m.countFigures(m.orUnset(nil), balance, sign) // An absent flag is off.
				}
			}
		}
	}
}

// IsGap reports whether the old value lacks a member that the new one has.
func (c Change) IsGap() bool {
	balance := map[string]int{}
	countMembers("", c.Old, balance, 1)
	countMembers("", c.New, balance, -1)
	return slices.ContainsFunc(slices.Collect(maps.Values(balance)), isNegative)
}

// countMembers counts a list of plain values once: one that is merely shorter lacks no member.
func countMembers(name string, tree any, balance map[string]int, sign int) {
	switch tree := tree.(type) {
	case map[string]any:
		for key, member := range tree {
			countMembers(name+"."+key, member, balance, sign)
		}
	case []any:
		for _, element := range tree {
			countMembers(name, element, balance, sign)
			if asMap(element) == nil && element != "" {
				break
			}
		}
	default:
		if tree != nil && tree != "" && tree != false && tree != 0.0 {
			balance[name] += sign
		}
	}
}

func isNegative(n int) bool { return n < 0 }

// At returns the field at a path of keys and indices, or nil.
func (f *Field) At(path plan.Path) *Field {
	for _, element := range path {
		if f = f.part(fmt.Sprint(element)); f == nil {
			break
		}
	}
	return f
}
