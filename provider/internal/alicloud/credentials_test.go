package alicloud

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type variables map[string]string

// accounts is a cloud in which a key's ID ends in its account, as in "ops@1". A session's key is "session-name@account".
type accounts struct{ signer string }

func (a *accounts) answer(r *http.Request) (int, string) {
	key := r.Form.Get("AccessKeyId")
	switch r.Form.Get("Action") {
	case "GetCallerIdentity":
		if _, account, known := strings.Cut(key, "@"); known {
			return 200, fmt.Sprintf(`{"RequestId":"1","AccountId":%q}`, account)
		}
		return 404, `{"RequestId":"1","Code":"InvalidAccessKeyId.NotFound"}`
	case "AssumeRole":
		return 200, granted(r.Form.Get("RoleSessionName") + "@" + strings.Split(r.Form.Get("RoleArn"), ":")[3])
	}
	a.signer = key
	return 200, ok
}

func granted(id string) string {
	return fmt.Sprintf(`{"RequestId":"1","Credentials":{"AccessKeyId":%q,"AccessKeySecret":"s","SecurityToken":"t","Expiration":%q}}`,
		id, time.Now().Add(time.Hour).Format(time.RFC3339))
}

func writeHomeFile(t *testing.T, name, content string) {
	path := filepath.Join(os.Getenv("HOME"), name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

// profiles is a file of Alibaba's CLI with a profile for each key, of which the first is current.
func profiles(keys ...string) string {
	var entries []string
	current := ""
	for _, key := range keys {
		name, _, _ := strings.Cut(key, "@")
		current = cmp.Or(current, name)
		entries = append(entries, fmt.Sprintf(`{"name":%q,"mode":"AK","access_key_id":%q,"access_key_secret":"file-secret"}`, name, key))
	}
	return fmt.Sprintf(`{"current":%q,"profiles":[%s]}`, current, strings.Join(entries, ","))
}

// signerWith makes one call from a home with two files of profiles, and returns the key that signed it.
func signerWith(t *testing.T, settings Settings, environment variables) (string, error) {
	cloud := &accounts{}
	client := answering(t, settings, cloud.answer)
	writeHomeFile(t, ".aliyun/config.json", profiles("default@1", "ops@2", "audit@2"))
	writeHomeFile(t, "shared.json", profiles("main@3", "ops@4"))
	writeHomeFile(t, "broken.json", profiles("main@3")+",")
	for name, value := range environment {
		t.Setenv(name, value)
	}
	err := client.API(EMR, "cn-hangzhou").CallOnce(t.Context(), "Do", nil, nil)
	return cloud.signer, err
}

func (v variables) with(namesAndValues ...string) variables {
	result := variables{}
	maps.Copy(result, v)
	for i := 0; i < len(namesAndValues); i += 2 {
		result[namesAndValues[i]] = namesAndValues[i+1]
	}
	return result
}

const role1, role2 = "acs:ram::1:role/deploy", "acs:ram::2:role/deploy"

var (
	configured = Settings{AccessKey: "set@1", SecretKey: "the-secret"}
	sdkKeys    = variables{"ALIBABA_CLOUD_ACCESS_KEY_ID": "sdk@1", "ALIBABA_CLOUD_ACCESS_KEY_SECRET": "the-secret"}
)

func TestVariablesChooseTheCredentials(t *testing.T) {
	const file, role = "ALICLOUD_SHARED_CREDENTIALS_FILE", "ALICLOUD_ASSUME_ROLE_ARN"
	for name, test := range map[string]struct {
		Settings
		variables
		signer string
	}{
		"none":                      {signer: "default@1"},
		"Terraform's keys":          {variables: variables{"ALICLOUD_ACCESS_KEY": "tf@2", "ALICLOUD_SECRET_KEY": "s"}, signer: "tf@2"},
		"the third spelling":        {variables: variables{"ALIBABACLOUD_ACCESS_KEY_ID": "third@2", "ALIBABACLOUD_ACCESS_KEY_SECRET": "s"}, signer: "third@2"},
		"two keys of one account":   {variables: sdkKeys.with("ALICLOUD_ACCESS_KEY", "tf@1", "ALICLOUD_SECRET_KEY", "s"), signer: "sdk@1"},
		"one key spelt twice":       {variables: sdkKeys.with("ALICLOUD_ACCESS_KEY", "sdk@1"), signer: "sdk@1"},
		"keys before a profile":     {variables: sdkKeys.with("ALICLOUD_PROFILE", "ops"), signer: "sdk@1"},
		"the SDKs' profile":         {variables: variables{"ALIBABA_CLOUD_PROFILE": "ops"}, signer: "ops@2"},
		"Terraform's profile":       {variables: variables{"ALICLOUD_PROFILE": "ops"}, signer: "ops@2"},
		"the third profile":         {variables: variables{"ALIBABACLOUD_PROFILE": "ops"}, signer: "ops@2"},
		"profiles of one account":   {variables: variables{"ALIBABA_CLOUD_PROFILE": "ops", "ALICLOUD_PROFILE": "audit"}, signer: "ops@2"},
		"a file":                    {variables: variables{file: "~/shared.json"}, signer: "main@3"},
		"a profile in a file":       {variables: variables{file: "~/shared.json", "ALICLOUD_PROFILE": "ops"}, signer: "ops@4"},
		"JSON in the SDKs' file":    {variables: variables{"ALIBABA_CLOUD_CREDENTIALS_FILE": "~/shared.json", "ALICLOUD_PROFILE": "ops"}, signer: "ops@4"},
		"a set profile in a file":   {Settings{Profile: "ops"}, variables{file: "~/shared.json"}, "ops@4"},
		"a set profile elsewhere":   {Settings{Profile: "audit"}, variables{file: "~/shared.json"}, "audit@2"},
		"a set profile comes first": {Settings{Profile: "ops"}, sdkKeys.with("ALICLOUD_PROFILE", "default"), "ops@2"},
		"set keys come first":       {configured, sdkKeys.with("ALICLOUD_PROFILE", "ops", "ALIBABA_CLOUD_ROLE_ARN", role2), "set@1"},
		"a role":                    {variables: sdkKeys.with(role, role2), signer: "pulumi-clusters@2"},
		"a role's session":          {variables: variables{role: role2, "ALICLOUD_ASSUME_ROLE_SESSION_NAME": "ci"}, signer: "ci@2"},
		"a role beside set keys":    {configured, variables{role: role1}, "pulumi-clusters@1"},
		"a set role comes first":    {Settings{AssumeRoleARN: role1, AssumeRoleSessionName: "mine"}, variables{role: role2}, "mine@1"},
		"the SDKs' role":            {variables: sdkKeys.with("ALIBABA_CLOUD_ROLE_ARN", role1), signer: "sdk@1"},
		"OIDC's role":               {variables: sdkKeys.with("ALIBABA_CLOUD_ROLE_ARN", role2, "ALIBABA_CLOUD_OIDC_PROVIDER_ARN", "p"), signer: "sdk@1"},
	} {
		t.Run(name, func(t *testing.T) {
			signer, err := signerWith(t, test.Settings, test.variables)
			require.NoError(t, err)
			assert.Equal(t, test.signer, signer)
		})
	}
}

func TestVariablesThatDisagreeAreNamed(t *testing.T) {
	for name, test := range map[string]struct {
		Settings
		variables
		one, other string
	}{
		"keys": {
			variables: sdkKeys.with("ALICLOUD_ACCESS_KEY", "tf@2", "ALICLOUD_SECRET_KEY", "s"),
			one:       "ALIBABA_CLOUD_ACCESS_KEY_ID", other: "ALICLOUD_ACCESS_KEY",
		},
		"a key of no account": {
			variables: sdkKeys.with("ALICLOUD_ACCESS_KEY", "revoked", "ALICLOUD_SECRET_KEY", "s"),
			one:       "ALIBABA_CLOUD_ACCESS_KEY_ID", other: "ALICLOUD_ACCESS_KEY",
		},
		"profiles": {
			variables: variables{"ALIBABA_CLOUD_PROFILE": "default", "ALICLOUD_PROFILE": "ops"},
			one:       "ALIBABA_CLOUD_PROFILE", other: "ALICLOUD_PROFILE",
		},
		"files": {
			variables: variables{"ALICLOUD_SHARED_CREDENTIALS_FILE": "~/shared.json", "ALIBABA_CLOUD_CREDENTIALS_FILE": "~/.aliyun/config.json"},
			one:       "ALICLOUD_SHARED_CREDENTIALS_FILE", other: "ALIBABA_CLOUD_CREDENTIALS_FILE",
		},
		"roles": {
			variables: variables{"ALICLOUD_ASSUME_ROLE_ARN": role1, "ALIBABA_CLOUD_ROLE_ARN": role2},
			one:       "ALICLOUD_ASSUME_ROLE_ARN", other: "ALIBABA_CLOUD_ROLE_ARN",
		},
		"keys and the SDKs' role": {
			variables: sdkKeys.with("ALIBABA_CLOUD_ROLE_ARN", role2),
			one:       "ALIBABA_CLOUD_ACCESS_KEY_ID", other: "ALIBABA_CLOUD_ROLE_ARN",
		},
		"set keys and a role": {configured, variables{"ALICLOUD_ASSUME_ROLE_ARN": role2}, "clusters:alicloudAccessKey", "ALICLOUD_ASSUME_ROLE_ARN"},
	} {
		t.Run(name, func(t *testing.T) {
			signer, err := signerWith(t, test.Settings, test.variables)
			require.ErrorContains(t, err, test.one+" and "+test.other+" may mean different Alibaba Cloud accounts")
			assert.Empty(t, signer)

			_, err = signerWith(t, test.Settings, test.with(test.other, ""))
			require.NoError(t, err, "after unsetting it")
			if strings.Contains(test.other, "ROLE") {
				test.AssumeRoleARN = role2
				signer, _ = signerWith(t, test.Settings, test.variables)
				assert.Equal(t, "pulumi-clusters@2", signer, "after setting the role")
			}
		})
	}
}

func TestAVariableThatGivesNoKeysDoesNotFallBack(t *testing.T) {
	for name, value := range (variables{
		"ALICLOUD_PROFILE": "typo", "ALICLOUD_SHARED_CREDENTIALS_FILE": "~/broken.json", "ALICLOUD_ACCESS_KEY": "half@1",
		"ALICLOUD_ECS_ROLE_NAME": "nodes", // Metadata look-ups are off, so this fails before it asks.
	}) {
		t.Run(name, func(t *testing.T) {
			signer, err := signerWith(t, Settings{}, variables{name: value})
			require.ErrorContains(t, err, name)
			assert.NotContains(t, err.Error(), "file-secret")
			assert.NotErrorIs(t, err, transport.ErrUnclear)
			assert.Empty(t, signer)
		})
	}
}

func TestKeysComeFromAURI(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, `{"Code":"Success","AccessKeyId":"served@5","AccessKeySecret":"s","SecurityToken":"t","Expiration":"2100-01-01T00:00:00Z"}`)
	}))
	defer server.Close()
	signer, err := signerWith(t, Settings{}, variables{"ALICLOUD_CREDENTIALS_URI": server.URL})
	require.NoError(t, err)
	assert.Equal(t, "served@5", signer)
}

func TestASessionThatEndsEarlyIsRenewed(t *testing.T) {
	const expired = `{"RequestId":"1","Code":"InvalidSecurityToken.Expired"}`
	var signers []string
	answer := func(r *http.Request) (int, string) {
		if r.Form.Get("Action") == "AssumeRole" {
			return 200, granted(fmt.Sprint("session-", len(signers)))
		}
		if signers = append(signers, r.Form.Get("AccessKeyId")); len(signers) == 1 {
			return 400, expired
		}
		return 200, ok
	}
	settings := static
	settings.AssumeRoleARN = role1
	assumed, own := answering(t, settings, answer).API(ECS, "cn-hangzhou"), answering(t, static, answer).API(ECS, "cn-hangzhou")
	synctest.Test(t, func(t *testing.T) {
		require.NoError(t, assumed.CallOnce(t.Context(), "Buy", nil, nil))
		assert.Equal(t, []string{"session-0", "session-1"}, signers)

		signers = nil
		require.ErrorContains(t, own.Call(t.Context(), "Do", nil, nil), "InvalidSecurityToken.Expired", "given keys cannot be renewed")
		assert.Len(t, signers, 1)
	})
}
