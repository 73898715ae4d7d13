//go:build packages

package packages

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
)

const (
	repository = "github.com/pulumi-clusters/pulumi-clusters"
	goModule   = repository + "/sdk/go"
)

func TestSDKs(t *testing.T) {
	t.Parallel()
	clone := scratchClone(t)
	gitURL := "git+file://" + clone
	for _, c := range []struct {
		language, from string
		install        func(m *machine, source string)
		source         string
	}{
		{"typescript", "tarball", installNode, tarball(t)},
		{"typescript", "git", installNode, gitURL},
		{"python", "wheel", installPython, wheel(t)},
		{"python", "git", installPython, gitURL + "#subdirectory=sdk/python"},
		{"go", "folder", installGo, filepath.Join(clone, "sdk", "go")},
		{"go", "git", fetchGo, clone},
	} {
		t.Run(c.language+"/"+c.from, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, copyExample(t, c.language))
			m.install("resource")
			c.install(m, c.source)
			m.Up()
			assert.Equal(t, "2", m.State("").Text("outputs.size"))
			assert.Contains(t, m.State("etl").Text("provider"), "::default_"+strings.ReplaceAll(version(t), ".", "_")+"::")
			m.Destroy()
			assert.Empty(t, m.downloads())
		})
	}
}

// scratchClone commits the working tree to a new repository, so that uncommitted changes are tested too.
func scratchClone(t *testing.T) string {
	dir := t.TempDir()
	run(t, dir, "git", "init", "--quiet")
	run(t, cli.Root(), "git", "--git-dir", filepath.Join(dir, ".git"), "--work-tree", ".", "add", ".")
	run(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "--quiet", "--message", "Snapshot")
	run(t, dir, "git", "checkout-index", "--all")
	return dir
}

// copyShared adds files that all the examples share, which pin the versions of Pulumi's own SDKs.
func copyShared(m *machine, names ...string) {
	for _, name := range names {
		require.NoError(m.t, os.WriteFile(filepath.Join(m.Dir, name), []byte(read(m.t, cli.Root("examples", name))), 0o600))
	}
}

func installNode(m *machine, source string) {
	copyShared(m, "package.json")
	run(m.t, m.Dir, "npm", "pkg", "delete", "dependencies.pulumi-clusters")
	run(m.t, m.Dir, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source)
	run(m.t, m.Dir, "npx", "tsc", "--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "commonjs", "index.ts")
}

func installPython(m *machine, source string) {
	copyShared(m, "requirements.txt")
	python := filepath.Join(m.Dir, "venv", "bin", "python")
	run(m.t, m.Dir, "python3", "-m", "venv", "venv")
	run(m.t, m.Dir, python, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", "requirements.txt", source)
	m.Env = append(m.Env, "PULUMI_PYTHON_CMD="+python)
}

func installGo(m *machine, folder string) {
	copyShared(m, "go.mod", "go.sum")
	run(m.t, m.Dir, "go", "mod", "edit", "-replace", goModule+"="+folder)
	run(m.t, m.Dir, "go", "build", "-o", os.DevNull) // Fetches the other modules, which the machine could not.
}

// fetchGo has Go fetch the module with git. It does so into a cache of its own, to keep a scratch commit out of the user's.
func fetchGo(m *machine, clone string) {
	report := run(m.t, m.t.TempDir(), "env", "GOMODCACHE="+m.t.TempDir(), "GOPRIVATE="+repository, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+clone+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+repository,
		"go", "mod", "download", "-modcacherw", "-json", goModule+"@HEAD")
	var module struct{ Dir string }
	require.NoError(m.t, json.Unmarshal([]byte(report), &module))
	installGo(m, module.Dir)
}
