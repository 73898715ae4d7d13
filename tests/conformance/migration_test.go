//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/tofu"
)

const securityConfiguration = `
resource "aws_emr_security_configuration" "encrypted" {
  name          = "at rest/v2"
  configuration = jsonencode({ InstanceMetadataServiceConfiguration = { MinimumInstanceMetadataServiceVersion = 2 } })
}`

// OpenTofu works in another region and project than the stack's defaults, so these must come from the state.
func TestMigrationFromOpenTofu(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		provider      tofu.Provider
		configuration string
		// inputs are some of those that the generated program must have, after the resource's name in the module.
		inputs map[string]string
		// unread are those that the report must ask for.
		unread []string
	}{
		"EMR cluster with a task group and a scaling policy": {tofu.AWS, tofu.GroupCluster, map[string]string{
			"etl.region": "us-east-1",
			"etl.taskInstanceGroups.burst.instanceType":                   "c5.xlarge",
			"etl.managedScalingPolicy.computeLimits.maximumCapacityUnits": "10",
		}, []string{"steps", "osReleaseLabel"}},
		"EMR cluster with a task fleet": {tofu.AWS, tofu.FleetCluster, map[string]string{
			"adhoc.taskInstanceFleets.burst.targetSpotCapacity": "1",
		}, []string{"osReleaseLabel"}},
		"EMR security configuration": {tofu.AWS, securityConfiguration, map[string]string{
			"encrypted.region": "us-east-1",
			"encrypted.name":   "at rest/v2",
		}, nil},
		"GKE node pool": {tofu.Google, tofu.NodePool, map[string]string{
			"workers.project":           "acme",
			"workers.kubernetesVersion": "1.30.5-gke.200",
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := cli.NewProject(t, "")
			w := applyInModule(t, p.Endpoint, c.provider, c.configuration)
			created := p.World.Inventory()

			writes := p.Writes(func() {
				report, resources := adopt(p, w.StatePath())
				assert.Len(t, resources, 1)
				for path, want := range c.inputs {
					assert.Equal(t, want, resources.Text("team_o_neil_"+strings.Replace(path, ".", ".properties.", 1)), path)
				}
				assert.Equal(t, c.unread, toCopy(report), report)
				p.Program(resources)
				p.Unchanged()
				p.Run("up", "--yes", "--refresh", "--expect-no-changes")

				release(t, w, report)
				require.NoError(t, w.Destroy(t.Context()), "OpenTofu has nothing left to destroy")
			})
			assert.Empty(t, writes)
			assert.ElementsMatch(t, created, p.World.Inventory())
		})
	}
}

// applyInModule gives the resources addresses that need quoting.
func applyInModule(t *testing.T, endpoint string, provider tofu.Provider, configuration string) *tofu.Workspace {
	w, err := tofu.New(t.TempDir(), endpoint, provider)
	require.NoError(t, err)
	requirements, _, _ := strings.Cut(provider.Block(endpoint), "\nprovider ")
	require.NoError(t, os.Mkdir(filepath.Join(w.Dir, "team"), 0o700))
	require.NoError(t, w.Write("team/main.tf", requirements+configuration))
	require.NoError(t, w.Write("main.tf", `module "team" {
		source   = "./team"
		for_each = toset(["o'neil"])
	}`))
	require.NoError(t, w.Init(t.Context()))
	require.NoError(t, w.Apply(t.Context()))
	return w
}

// adopt returns what the import printed, and the resources of the program that it generated.
func adopt(p *cli.Project, stateFile string) (report string, resources et.Inputs) {
	generated := filepath.Join(p.T.TempDir(), "generated.yaml")
	report = p.Run("import", "--from", "clusters", stateFile, "--yes", "--out", generated)
	program, err := os.ReadFile(generated)
	require.NoError(p.T, err)
	return report, et.YAML(string(program))["resources"].(map[string]any)
}

// toCopy returns the inputs that a report says to copy by hand.
func toCopy(report string) (inputs []string) {
	for _, line := range regexp.MustCompile(`(?m)^\s+team-\S+: (\S+)`).FindAllStringSubmatch(report, -1) {
		inputs = append(inputs, line[1])
	}
	return inputs
}

// release runs the printed commands through a shell, as a user who pastes them does.
func release(t *testing.T, w *tofu.Workspace, report string) {
	commands := regexp.MustCompile(`(?m)^\s*terraform (state rm .+)$`).FindAllStringSubmatch(report, -1)
	require.NotEmpty(t, commands, report)
	template := w.Command(t.Context(), "state")
	for _, command := range commands {
		shell := exec.CommandContext(t.Context(), "sh", "-c", `"$0" `+command[1], template.Path)
		shell.Dir, shell.Env = template.Dir, template.Env
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}
