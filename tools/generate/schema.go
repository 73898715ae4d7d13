package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/pulumi-clusters/pulumi-clusters/provider"
)

// buildSchema leaves the version out, so that a release does not change schema.json.
func buildSchema(ctx context.Context) (schema.PackageSpec, error) {
	return p.GetSchema(ctx, provider.Name, "", provider.New(nil))
}

// addExamples appends to each resource's description the programs under examples/ that use it, which the tests run.
func addExamples(spec schema.PackageSpec) error {
	projects, err := filepath.Glob("examples/*/yaml/Pulumi.yaml")
	if err != nil {
		return err
	}
	for _, project := range projects {
		dir := filepath.Dir(filepath.Dir(project))
		var text strings.Builder
		for _, file := range []string{"typescript/index.ts", "python/__main__.py", "go/main.go", "yaml/Pulumi.yaml"} {
			source, err := os.ReadFile(filepath.Join(dir, file))
			if err != nil {
				return err
			}
			fmt.Fprintf(&text, "```%s\n%s```\n", filepath.Dir(file), source)
		}
		for token, resource := range spec.Resources {
			if strings.Contains(text.String(), "type: "+token+"\n") {
				example := "{{% examples %}}\n## Example Usage\n{{% example %}}\n\n" + text.String() + "{{% /example %}}\n{{% /examples %}}\n\n"
				resource.Description = strings.Replace(resource.Description, "## Rules", example+"## Rules", 1)
				spec.Resources[token] = resource
			}
		}
	}
	return nil
}

func indented(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}
