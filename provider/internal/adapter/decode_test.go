package adapter

import (
	"testing"

	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi-go-provider/infer/types"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
)

type everyKind struct {
	Text     string                `pulumi:"text"`
	Flag     *bool                 `pulumi:"flag,optional"`
	Count    *int                  `pulumi:"count,optional"`
	Share    float64               `pulumi:"share,optional"`
	Words    []string              `pulumi:"words"`
	Tags     map[string]string     `pulumi:"tags"`
	Document *types.AssetOrArchive `pulumi:"document,optional"`
	Block    *everyKind            `pulumi:"block,optional" field:"blank"`
	Named    map[string]everyKind  `pulumi:"named,optional"`
}

func TestDecodeAgreesWithInfer(t *testing.T) {
	document, err := asset.FromText("{}")
	require.NoError(t, err)
	full := map[string]any{
		"text": "a", "flag": false, "count": 0, "share": 0.5, "words": []any{"b", ""}, "tags": map[string]any{"c": ""}, "document": document,
	}
	for _, raw := range []map[string]any{
		{}, full, {"block": map[string]any{}}, {"block": full, "named": map[string]any{"d": full, "e": map[string]any{}}}, {"text": 1, "count": "f"},
	} {
		values := conform(fields.Of[everyKind](), resource.FromResourcePropertyMap(resource.NewPropertyMapFromMap(raw))).Values
		want, failures, err := infer.DefaultCheck[everyKind](t.Context(), values)
		require.NoError(t, err)
		require.Empty(t, failures)
		assert.Equal(t, want, decode[everyKind](values), "%v", raw)
	}
}
