package fields

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// byteOrderMark is what some editors put at the start of a file. It is no part of the JSON, and clouds reject it.
const byteOrderMark = "\ufeff"

// CheckJSON says where a text stops being JSON. It quotes nothing, since the text may be secret.
func CheckJSON(text string) error {
	syntax, malformed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !malformed {
		return nil
	}
	lines := strings.Split(text[:syntax.Offset], "\n")
	return fmt.Errorf("must be JSON, and is malformed at line %d, column %d", len(lines), len([]rune(lines[len(lines)-1])))
}

// SameJSON reports whether two texts differ at most in formatting and in the order of their keys.
func SameJSON(a, b string) bool { return a == b || canonicalJSON(a) == canonicalJSON(b) }

// canonicalJSON leaves a text that is no JSON as it is.
func canonicalJSON(text string) string {
	var tree any
	if json.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &tree) != nil {
		return text
	}
	return Show(tree)
}
