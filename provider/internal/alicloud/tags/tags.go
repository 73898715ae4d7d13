// Package tags holds the tag rules that Alibaba's products share.
package tags

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// Limit is the most tags that a resource can have, the creation tag included.
const Limit = 20

// Tag is a tag as requests carry it.
type Tag struct{ Key, Value string }

// Validate checks the input named tags.
func Validate(tags map[string]string, r *plan.Review) {
	const longest = 128
	for _, key := range plan.Keys(tags) {
		switch path := plan.At("tags", key); {
		case isSystem(key) || reconcile.IsCreationTag(key):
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

// AtLaunch returns as many tags as fit beside the creation tag. A step after the launch adds the last one.
func AtLaunch(tags map[string]string) map[string]string {
	if len(tags) < Limit {
		return tags
	}
	return plan.WithoutKey(tags, plan.Keys(tags)[Limit-1])
}

// WithCreationTag returns the tags of a launch request.
func WithCreationTag(tags map[string]string, tag reconcile.CreationTag) []Tag {
	return append(List(tags), Tag{tag.Key, tag.Token})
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

// Writes makes the edit through set. Each product has its own names for the list of keys and the list of tags.
// Removals go first, and include the creation tag if that is in the way of the last tag.
func (e Edit) Writes(journal *reconcile.Journal, keysName, tagsName string, set func(action, name string, value any) reconcile.Write) (writes []reconcile.Write) {
	remove := e.Remove
	if e.Total >= Limit && journal.CreationTag != nil {
		remove = append(slices.Clone(remove), *journal.CreationTag)
	}
	for keys := range slices.Chunk(remove, Limit) {
		writes = append(writes, set("UntagResources", keysName, keys))
	}
	if len(e.Set) > 0 {
		writes = append(writes, set("TagResources", tagsName, List(e.Set)))
	}
	return writes
}

// Split separates the user's tags from the creation tag, and drops the cloud's own.
func Split(all []Tag) (user map[string]string, creation Tag) {
	user = map[string]string{}
	for _, tag := range all {
		if reconcile.IsCreationTag(tag.Key) {
			creation = tag
		} else if !isSystem(tag.Key) {
			user[tag.Key] = tag.Value
		}
	}
	return user, creation
}

func isSystem(key string) bool {
	return strings.HasPrefix(key, "aliyun") || strings.HasPrefix(key, "acs:")
}
