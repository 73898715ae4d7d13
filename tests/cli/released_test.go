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

var baseline = flag.String("baseline", "", "first record the state of each resource in this directory")

// nowhere is the endpoint in recorded state. A preview needs no cloud, so nothing listens there.
const nowhere = "http://127.0.0.1:1"

func TestReleasedStatePreviewsNoChange(t *testing.T) {
	t.Parallel()
	if *baseline != "" {
		for _, f := range fixtures.All() {
			record(t, f, filepath.Join(*baseline, f.Name))
		}
	}
	states, err := filepath.Glob(Root("tests", "compat", "testdata", "*", "*", "state.json"))
	require.NoError(t, err)
	require.NotEmpty(t, states)
	for _, state := range states {
		t.Run(filepath.Base(filepath.Dir(state)), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Dir(state))))
			p := NewProject(t, dir)
			p.Configure(et.Inputs{"clusters:alicloudEndpoint": nowhere, "clusters:awsEndpoint": nowhere, "clusters:gcpEndpoint": nowhere})
			p.Run("stack", "import", "--file", state)
			p.Unchanged()
		})
	}
}

func record(t *testing.T, f fixtures.Fixture, dir string) {
	p := NewProject(t, "")
	p.Program(et.Inputs{"it": Resource(f.Type, f.After)})
	p.Up()
	program, err := os.ReadFile(filepath.Join(p.Dir, "Pulumi.yaml"))
	require.NoError(t, err)
	var export et.Inputs
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(p.Run("stack", "export", "--show-secrets"), p.Endpoint, nowhere)), &export))
	for _, resource := range et.List(export.Get("deployment.resources")) {
		// These are paths on the recording machine.
		delete(et.Map(resource), "sourcePosition")
		delete(et.Map(resource), "stackTrace")
	}
	state, err := json.MarshalIndent(export, "", "  ")
	require.NoError(t, err)

	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), program, 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "state.json"), append(state, '\n'), 0o644))
}
