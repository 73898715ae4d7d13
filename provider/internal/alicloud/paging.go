package alicloud

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// List follows NextToken to the end. path names the list in the reply, as "NodeGroups" or "Instances.Instance".
// A reply without that list is an error, since an empty one can mean that something is gone or has to be bought.
func List[T any](ctx context.Context, api API, action string, params Params, path string) ([]T, error) {
	var all []T
	var pages transport.Pages
	params = maps.Clone(params)
	params["MaxResults"] = 100
	for {
		var body json.RawMessage
		if err := api.Call(ctx, action, params, &body); err != nil {
			return nil, err
		}
		page, next, err := readPage[T](api.product, body, path)
		if err == nil && next != "" {
			err = pages.Follow(next)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", action, err)
		}
		if all = append(all, page...); next == "" {
			return all, nil
		}
		params["NextToken"] = next
	}
}

func readPage[T any](product *Product, body json.RawMessage, path string) (page []T, next string, _ error) {
	var paging struct {
		NextToken  string `json:"NextToken"`
		TotalCount *int   `json:"TotalCount"`
	}
	if err := json.Unmarshal(body, &paging); err != nil {
		return nil, "", err
	}
	if body = member(body, path); body == nil {
		// EMR may leave an empty list out, and its count then says so. ECS's count means nothing beside a token.
		if product == EMR && paging.TotalCount != nil && *paging.TotalCount == 0 {
			return nil, "", nil
		}
		return nil, "", transport.Lacks(path)
	}
	err := json.Unmarshal(body, &page)
	return page, paging.NextToken, err
}
