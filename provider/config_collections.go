package provider

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// decodingCollections reads the settings that are maps or lists, which arrive as such or as JSON text. The framework
// decodes the text in CheckConfig only, and rejects the numbers and flags that `pulumi config set --path` makes of text.
func decodingCollections(provider p.Provider) p.Provider {
	check, configure := provider.CheckConfig, provider.Configure
	provider.CheckConfig = func(ctx context.Context, req p.CheckRequest) (_ p.CheckResponse, err error) {
		if req.Inputs, err = decodeCollections(req.Inputs); err != nil {
			return p.CheckResponse{}, err
		}
		return check(ctx, req)
	}
	provider.Configure = func(ctx context.Context, req p.ConfigureRequest) (err error) {
		if req.Args, err = decodeCollections(req.Args); err != nil {
			return err
		}
		return configure(ctx, req)
	}
	return provider
}

func decodeCollections(config property.Map) (_ property.Map, err error) {
	for _, setting := range fields.Of[Config]().Fields {
		value, ok := config.GetOk(setting.Name)
		if !ok || setting.Elem == nil {
			continue
		}
		if value.IsString() {
			value = fromJSON(value)
		}
		switch {
		case value.IsNull() || value.IsComputed():
		case setting.Kind == fields.Map && value.IsMap():
			for key, entry := range value.AsMap().All {
				value = property.WithGoValue(value, value.AsMap().Set(key, asText(entry)))
			}
		case setting.Kind == fields.List && value.IsArray():
			value = property.WithGoValue(value, ptr.Map(value.AsArray().AsSlice(), asText))
		default: // The value is not quoted, since it may be secret.
			shape := map[fields.Kind]string{fields.Map: "a map", fields.List: "a list"}[setting.Kind]
			err = errors.Join(err, fmt.Errorf("clusters:%s must be %s of strings", setting.Name, shape))
		}
		config = config.Set(setting.Name, value)
	}
	return config, err
}

// fromJSON keeps the marks of secrets and unknowns, on the text and inside it. Other text is returned as it is.
func fromJSON(text property.Value) property.Value {
	var message structpb.Value
	if message.UnmarshalJSON([]byte(text.AsString())) != nil {
		return text
	}
	decoded, err := plugin.UnmarshalPropertyValue("", &message, plugin.MarshalOptions{KeepSecrets: true, KeepUnknowns: true})
	if err != nil || decoded == nil {
		return text
	}
	value := resource.FromResourcePropertyValue(*decoded)
	return value.WithSecret(value.Secret() || text.Secret())
}

func asText(value property.Value) property.Value {
	switch {
	case value.IsNumber():
		return property.WithGoValue(value, strconv.FormatFloat(value.AsNumber(), 'f', -1, 64))
	case value.IsBool():
		return property.WithGoValue(value, strconv.FormatBool(value.AsBool()))
	}
	return value
}
