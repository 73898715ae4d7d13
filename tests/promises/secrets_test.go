package promises

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// marker has only letters, so percent-encoding and JSON leave it as it is.
const marker = "zqxmarker"

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func assertClean(t *testing.T, where, text string) {
	t.Helper()
	assert.NotContains(t, strings.ToLower(text), marker, where)
	for offset := range 3 {
		assert.NotContains(t, text, base64.StdEncoding.EncodeToString([]byte(marker[offset:offset+6])), "%s, in base64", where)
	}
}

// exposed is a tree as an export shows it: without the content of its secrets.
func exposed(tree any) string {
	if _, secret := tree.(et.Secret); secret {
		return ""
	}
	parts := []string{}
	for key, member := range et.Map(tree) {
		parts = append(parts, key, exposed(member))
	}
	for _, element := range et.List(tree) {
		parts = append(parts, exposed(element))
	}
	if len(parts) == 0 {
		return fmt.Sprintf("%+v", tree)
	}
	return strings.Join(parts, " ")
}

func assertNothingLeaks(s *et.Stack, r *et.Resource, what string, result *et.Result) {
	s.T.Helper()
	assertClean(s.T, what+": messages", fmt.Sprint(result.Err, result.Log, result.Status, result.Diff))
	assertClean(s.T, what+": previewed outputs", exposed(result.Previewed))
	if r.ID() != "" {
		assertClean(s.T, what+": state", r.ID()+exposed(r.Inputs())+exposed(r.Outputs()))
	}
}

// exercise takes a resource through an echoing error, a timeout, a create, a refresh, a change and a delete.
func exercise(s *et.Stack, f fixtures.Fixture, firstWrite string, program, changed et.Inputs) {
	r := s.Resource(f.Type, "it")
	r.SkipPreview = true
	s.Inject(core.Fault{Kind: core.Echo, Action: firstWrite})
	assertNothingLeaks(s, r, "echo", r.Up(program))

	s.Inject(core.Fault{Kind: core.Hang, Action: firstWrite})
	r.Timeout = 5 * time.Second
	assertNothingLeaks(s, r, "timeout", r.Up(program))
	s.World.ClearFaults()

	r.Timeout, r.SkipPreview = 0, false
	assertNothingLeaks(s, r, "create", r.Up(program))
	assertNothingLeaks(s, r, "refresh", r.Refresh())
	assertNothingLeaks(s, r, "change", r.Up(changed))
	assertNothingLeaks(s, r, "destroy", r.Destroy())
}

func firstWrite(t *testing.T, f fixtures.Fixture) (action string) {
	et.Run(t, func(s *et.Stack) { action = s.Resource(f.Type, "it").Up(f.Minimal).OK().Writes()[0] })
	return action
}

func TestSecretInputsNeverShow(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		launch := firstWrite(t, f)
		for _, at := range scalars(f) {
			if text, ok := at.value.(string); ok {
				t.Run(at.path, func(t *testing.T) {
					et.Run(t, func(s *et.Stack) {
						secret := func(suffix string) et.Inputs {
							return at.program.With(at.path, et.Secret{Value: text + marker + suffix})
						}
						exercise(s, f, launch, secret(""), secret("b"))
					})
				})
			}
		}
	})
}

// Many inputs cannot take a marker, so each is also made secret with its own value. The resource exists by then, which
// is the harder case: nothing has changed but the mark.
func TestAValueThatBecomesSecretIsHiddenInState(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		for _, program := range f.Complete {
			hidden, paths := program, []string{}
			for _, at := range places(f, program) {
				if _, ok := at.value.(string); ok {
					hidden, paths = hidden.With(at.path, et.Secret{Value: at.value}), append(paths, at.path)
				}
			}
			et.Run(t, func(s *et.Stack) {
				r := create(s, f, program)
				r.Up(hidden).Is(et.Update).Wrote()
				r.Settled(hidden)
				for _, path := range paths {
					for _, recorded := range []et.Inputs{r.Inputs(), r.Outputs()} {
						_, plain := recorded.Get(path).(string)
						assert.False(s.T, plain, "%s is in plain text", path)
					}
				}
			})
		}
	})
}

func TestCredentialsNeverShow(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		launch := firstWrite(t, f)
		for _, key := range []string{
			"alicloudAccessKey", "alicloudSecretKey", "alicloudSecurityToken", "awsAccessKey", "awsSecretKey", "awsToken", "gcpAccessToken",
		} {
			et.Run(t, func(s *et.Stack) {
				s.Config[key] = et.Secret{Value: "a/b+" + marker}
				s.Inject(core.Fault{Kind: core.Echo})
				exercise(s, f, launch, f.Minimal, f.Minimal)
			})
		}
	})
}

func TestKeysFromSecretConfigurationSign(t *testing.T) {
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		et.Run(t, func(s *et.Stack) {
			s.Outside("ram", "CreateAccessKey", et.Inputs{"AccessKeyId": "second", "AccessKeySecret": "other"})
			s.Config["alicloudAccessKey"], s.Config["alicloudSecretKey"] = et.Secret{Value: "second"}, et.Secret{Value: "other"}
			for _, key := range []string{"awsAccessKey", "awsSecretKey", "gcpAccessToken"} {
				s.Config[key] = et.Secret{Value: "test"}
			}
			want := map[bool]string{true: "second", false: "test"}[strings.HasPrefix(f.Type, "alicloud:")]
			calls := s.Resource(f.Type, "it").Up(f.Minimal).OK().Calls
			assert.False(s.T, slices.ContainsFunc(calls, func(call core.Call) bool { return call.Caller != want }))
		})
	})
}
