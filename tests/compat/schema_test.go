package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load[T any](t *testing.T, file string) (value T) {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &value))
	return value
}

func released(t *testing.T, pattern string) []string {
	files, err := filepath.Glob(filepath.Join("testdata", "*", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

// breaks lists what would stop a program written for old from working with current.
func breaks(old, current schema.PackageSpec) (found []string) {
	compare := func(owner string, was, is map[string]schema.PropertySpec, wasRequired, isRequired []string) {
		for name, property := range was {
			if now, ok := is[name]; !ok {
				found = append(found, fmt.Sprintf("%s.%s is dropped", owner, name))
			} else if !reflect.DeepEqual(property.TypeSpec, now.TypeSpec) {
				found = append(found, fmt.Sprintf("%s.%s is retyped", owner, name))
			}
		}
		for _, name := range isRequired {
			if !slices.Contains(wasRequired, name) {
				found = append(found, fmt.Sprintf("%s.%s is newly required", owner, name))
			}
		}
	}
	compare("config", old.Config.Variables, current.Config.Variables, old.Config.Required, current.Config.Required)
	for token, was := range old.Resources {
		is := current.Resources[token]
		compare(token, was.InputProperties, is.InputProperties, was.RequiredInputs, is.RequiredInputs)
		compare(token+" output", was.Properties, is.Properties, was.Required, is.Required)
	}
	for token, was := range old.Types {
		is := current.Types[token]
		compare(token, was.Properties, is.Properties, was.Required, is.Required)
		for _, choice := range was.Enum {
			if !slices.ContainsFunc(is.Enum, func(c schema.EnumValueSpec) bool { return c.Name == choice.Name && c.Value == choice.Value }) {
				found = append(found, fmt.Sprintf("%s.%v is dropped", token, choice.Value))
			}
		}
	}
	return found
}

func TestTheSchemaKeepsEveryRelease(t *testing.T) {
	for _, baseline := range released(t, "schema.json") {
		assert.Empty(t, breaks(load[schema.PackageSpec](t, baseline), load[schema.PackageSpec](t, "../../schema.json")), baseline)
	}
}

func TestBreaksAreFound(t *testing.T) {
	const cluster, group, payment = "clusters:alicloud:EmrCluster", "clusters:alicloud:EmrClusterNodeGroup", "clusters:alicloud:EmrClusterPaymentType"
	old, current := load[schema.PackageSpec](t, "../../schema.json"), load[schema.PackageSpec](t, "../../schema.json")
	delete(current.Config.Variables, "awsRegion")
	current.Types[group].Properties["nodeCount"] = schema.PropertySpec{TypeSpec: schema.TypeSpec{Type: "string"}}
	current.Types[payment].Enum[0].Value = "Free"
	resource := current.Resources[cluster]
	resource.RequiredInputs = append(resource.RequiredInputs, "tags")
	resource.InputProperties["harmless"] = schema.PropertySpec{}
	current.Resources[cluster] = resource

	assert.ElementsMatch(t, []string{
		"config.awsRegion is dropped", group + ".nodeCount is retyped", payment + ".PayAsYouGo is dropped", cluster + ".tags is newly required",
	}, breaks(old, current))
}
