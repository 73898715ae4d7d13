package converter

import "strings"

// attributes are a resource's recorded values. Only strings can be got out of them, and a secret is never a string:
// Pulumi wraps it in an object, and Terraform's are blanked on reading.
type attributes map[string]any

// at follows Terraform's names, in either tool's spelling. It steps into a block that is recorded as a list of one.
func (a attributes) at(path ...string) any {
	var value any = map[string]any(a)
	for _, name := range path {
		if list, ok := value.([]any); ok && len(list) == 1 {
			value = list[0]
		}
		object, _ := value.(map[string]any)
		if value = object[name]; value == nil {
			value = object[camelCase(name)]
		}
	}
	return value
}

// text is empty if the value is absent or secret.
func (a attributes) text(path ...string) string {
	text, _ := a.at(path...).(string)
	return text
}

// texts is empty if the list is absent or any of it is secret.
func (a attributes) texts(name string) (all []string) {
	list, _ := a.at(name).([]any)
	for _, item := range list {
		text, ok := item.(string)
		if !ok {
			return nil
		}
		all = append(all, text)
	}
	return all
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
