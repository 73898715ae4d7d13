package provider

import (
	"testing"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"
)

func TestAConfigChangeReplacesNothing(t *testing.T) {
	config := func(values map[string]any) *structpb.Struct {
		message, err := plugin.MarshalProperties(resource.NewPropertyMapFromMap(values), plugin.MarshalOptions{})
		require.NoError(t, err)
		return message
	}
	diff := func(provider p.Provider) *rpc.DiffResponse {
		server, err := p.RawServer(Name, "1.0.0", provider)(nil)
		require.NoError(t, err)
		old := config(map[string]any{"awsSecretKey": "old", "version": "1.0.0", "__pulumi-go-provider-infer": true})
		resp, err := server.DiffConfig(t.Context(), &rpc.DiffRequest{
			Olds: old, OldInputs: old, News: config(map[string]any{"awsSecretKey": "new", "version": "1.1.0"}),
		})
		require.NoError(t, err)
		return resp
	}

	assert.NotEmpty(t, diff(infer.Provider(infer.Options{Config: infer.Config(&Config{})})).Replaces, "infer no longer needs diffConfig")
	mended := diff(New(nil))
	assert.Empty(t, mended.Replaces)
	assert.ElementsMatch(t, []string{"awsSecretKey", "version"}, mended.Diffs)
}
