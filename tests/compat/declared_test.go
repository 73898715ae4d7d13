package compat

import (
	"cmp"
	"encoding/base64"
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// assertDeclared holds the cloud against the inputs that recordings change. It asks the simulator, not the provider.
var assertDeclared = map[string]func(s *et.Stack, id string, program et.Inputs){
	aliEmr: assertAliEmr, instance: assertInstance, slb: assertAttachment, awsEmr: assertAwsEmr, nodePool: assertPool,
}

func assertAliEmr(s *et.Stack, id string, program et.Inputs) {
	ref := et.Inputs{"ClusterId": id}
	cluster := s.Outside("emr", "GetCluster", ref)
	assertSoleAndUnmarked(s, "cluster", id, cluster)
	billing := cmp.Or(program.Text("paymentType"), "PayAsYouGo")
	assert.Equal(s.T, "RUNNING "+billing, texts(cluster, "Cluster.ClusterState", "Cluster.PaymentType"))

	var want []string
	for name, g := range members(program, "nodeGroups") {
		want = append(want, name+" RUNNING "+texts(g, "nodeCount", "dataDisks[0].size")+" "+cmp.Or(g.Text("paymentType"), billing))
	}
	groups := list(s.Outside("emr", "ListNodeGroups", ref), "NodeGroups")
	assert.ElementsMatch(s.T, want, rows(groups, "NodeGroupName", "NodeGroupState", "RunningNodeCount", "DataDisks[0].Size", "PaymentType"))

	scripts := list(s.Outside("emr", "ListScripts", ref.With("ScriptType", "BOOTSTRAP")), "Scripts")
	assert.ElementsMatch(s.T, rows(list(program, "bootstrapScripts"), "scriptName"), rows(scripts, "ScriptName"))
}

func assertInstance(s *et.Stack, id string, program et.Inputs) {
	ref := et.Inputs{"InstanceId": id}
	found := list(s.Outside("ecs", "DescribeInstances", nil), "Instances.Instance")
	require.Len(s.T, found, 1)
	live := found[0]
	assertSoleAndUnmarked(s, "instance", id, live)
	assert.Equal(s.T, "Running", live.Text("Status"))
	assert.Equal(s.T, texts(program, "imageId", "instanceType", "instanceChargeType"), texts(live, "ImageId", "InstanceType", "InstanceChargeType"))
	assert.Equal(s.T, cmp.Or(program.Text("internetMaxBandwidthOut"), "0"), live.Text("InternetMaxBandwidthOut"))

	guest := s.Outside("ecs", "GetSecrets", ref)
	assert.Equal(s.T, program.Text("password"), guest.Text("Password"))
	assert.Equal(s.T, base64.StdEncoding.EncodeToString([]byte(program.Text("userData"))), guest.Text("UserData"))
	assert.Equal(s.T, "false", guest.Text("RestartPending"), "a change waits for a restart")

	want := []string{id + " In_use system " + program.Text("systemDisk.size")}
	for _, d := range members(program, "dataDisks") {
		want = append(want, id+" In_use data "+d.Text("size"))
	}
	assert.ElementsMatch(s.T, want, rows(list(s.Outside("ecs", "DescribeDisks", nil), "Disks.Disk"), "InstanceId", "Status", "Type", "Size"))
}

func assertAttachment(s *et.Stack, _ string, program et.Inputs) {
	var want []string
	for _, server := range et.List(program["instanceIds"]) {
		want = append(want, fmt.Sprint(server, " ", program["weight"]))
	}
	balancer := s.Outside("slb", "DescribeLoadBalancerAttribute", et.Inputs{"LoadBalancerId": program["loadBalancerId"]})
	assert.ElementsMatch(s.T, want, rows(list(balancer, "BackendServers.BackendServer"), "ServerId", "Weight"))
}

func assertAwsEmr(s *et.Stack, id string, program et.Inputs) {
	ref := et.Inputs{"ClusterId": id}
	live := s.Outside("aws-emr", "Reveal", ref)
	assertSoleAndUnmarked(s, "cluster", id, live.Get("Cluster.Tags"))
	assert.Contains(s.T, []string{"WAITING", "RUNNING"}, live.Text("Cluster.Status.State"))

	var groups, fleets []string
	for _, g := range nodeSets(program, "Group") {
		groups = append(groups, "RUNNING "+texts(g, "instanceCount", "instanceCount", "configurations[0].properties"))
	}
	assert.ElementsMatch(s.T, groups, rows(list(live, "InstanceGroups"),
		"Status.State", "RequestedInstanceCount", "RunningInstanceCount", "LastSuccessfullyAppliedConfigurations[0].Properties"))
	for _, f := range nodeSets(program, "Fleet") {
		fleets = append(fleets, "RUNNING "+texts(f, "targetOnDemandCapacity", "targetSpotCapacity"))
	}
	assert.ElementsMatch(s.T, fleets, rows(list(live, "InstanceFleets"), "Status.State", "ProvisionedOnDemandCapacity", "ProvisionedSpotCapacity"))

	assert.ElementsMatch(s.T, rows(list(program, "steps"), "name"), rows(list(s.Outside("aws-emr", "ListSteps", ref), "Steps"), "Name"))
}

// nodeSets returns the declared groups or fleets.
func nodeSets(program et.Inputs, noun string) map[string]et.Inputs {
	sets := members(program, "taskInstance"+noun+"s")
	for _, name := range []string{"masterInstance" + noun, "coreInstance" + noun} {
		if program[name] != nil {
			sets[name] = et.Map(program[name])
		}
	}
	return sets
}

func assertPool(s *et.Stack, id string, program et.Inputs) {
	live := s.Outside("gke", "GetAwsNodePool", et.Inputs{"name": id})
	assertSoleAndUnmarked(s, "pool", id, live)
	assert.Equal(s.T, "RUNNING "+texts(program, "kubernetesVersion", "autoscaling"), texts(live, "state", "version", "autoscaling"))
}

func assertSoleAndUnmarked(s *et.Stack, kind, id string, description any) {
	assert.Equal(s.T, []string{id}, s.Existing(kind))
	assert.NotContains(s.T, fmt.Sprint(description), "pulumi-creating-")
}

func members(tree et.Inputs, at string) map[string]et.Inputs {
	byName := map[string]et.Inputs{}
	for name, member := range et.Map(tree.Get(at)) {
		byName[name] = et.Map(member)
	}
	return byName
}

// texts joins the values at some paths, so that one comparison shows them all.
func texts(tree et.Inputs, paths ...string) string {
	line := tree.Text(paths[0])
	for _, path := range paths[1:] {
		line += " " + tree.Text(path)
	}
	return line
}

func rows(trees []et.Inputs, paths ...string) (lines []string) {
	for _, tree := range trees {
		lines = append(lines, texts(tree, paths...))
	}
	return lines
}
