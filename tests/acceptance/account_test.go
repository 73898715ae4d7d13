//go:build acceptance && unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manualsAccount is the account file of docs/acceptance.md, pointed at the rig's simulator.
func (r rig) manualsAccount() string {
	page, err := os.ReadFile("../../docs/acceptance.md")
	require.NoError(r.t, err)
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)
	require.NotNil(r.t, block)
	for _, c := range clouds {
		for _, setting := range c.settings {
			require.Contains(r.t, string(page), setting.name)
		}
	}
	text := regexp.MustCompile(`(?m)^\w+:$`).ReplaceAllString(string(block[1]), "$0\n  endpoint: "+r.url)
	require.Equal(r.t, len(clouds), strings.Count(text, r.url))
	return text
}

// refused gives the command an account with dummy credentials, and requires that it ends without a call.
func (r rig) refused(account, input string, args ...string) string {
	r.t.Helper()
	file := filepath.Join(r.t.TempDir(), "account.yaml")
	require.NoError(r.t, os.WriteFile(file, []byte(account), 0o600))
	command := r.command(append([]string{"-account", file}, args...)...)
	command.Stdin = strings.NewReader(input)
	for _, name := range append(amazon.variables, alibaba.variables...) {
		command.Env = append(command.Env, name+"=test")
	}
	if !strings.Contains(account, "no token") {
		command.Env = append(command.Env, google.variables[0]+"=test")
	}
	output, err := command.CombinedOutput()
	require.Error(r.t, err, "%s", output)
	require.Empty(r.t, r.world.Calls())
	return string(output)
}

func TestAnAccountIsNotUsedWithoutConfirmation(t *testing.T) {
	r := newRig(t, nil)
	for _, input := range []string{"", "\n", "y\n", "no\n"} {
		output := r.refused(r.manualsAccount(), input, "-clouds", "alicloud,aws,gcp")
		for _, fragment := range []string{
			"EMR cluster of 3 ecs.g7.xlarge", "up to 3 more", "instance of type ecs.g7.large", "EMR cluster of 2 m5.xlarge", "1 t3.medium node",
			"not confirmed, so nothing was bought",
		} {
			assert.Contains(t, output, fragment)
		}
	}
	assert.NotRegexp(t, "Alibaba|Google", r.refused(r.manualsAccount(), "", "-clouds", "aws"))

	sites, err := simulated(clouds, r.url)
	require.NoError(t, err)
	assert.NoError(t, confirm(sites, strings.NewReader("buy\n"), io.Discard))
}

func TestBadSettingsAreNamed(t *testing.T) {
	r := newRig(t, nil)
	good := r.manualsAccount()
	bad := "# no token\n" + strings.NewReplacer("vswitchId:", "vSwitchId:", "subnet-", "net ", "lb-", "${lb}").Replace(good)
	output := r.refused(bad, "", "-clouds", "alicloud,aws,gcp")
	for _, fragment := range []string{
		"alicloud.vswitchId is missing", "alicloud.vSwitchId is not a setting", "alicloud.loadBalancerId: \"${lb}", "aws.subnetId: \"net ",
		"gcp needs credentials in the variable GOOGLE_OAUTH_ACCESS_TOKEN",
	} {
		assert.Contains(t, output, fragment)
	}
	assert.NotContains(t, output, "buy")

	assert.Contains(t, r.refused("- a list", "", "-clouds", "aws"), "must hold a map of settings")
	assert.Contains(t, r.refused(good, ""), "name the clouds")
	assert.Contains(t, r.refused(good, "", "-clouds", "azure"), `"azure"`)
	assert.Contains(t, r.refused(good, "", "-clouds", "aws", "-cleanup", "production"), "not the name of a run")
	assert.Contains(t, r.refused(good, "", "-clouds", "aws", "-simulator", r.url), "not both")
}
