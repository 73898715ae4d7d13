//go:build conformance

package conformance

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// TestEmrParameters holds what the provider sends against the names in Alibaba's own SDK. Whatever that SDK lacks must
// be listed in docs/guarantees.md as unchecked, and nothing else may be.
func TestEmrParameters(t *testing.T) {
	listing, err := exec.Command(alibabaPython, "alibaba/emr_parameters.py").Output()
	require.NoError(t, err)
	known := map[string]bool{}
	for name := range strings.FieldsSeq(string(listing)) {
		action, _, _ := strings.Cut(name, ".")
		known[name], known[action] = true, true
	}

	sent, unchecked := map[string]bool{}, map[string]bool{}
	var hold func(path string, tree any)
	hold = func(path string, tree any) {
		if sent[path] = true; !known[path] {
			unchecked[path] = true
			return
		}
		for name, member := range et.Map(tree) {
			hold(path+"."+name, member)
		}
		for _, element := range et.List(tree) {
			hold(path, element)
		}
	}
	et.Run(t, func(s *et.Stack) {
		exerciseEmr(s)
		for _, call := range s.World.Calls() {
			if call.Service == "emr" {
				hold(call.Action, call.Params)
			}
		}
	})
	t.Logf("%d actions and parameters sent, %d of them unchecked", len(sent), len(unchecked))

	permissions, err := os.ReadFile("../../docs/resources/alicloud-emrcluster.md")
	require.NoError(t, err)
	for _, action := range regexp.MustCompile("`emr:(\\w+)`").FindAllStringSubmatch(string(permissions), -1) {
		assert.True(t, sent[action[1]], "%s was not exercised", action[1])
	}
	page, err := os.ReadFile("../../docs/guarantees.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```unchecked\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, block)
	assert.Equal(t, slices.Sorted(maps.Keys(unchecked)), strings.Fields(string(block[1])))
}

// exerciseEmr has the provider make every kind of call, with every input.
func exerciseEmr(s *et.Stack) {
	f := fixtures.AlicloudEmr
	complete, prepaid := f.Complete[0], f.Complete[1]
	bare := complete.With("nodeGroups.spot", nil, "nodeGroups.pods", nil, "applicationConfigs", nil, "bootstrapScripts", nil)
	plainSpot := fixtures.AliGroup("TASK", 2)
	for _, attribute := range []string{"spotStrategy", "spotBidPrices", "spotInstanceRemedy", "nodeResizeStrategy", "costOptimizedConfig", "gracefulShutdown", "instanceTypes"} {
		plainSpot = plainSpot.With(attribute, complete.Get("nodeGroups.spot."+attribute))
	}
	for _, programs := range [][]et.Inputs{
		{complete, complete.With("nodeGroups.pods.ackConfig.limitCpu", 4, "nodeGroups.spot.autoScalingPolicy", nil)},
		{bare.With("logCollectStrategy", nil, "clusterName", "old", "resourceGroupId", "rg-old", "deletionProtection", true), complete},
		{f.Before, f.After},
		{f.Minimal.With("nodeGroups.spot", fixtures.AliGroup("TASK", 2)), f.Minimal.With("nodeGroups.spot", plainSpot)},
		{prepaid.With("nodeGroups.steady.paymentType", nil), prepaid},
	} {
		cluster := s.Resource(f.Type, "etl")
		for _, program := range programs {
			cluster.Up(program).OK()
		}
		cluster.Destroy().OK()
	}
}
