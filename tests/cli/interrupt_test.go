//go:build cli && unix

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// cutOff runs `pulumi up`, and calls strike once the cloud has carried out the first purchase and before it answers.
func cutOff(p *Project, strike func(cli *os.Process)) string {
	up := p.Command("up", "--yes", "--skip-preview")
	var output bytes.Buffer
	up.Stdout, up.Stderr = &output, &output
	bought, struck := make(chan struct{}), make(chan struct{})
	var once sync.Once
	p.World.Observe(func(call core.Call) {
		if call.Write {
			once.Do(func() { close(bought); <-struck })
		}
	})
	require.NoError(p.T, up.Start())
	go func() { <-bought; strike(up.Process); close(struck) }()
	require.Error(p.T, up.Wait(), output.String())
	return output.String()
}

// trackPlugin has each plugin leave its process ID in a file.
func trackPlugin(p *Project) (pidFile string) {
	plugin, err := exec.LookPath("pulumi-resource-clusters")
	require.NoError(p.T, err)
	dir := p.T.TempDir()
	pidFile = filepath.Join(dir, "pid")
	script := fmt.Sprintf("#!/bin/sh\necho $$ >>%q\nexec %q \"$@\"\n", pidFile, plugin)
	require.NoError(p.T, os.WriteFile(filepath.Join(dir, filepath.Base(plugin)), []byte(script), 0o700))
	p.Env = append(p.Env, "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return pidFile
}

func TestAKilledCreateIsNotBoughtAgain(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures.All() {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProject(t, "")
			pidFile := trackPlugin(p)
			p.Program(et.Inputs{"it": Resource(f.Type, f.Minimal)})
			cutOff(p, func(*os.Process) {
				pids, _ := os.ReadFile(pidFile)
				for text := range strings.FieldsSeq(string(pids)) {
					pid, _ := strconv.Atoi(text)
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
			})
			require.Nil(t, p.State("it"))

			if output, err := p.Command("up", "--yes", "--skip-preview").CombinedOutput(); err != nil {
				advice := regexp.MustCompile(`pulumi (import .*)`).FindSubmatch(output)
				require.NotNil(t, advice, "%s", output)
				p.Run(append(strings.Fields(string(advice[1])), "--yes", "--skip-preview", "--generate-code=false")...)
				p.Up()
			}
			p.Unchanged()

			et.Run(t, func(clean *et.Stack) {
				clean.Resource(f.Type, "it").Up(f.Minimal).OK()
				assert.ElementsMatch(t, clean.World.Ledger(), p.World.Ledger())
			})
			p.Destroy()
		})
	}
}

func TestCtrlCKeepsTheID(t *testing.T) {
	t.Parallel()
	p := NewProject(t, "")
	p.Program(emrProgram(emr))
	require.NoError(t, p.World.Inject(core.Fault{Kind: core.Hang, Action: "RunCluster"}))
	cutOff(p, func(cli *os.Process) { _ = cli.Signal(os.Interrupt) })
	require.NotNil(t, p.State("etl"))

	assert.NotContains(t, p.Writes(func() { p.Up() }), "RunCluster")
	p.Destroy()
}
