//go:build cli

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

var exampleLanguages = []string{"go", "typescript", "python", "yaml"}

// Every example takes the setting size, which defaults to 2, and exports the size that the cloud reports.
func TestExamples(t *testing.T) {
	t.Parallel()
	projects, err := filepath.Glob(Root("examples", "*", "yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, projects)
	for _, project := range projects {
		name := filepath.Base(filepath.Dir(project))
		for _, language := range exampleLanguages {
			t.Run(name+"/"+language, func(t *testing.T) {
				t.Parallel()
				p := openExample(t, Root("examples", name, language), Root())
				p.Run("up", "--yes")
				if needsNetwork(name) {
					assert.Equal(t, "data", p.State("").Text("outputs.tags.team"), "a default tag")
					assert.Regexp(t, "KMSKeyId.{1,3}key-1|AwsKmsKey.{1,4}arn:aws:kms", fmt.Sprint(p.World.Calls()))
				}
				assert.Equal(t, "2", p.State("").Text("outputs.size"))
				created := p.World.Inventory()

				p.Configure(et.Inputs{name + ":size": 3})
				p.Up()
				assert.Equal(t, "3", p.State("").Text("outputs.size"))
				assert.Subset(t, p.World.Inventory(), created, "the update replaced something")
				p.Unchanged()
				p.Destroy()
			})
		}
	}
}

func needsNetwork(example string) bool { return strings.HasSuffix(example, "-production") }

// openExample makes a project of a copy of source, which is <examples>/<name>/<language>. It uses the SDKs of a checkout.
func openExample(t *testing.T, source, checkout string) *Project {
	copyOf := func(source string) string {
		dir := scratchDir(t, checkout)
		require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
		return dir
	}
	p := NewProject(t, copyOf(source))
	if needsNetwork(filepath.Dir(source)) {
		network := *p
		network.Dir = copyOf(filepath.Join(source, "..", "..", "network"))
		network.Run("stack", "init", "test")
		network.Up()
	}
	return p
}
