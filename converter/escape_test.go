package converter

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// hostile forges a line, clears the screen in two ways, reverses the text after it, and has the CLI colour it.
const hostile = "\nforged\r\x1b[2J\u009b2J\u202e<{%fg 1%}>"

func assertHarmless(t *testing.T, printed string) {
	t.Helper()
	assert.NotRegexp(t, `(?m)^forged|[\r\x1b\x{9b}\x{202e}]|<\{%`, printed)
}

// Each string of each sample is spoilt in turn.
func TestControlCharactersAreNeverPrinted(t *testing.T) {
	quoted, err := json.Marshal(hostile)
	require.NoError(t, err)
	for _, sample := range []string{"terraform.json", "export.json"} {
		content, shown := testdata(t, sample), 0
		for _, at := range regexp.MustCompile(`(?m)",?$`).FindAllStringIndex(content, -1) {
			imports, report, err := convert(t, content[:at[0]]+string(quoted[1:len(quoted)-1])+content[at[0]:])
			require.NoError(t, err)
			assertHarmless(t, report)
			for _, resource := range imports {
				assertHarmless(t, resource.Id+resource.Name+resource.LogicalName)
			}
			shown += strings.Count(report, `\x0aforged\x0d\x1b[2J`)
		}
		assert.NotZero(t, shown)
	}

	_, _, err = convert(t, `{"version": 3, "deployment": {"resources": [{"urn": `+string(quoted)+`}]}}`)
	require.ErrorContains(t, err, `\x0aforged`)
	assertHarmless(t, err.Error())
	_, err = (&plugin{}).ConvertState(t.Context(), &pulumirpc.ConvertStateRequest{Args: []string{hostile}})
	require.ErrorContains(t, err, `\x0aforged`)
	assertHarmless(t, err.Error())
}

func throughShell(t *testing.T, shell, text string) string {
	t.Helper()
	received, err := exec.Command(shell, "-c", "printf %s "+printable(shellWord(text))).Output()
	require.NoError(t, err)
	return string(received)
}

func TestAddressesSurviveTheShell(t *testing.T) {
	for key, want := range map[string]string{
		"o'neil":      `a.b["o'neil"]`,
		`say "hi"`:    `a.b["say \"hi\""]`,
		"${HOME}":     `a.b["$${HOME}"]`,
		"杭州 *":        `a.b["杭州 *"]`,
		"one\ntwo\a1": `a.b["one\ntwo\U000000071"]`,
	} {
		assert.Equal(t, want, throughShell(t, "sh", "a.b"+indexSuffix(key)))
	}
}

func TestURNsSurviveTheShell(t *testing.T) {
	urn := `urn:pulumi:prod::data::acme:index:Team$aws:emr/cluster:Cluster::o'neil\n`
	assert.Equal(t, urn+hostile, throughShell(t, "bash", urn+hostile))
	assert.NotEqual(t, urn, throughShell(t, "bash", urn+"\x00-other"), "the command would release another resource")
}
