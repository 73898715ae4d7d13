//go:build cli

package cli

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

func TestDefaultTagsFromStackConfiguration(t *testing.T) {
	t.Parallel()
	const secret = "cost-centre-4711"
	p := NewProject(t, "")
	p.Run("config", "set", "--path", "clusters:alicloudDefaultTags.floor", "3")
	p.Run("config", "set", "--path", "--secret", "clusters:awsDefaultTags.payer", secret)
	p.Program(et.Inputs{
		"web":   Resource(fixtures.AlicloudInstance.Type, fixtures.AlicloudInstance.Minimal.With("tags.role", "web")),
		"spark": Resource(fixtures.AwsEmr.Type, fixtures.AwsEmr.Minimal.With("tags.client", "${web.id}")),
	})
	plan := filepath.Join(t.TempDir(), "plan.json")
	p.Env = append(p.Env, "PULUMI_EXPERIMENTAL=true")
	printed := p.Run("preview", "--diff", "--save-plan", plan) + p.Up("--plan", plan)
	assert.Equal(t, "map[floor:3 role:web]", p.State("web").Text("outputs.tagsAll"))
	assert.Equal(t, "map[role:web]", p.State("web").Text("outputs.tags"))
	assert.Contains(t, p.Run("stack", "export", "--show-secrets"), secret)
	p.Run("refresh", "--yes", "--skip-preview", "--expect-no-changes")
	p.Unchanged()

	p.Run("config", "set", "--path", "clusters:alicloudDefaultTags.floor", "4")
	p.Run("config", "rm", "clusters:awsDefaultTags")
	previewed := p.Run("preview", "--diff", "--save-plan", plan)
	assert.Regexp(t, `(?s)~ tagsAll: \{\s+~ floor: "3" => "4"`, previewed)
	printed += previewed + fmt.Sprint(p.States())
	assert.ElementsMatch(t, []string{"TagResources", "RemoveTags"}, p.Writes(func() { printed += p.Up("--plan", plan) }))
	assert.NotContains(t, printed, secret)
	p.Unchanged()
	p.Destroy()
}
