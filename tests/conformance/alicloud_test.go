//go:build conformance

package conformance

import (
	"net"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim"
)

const alibabaPython = "../../.tools/alibaba-sdk/bin/python"

// TestAlibabaSDKs has each of Alibaba's own Python SDKs create, update, read and delete on a fresh simulator.
func TestAlibabaSDKs(t *testing.T) {
	require.FileExists(t, alibabaPython, "run `make .tools/alibaba-sdk/.installed` first")
	for _, service := range []string{"emr", "ecs", "slb"} {
		t.Run(service, func(t *testing.T) {
			t.Parallel()
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			world, server := cloudsim.New()
			go func() { _ = server.Serve(listener) }()
			t.Cleanup(func() { _ = server.Close() })

			script := filepath.Join("alibaba", "check_"+service+".py")
			check := exec.CommandContext(t.Context(), alibabaPython, script, listener.Addr().String())
			// Nothing is inherited, so no proxy or credentials of the user's can come into play.
			check.Env = []string{"HOME=" + t.TempDir(), "ALIBABA_CLOUD_ECS_METADATA_DISABLED=true"}
			output, err := check.CombinedOutput()
			require.NoError(t, err, "%s", output)

			actions := map[string]bool{}
			for _, call := range world.Calls() {
				actions[call.Action] = true
			}
			require.NotEmpty(t, actions, "the script never reached the simulator")
			t.Logf("%d different actions", len(actions))
		})
	}
}
