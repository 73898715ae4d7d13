//go:build cli

package cli

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// oldStates describe what buildOutside makes. One of the URNs has control characters and the CLI's own markup.
var oldStates = map[string]string{
	"terraform": `
version: 4
lineage: a
resources:
  - {mode: managed, type: aws_emr_security_configuration, name: encrypted, instances: [{attributes: {id: at rest, region: us-east-1}}]}
  - mode: managed
    type: alicloud_slb_backend_server
    name: web
    instances:
      - attributes: {id: lb-demo, backend_servers: [{server_id: i-a, type: ecs}, {server_id: i-b, type: ecs}, {server_id: eni-1, type: eni}]}
  - {mode: managed, type: alicloud_slb_server_group_server_attachment, name: member, instances: [{attributes_flat: {id: "rsp-demo:i-a:8080"}}]}
  - mode: managed
    type: alicloud_slb_server_group
    name: api
    instances:
      - attributes: {id: rsp-demo, servers: [{port: 8080, server_ids: [i-a, i-b]}, {port: 8080, server_ids: [i-c]}]}
`,
	"bridged": `
version: 3
deployment:
  resources:
    - {urn: "s::p::t::encrypted", type: "aws:emr/securityConfiguration:SecurityConfiguration", id: at rest, outputs: {region: us-east-1}}
    - urn: "s::p::t::web"
      type: alicloud:slb/backendServer:BackendServer
      id: lb-demo
      inputs: {backendServers: [{serverId: i-a}, {serverId: i-b}, {serverId: eni-1, type: eni}]}
      outputs: {backendServers: [{serverId: i-a}, {serverId: i-b}, {serverId: eni-1, type: eni}, {serverId: i-theirs}]}
    - {urn: "s::p::t::member\n\e<{%%}>", type: "alicloud:slb/serverGroupServerAttachment:ServerGroupServerAttachment", id: "rsp-demo:i-a:8080"}
    - {urn: "s::p::t::api", type: "alicloud:slb/serverGroup:ServerGroup", id: rsp-demo, inputs: {servers: [{port: 8080, serverIds: [i-b, i-c]}]}}
`,
}

func buildOutside(p *Project) {
	p.Outside("aws-emr", "CreateSecurityConfiguration", et.Inputs{"Name": "at rest", "SecurityConfiguration": fixtures.AwsEncryption})
	p.Outside("slb", "AddBackendServers", et.YAML(`{RegionId: cn-hangzhou, LoadBalancerId: lb-demo, BackendServers: [
		{ServerId: i-a, Weight: 50}, {ServerId: i-b, Weight: 10}, {ServerId: eni-1, Type: eni}, {ServerId: i-theirs}]}`))
	p.Outside("slb", "AddVServerGroupBackendServers", et.YAML(`{RegionId: cn-hangzhou, VServerGroupId: rsp-demo, BackendServers: [
		{ServerId: i-a, Port: 8080, Weight: 30}, {ServerId: i-a, Port: 443},
		{ServerId: i-b, Port: 8080}, {ServerId: i-c, Port: 8080}, {ServerId: i-theirs, Port: 8080}]}`))
}

func TestWhatTheConverterFindsIsImported(t *testing.T) {
	t.Parallel()
	for name, state := range oldStates {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, dir := NewProject(t, ""), t.TempDir()
			buildOutside(p)
			text, err := json.Marshal(et.YAML(state))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "old.json"), text, 0o600))

			program := et.Inputs{}
			adopt := func(args ...string) string {
				generated := filepath.Join(t.TempDir(), "generated.yaml")
				output := p.Run(append([]string{"import", "--yes", "--skip-preview", "--out", generated}, args...)...)
				text, err := os.ReadFile(generated)
				require.NoError(t, err)
				maps.Copy(program, et.Map(et.YAML(string(text))["resources"]))
				return output
			}
			assert.Empty(t, p.Writes(func() {
				report := adopt("--from", "clusters", filepath.Join(dir, "old.json"))
				assert.NotContains(t, report, "\x1b")
				advice := regexp.MustCompile(`pulumi import (\S+) NAME (\S+)`).FindStringSubmatch(report)
				require.NotNil(t, advice, report)
				adopt(advice[1], "api", advice[2])
				p.Program(program)
				p.Run("up", "--yes", "--refresh", "--expect-no-changes")
			}))

			states := p.States()
			for name, servers := range map[string][]string{"web": {"i-a", "i-b"}, "web-2": {"eni-1"}, "member": {"i-a"}, "api": {"i-b", "i-c"}} {
				assert.ElementsMatch(t, servers, states[name].Get("inputs.instanceIds"), name)
			}
			assert.Equal(t, "30", states["member"].Text("inputs.weight"))
			assert.JSONEq(t, fixtures.AwsEncryption, states["encrypted"].Text("inputs.configuration"))
		})
	}
}
