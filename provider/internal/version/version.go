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

// HasPrefix reports whether a label starts with prefix, without cutting a number in two: EMR-5.1 is no prefix of
// EMR-5.16.0. The prefix may leave out the name in front, and letter case does not matter.
func HasPrefix(label, prefix string) bool {
	if startsWithDigit(prefix) {
		label = numbers(label)
	}
	rest, found := strings.CutPrefix(strings.ToLower(label), strings.ToLower(prefix))
	cutsNumber := prefix != "" && startsWithDigit(prefix[len(prefix)-1:]) && startsWithDigit(rest)
	return found && !cutsNumber
}

func startsWithDigit(text string) bool { return strings.IndexFunc(text, unicode.IsDigit) == 0 }

// numbers drops the name in front.
func numbers(label string) string {
	return strings.TrimLeftFunc(label, func(r rune) bool { return !unicode.IsDigit(r) })
}

func parse(label string) *goversion.Version {
	parsed, _ := goversion.NewVersion(numbers(label))
	return parsed
}
