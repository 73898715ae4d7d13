//go:build cli

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/stretchr/testify/require"
)

// language is one that has an SDK. Its name is that of its folder in each example.
type language struct {
	name, runtime, mainFile string
	// checker is the command that type-checks a main file, in its folder.
	checker []string
	// generate is what today's language host has `pulumi import` write. The pinned hosts are too old to do that.
	generate func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)
}

var (
	inTypeScript = language{"typescript", "nodejs", "index.ts", []string{
		Root("examples", "node_modules", ".bin", "tsc"), "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module", "commonjs",
	}, nodejs.GenerateProgram}
	inPython = language{"python", "python", "__main__.py", []string{
		Root(".tools", "python", "bin", "mypy"), "--strict", "--cache-dir", Root(".mypy_cache"),
	}, python.GenerateProgram}
	inGo = language{"go", "go", "main.go", []string{"go", "vet"}, gogen.GenerateProgram}

	languages = []language{inTypeScript, inPython, inGo}
)

// compile requires a program to pass the type checker, and returns the folder that it is in.
func (l language) compile(t *testing.T, source string) string {
	t.Helper()
	dir := scratchDir(t, Root())
	require.NoError(t, os.WriteFile(filepath.Join(dir, l.mainFile), []byte(source), 0o600))
	output, err := l.check(t, dir, l.mainFile)
	require.NoError(t, err, "%s\n%s", output, source)
	return dir
}

// check runs the type checker in dir.
func (l language) check(t *testing.T, dir string, paths ...string) ([]byte, error) {
	command := exec.CommandContext(t.Context(), l.checker[0], l.checker[1:]...)
	command.Args, command.Dir = append(command.Args, paths...), dir
	return command.CombinedOutput()
}

// scratchDir is beside a checkout's examples, where their go.mod and node_modules are found.
func scratchDir(t *testing.T, checkout string) string {
	dir, err := os.MkdirTemp(filepath.Join(checkout, "examples"), "_scratch")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
