// Package tags holds the tag rules that Alibaba's products share.
package tags

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

// Limit is the most tags that a resource can have, the mark of an unfinished create included.
const Limit = 20

// Tag is a tag as requests carry it.
type Tag struct{ Key, Value string }

// Validate checks the input named tags.
func Validate(tags map[string]string, r *plan.Review) {
	const longest = 128
	for _, key := range plan.Keys(tags) {
		switch path := plan.At("tags", key); {
		case isSystem(key) || lifecycle.IsMark(key):
			r.Refuse(path, "a key may not start with aliyun, acs: or pulumi-creating-")
		case key == "" || utf8.RuneCountInString(key) > longest || utf8.RuneCountInString(tags[key]) > longest:
			r.Refuse(path, "a key has 1 to %d characters, and a value at most %[1]d", longest)
		}
	}
}

// List sorts tags by key.
func List(tags map[string]string) (list []Tag) {
	for _, key := range plan.Keys(tags) {
		list = append(list, Tag{key, tags[key]})
	}
	return list
}

// AtLaunch returns the mark and as many tags as fit beside it. One that does not fit is added when the create converges.
func AtLaunch(tags map[string]string, mark lifecycle.Mark) []Tag {
	list := List(tags)
	return append(list[:min(len(list), Limit-1)], Tag{mark.Key, mark.Token})
}

// Edit turns one set of tags into another.
type Edit struct {
	plan.MapEdit
	// Total is the number of tags afterwards.
	Total int
}

// Between returns the least edit from have to want.
func Between(have, want map[string]string) Edit { return Edit{plan.EditMap(have, want), len(want)} }

// Removal returns the edit that takes one tag off.
func Removal(key string) Edit { return Edit{MapEdit: plan.MapEdit{Remove: []string{key}}} }

// Send makes the edit through call. Each product has its own names for the list of keys and the list of tags.
// Removals go first, and take along the mark of an unfinished create if it is in the way of the last tag.
func (e Edit) Send(books lifecycle.Books, keysName, tagsName string, call func(action, name string, value any) error) error {
	remove := e.Remove
	if book := books.Bookkeeping; e.Total >= Limit && book != nil && book.Mark != nil {
		remove = append(slices.Clone(remove), *book.Mark)
	}
	for keys := range slices.Chunk(remove, Limit) {
		if err := call("UntagResources", keysName, keys); err != nil {
			return err
		}
	}
	if len(e.Set) == 0 {
		return nil
	}
	return call("TagResources", tagsName, List(e.Set))
}

// Split separates the user's tags from the mark, and drops the cloud's own.
func Split(all []Tag) (user map[string]string, mark Tag) {
	user = map[string]string{}
	for _, tag := range all {
		if lifecycle.IsMark(tag.Key) {
			mark = tag
		} else if !isSystem(tag.Key) {
			user[tag.Key] = tag.Value
		}
	}
	return user, mark
}

func isSystem(key string) bool {
	return strings.HasPrefix(key, "aliyun") || strings.HasPrefix(key, "acs:")
}
