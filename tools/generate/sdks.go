package main

import (
	"encoding/json"
	"fmt"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tool = "tools/generate"

func addSDKs(all files, spec schema.PackageSpec) error {
	for dir, generate := range map[string]func(*schema.Package) (files, error){
		"sdk/go":     func(pkg *schema.Package) (files, error) { return gogen.GeneratePackage(tool, pkg, nil) },
		"sdk/python": func(pkg *schema.Package) (files, error) { return python.GeneratePackage(tool, pkg, nil, nil) },
		"sdk/nodejs": func(pkg *schema.Package) (files, error) {
			sdk, err := nodejs.GeneratePackage(tool, pkg, nil, nil, false, nil)
			if err == nil {
				sdk["package.json"], err = installable(sdk["package.json"])
			}
			return sdk, err
		},
	} {
		// Each generator gets a package of its own, since they write to it.
		pkg, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
		if err != nil {
			return err
		}
		if diagnostics.HasErrors() {
			return fmt.Errorf("the schema is invalid: %v", diagnostics.Errs())
		}
		sdk, err := generate(pkg)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		all.add(dir, sdk)
	}
	readme := fmt.Appendf(nil, "# %s\n\n%s\n\nThis SDK needs the plugin of the same version: see %s.\n", spec.Name, spec.Description, spec.Repository)
	all["sdk/nodejs/README.md"], all["sdk/python/README.md"] = readme, readme
	return nil
}

// installable lets npm install the SDK from its folder. As generated, it can only be published from its build output.
func installable(manifest []byte) ([]byte, error) {
	var fields map[string]any
	if err := json.Unmarshal(manifest, &fields); err != nil {
		return nil, err
	}
	fields["main"], fields["types"], fields["files"] = "bin/index.js", "bin/index.d.ts", []string{"bin/**/*.js", "bin/**/*.d.ts", "bin/package.json"}
	fields["scripts"] = map[string]string{"prepare": `tsc && node -e "require('fs').copyFileSync('package.json', 'bin/package.json')"`}
	return indented(fields)
}
