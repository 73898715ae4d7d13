package converter

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func flatten(flat map[string]string, path string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range value {
			flatten(flat, path+"."+name, member)
		}
	case []any:
		flat[path[1:]+".#"] = fmt.Sprint(len(value))
		for i, element := range value {
			flatten(flat, fmt.Sprint(path, ".", i), element)
		}
	default:
		flat[path[1:]] = fmt.Sprint(value)
	}
}

func TestFlatAttributesGiveTheSameReport(t *testing.T) {
	var state map[string]any
	require.NoError(t, json.Unmarshal([]byte(testdata(t, "terraform.json")), &state))
	for _, resource := range state["resources"].([]any) {
		for _, instance := range resource.(map[string]any)["instances"].([]any) {
			instance, flat := instance.(map[string]any), map[string]string{}
			flatten(flat, "", instance["attributes"])
			delete(instance, "attributes")
			instance["attributes_flat"] = flat
		}
	}
	content, err := json.Marshal(state)
	require.NoError(t, err)
	_, report, err := convert(t, string(content))
	require.NoError(t, err)
	assert.Equal(t, testdata(t, "terraform.txt"), report)
}

func TestUnflattenReadsSetsAndMaps(t *testing.T) {
	assert.Equal(t,
		attributes{"id": "lb-1", "instance_ids": []any{"i-1", "i-2"}, "tags": map[string]any{"team": "web"}},
		unflatten(map[string]string{
			"id": "lb-1", "instance_ids.#": "2", "instance_ids.987": "i-1", "instance_ids.2053761": "i-2", "tags.%": "1", "tags.team": "web",
		}))
}
