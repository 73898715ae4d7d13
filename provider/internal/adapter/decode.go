package adapter

import (
	"github.com/pulumi/pulumi-go-provider/infer/types"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// decode reads conformed values by the field table. infer gives the same result, but parses each struct's tags again
// for each value, and describes the whole resource before each Diff.
func decode[T any](values property.Map) T { return fields.From[T](plainTree(property.New(values))) }

func plainTree(v property.Value) any {
	switch {
	case v.IsString():
		return v.AsString()
	case v.IsBool():
		return v.AsBool()
	case v.IsNumber():
		return v.AsNumber()
	case v.IsAsset():
		return types.AssetOrArchive{Asset: v.AsAsset()}
	case v.IsArray() && v.AsArray().Len() > 0:
		return ptr.Map(v.AsArray().AsSlice(), plainTree)
	case v.IsMap():
		members := make(map[string]any, v.AsMap().Len())
		for key, member := range v.AsMap().All {
			members[key] = plainTree(member)
		}
		return members
	}
	return nil
}
