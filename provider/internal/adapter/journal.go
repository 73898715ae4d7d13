package adapter

import (
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// journal is the output that holds the reconciler's journal.
const journal = "bookkeeping"

func isJournal(path plan.Path) bool { return len(path) > 0 && path[0] == journal }

// The engine keeps the old inputs after a failed update, and with them the old secret marks. The journal keeps the new.

func journaledSecrets(state property.Map) (paths plan.Paths) {
	written, _ := resource.ToResourcePropertyValue(state.Get(journal)).Mappable().(map[string]any)
	texts, _ := written["secretPaths"].([]any)
	for _, text := range texts {
		var path plan.Path
		if json.Unmarshal([]byte(text.(string)), &path) == nil {
			paths = append(paths, ptr.Map(path, func(element any) any {
				if index, ok := element.(float64); ok {
					return int(index)
				}
				return element
			}))
		}
	}
	return paths
}
