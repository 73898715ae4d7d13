//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
)

const terraformAWS = "terraform-provider-aws"

func plugins(t *testing.T) (ours, theirs string) {
	require.NoError(t, filepath.WalkDir(cli.Root(".tools", "peers"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), terraformAWS) && megabytes(t, path) > 100 {
			theirs = path
		}
		return err
	}))
	require.NotEmpty(t, theirs)
	return cli.Root("bin", "pulumi-resource-clusters"), theirs
}

// megabytes is the size of a file, or of all files in a directory.
func megabytes(t *testing.T, root string) (total float64) {
	require.NoError(t, filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += float64(info.Size()) / 1e6
		}
		return err
	}))
	return total
}

// memory reads a figure such as VmRSS for a process, in MiB. It is zero once the process has ended.
func memory(pid int, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(figure + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes / 1024
}

func TestPlugin(t *testing.T) {
	ours, theirs := plugins(t)
	report(t, row{
		topic: aboutPlugin, question: "How large is the plugin?", unit: "MB", ours: figures{megabytes(t, ours)},
		beside: []peer{{terraformAWS, figures{megabytes(t, theirs)}}}, limit: figures{70},
	})

	resident := map[string][]float64{}
	start := func(plugin string) func() float64 {
		return func() float64 {
			command := exec.Command(plugin)
			command.Env = append(os.Environ(), "PLUGIN_PROTOCOL_VERSIONS=5,6",
				"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2")
			stdout, err := command.StdoutPipe()
			require.NoError(t, err)
			began := time.Now()
			require.NoError(t, command.Start())
			defer func() { _, _ = command.Process.Kill(), command.Wait() }()
			handshake, err := bufio.NewReader(stdout).ReadString('\n')
			elapsed := time.Since(began)
			require.NoError(t, err)
			require.Regexp(t, `^\d+`, handshake)
			resident[plugin] = append(resident[plugin], memory(command.Process.Pid, "VmRSS"))
			return elapsed.Seconds() * 1000
		}
	}
	times := medians(15, start(ours), start(theirs))
	report(t, row{
		topic: aboutPlugin, question: "How long does it take to start?", unit: "ms", ours: times[:1],
		beside: []peer{{terraformAWS, times[1:]}}, factor: 0.2,
	})
	report(t, row{
		topic: aboutPlugin, question: "How much memory does it hold then?", unit: "MiB", ours: figures{median(resident[ours])},
		beside: []peer{{terraformAWS, figures{median(resident[theirs])}}}, factor: 0.2,
	})
}
