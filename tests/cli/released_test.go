//go:build cli

package cli

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

var baseline = flag.String("baseline", "", "first record into this folder, which is a release's in tests/compat/testdata")

// nowhere stands for the simulator's address in recorded state.
const nowhere = "http://127.0.0.1:1"

func TestReleasedStatePreviewsNoChange(t *testing.T) {
	t.Parallel()
	if *baseline != "" {
		for _, f := range fixtures.All() {
			recordFixture(t, f, filepath.Join(*baseline, f.Name))
		}
	}
	for _, state := range released(t, "*", "state.json") {
		t.Run(inTestdata(filepath.Dir(state)), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Dir(state))))
			p := NewProject(t, dir)
			// A preview needs no cloud, so nothing listens there.
			p.Configure(et.Inputs{"clusters:alicloudEndpoint": nowhere, "clusters:awsEndpoint": nowhere, "clusters:gcpEndpoint": nowhere})
			p.Run("stack", "import", "--file", state)
			p.Unchanged()
		})
	}
}

// released returns what matches a pattern in the folder of every release.
func released(t *testing.T, pattern ...string) []string {
	paths, err := filepath.Glob(Root("tests", "compat", "testdata", "*", filepath.Join(pattern...)))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// inTestdata shortens a path from released, so that it starts with the release.
func inTestdata(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, Root("tests", "compat", "testdata")))[1:]
}

func recordFixture(t *testing.T, f fixtures.Fixture, dir string) {
	p := NewProject(t, "")
	p.Program(et.Inputs{"it": Resource(f.Type, f.After)})
	p.Up()
	program, err := os.ReadFile(filepath.Join(p.Dir, "Pulumi.yaml"))
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), program, 0o644))
	recordState(p, dir)
}

// recordState writes the stack's export into dir, without what belongs to the recording machine.
func recordState(p *Project, dir string) {
	var export et.Inputs
	require.NoError(p.T, json.Unmarshal([]byte(strings.ReplaceAll(p.Run("stack", "export", "--show-secrets"), p.Endpoint, nowhere)), &export))
	for _, resource := range et.List(export.Get("deployment.resources")) {
		delete(et.Map(resource), "sourcePosition")
		delete(et.Map(resource), "stackTrace")
	}
	state, err := json.MarshalIndent(export, "", "  ")
	require.NoError(p.T, err)
	require.NotContains(p.T, string(state), filepath.Dir(p.Dir))
	require.NoError(p.T, os.WriteFile(filepath.Join(dir, "state.json"), append(state, '\n'), 0o644))
}
