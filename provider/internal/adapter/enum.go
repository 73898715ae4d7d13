package adapter

import (
	"strings"

	"github.com/pulumi/pulumi-go-provider/infer"
)

// Enum lists the values of an enum type, for its Values method.
func Enum[T ~string](values ...T) []infer.EnumValue[T] {
	listed := make([]infer.EnumValue[T], len(values))
	for i, value := range values {
		listed[i].Value = value
		for word := range strings.FieldsFuncSeq(string(value), func(r rune) bool { return r == '_' || r == '-' }) {
			if word == strings.ToUpper(word) {
				word = strings.ToLower(word)
			}
			listed[i].Name += strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return listed
}
