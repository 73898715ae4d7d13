package alicloud

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

// List follows NextToken to the end. path names the list in the reply, as "NodeGroups" or "Instances.Instance".
func List[T any](ctx context.Context, api API, action string, params Params, path string) ([]T, error) {
	var all []T
	params = maps.Clone(params)
	params["MaxResults"] = 100
	for {
		var body json.RawMessage
		if err := api.Call(ctx, action, params, &body); err != nil {
			return nil, err
		}
		var page []T
		var next string
		if err := extract(body, path, &page); err != nil {
			return nil, fmt.Errorf("%s: %w", action, err)
		}
		if err := extract(body, "NextToken", &next); err != nil {
			return nil, fmt.Errorf("%s: %w", action, err)
		}
		all = append(all, page...)
		if next == "" {
			return all, nil
		}
		if next == params["NextToken"] {
			return nil, fmt.Errorf("%s: the reply repeats its page token", action)
		}
		params["NextToken"] = next
	}
}

func extract(body json.RawMessage, path string, into any) error {
	for name := range strings.SplitSeq(path, ".") {
		var members map[string]json.RawMessage
		if err := json.Unmarshal(body, &members); err != nil {
			return err
		}
		if body = members[name]; body == nil {
			return nil
		}
	}
	return json.Unmarshal(body, into)
}
