package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
)

// TrackPlugins has each plugin that the project starts note its process ID. It returns a function that lists them.
func (p *Project) TrackPlugins() func() []int {
	plugin, err := exec.LookPath("pulumi-resource-clusters")
	require.NoError(p.T, err)
	dir := p.T.TempDir()
	notes := filepath.Join(dir, "pids")
	script := fmt.Sprintf("#!/bin/sh\necho $$ >>%q\nexec %q \"$@\"\n", notes, plugin)
	require.NoError(p.T, os.WriteFile(filepath.Join(dir, filepath.Base(plugin)), []byte(script), 0o700))
	p.Env = append(p.Env, "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))

	return func() (pids []int) {
		text, _ := os.ReadFile(notes)
		for line := range strings.FieldsSeq(string(text)) {
			if pid, err := strconv.Atoi(line); err == nil {
				pids = append(pids, pid)
			}
		}
		return pids
	}
}
