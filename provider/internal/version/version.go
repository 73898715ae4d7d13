// Package version orders release labels and Kubernetes versions.
package version

import (
	"cmp"
	"strings"
	"unicode"

	goversion "github.com/hashicorp/go-version"
)

// Compare orders by number, whatever name stands in front: emr-7.9.0, emr-7.10.0-beta, emr-7.10.0.
// A text that is no version comes before all that are.
func Compare(a, b string) int {
	switch x, y := parse(a), parse(b); {
	case x != nil && y != nil:
		return cmp.Or(x.Compare(y), strings.Compare(a, b))
	case x != nil:
		return 1
	case y != nil:
		return -1
	}
	return strings.Compare(a, b)
}

func parse(label string) *goversion.Version {
	parsed, _ := goversion.NewVersion(strings.TrimLeftFunc(label, func(r rune) bool { return !unicode.IsDigit(r) }))
	return parsed
}
