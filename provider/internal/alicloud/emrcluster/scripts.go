package emrcluster

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// scripts plans the fewest edits. EMR runs scripts in the order of their creation, so a script can be rewritten where
// it stands, deleted or appended, but not moved. Deletions come first, which keeps the count within the limit.
func (p planner) scripts() {
	if !p.Differs("bootstrapScripts") {
		return
	}
	have, want := p.have.BootstrapScripts, p.want.BootstrapScripts
	kept, _ := keepScripts(have, want)
	id := func(i int) string {
		if i < len(p.have.BootstrapScriptIDs) {
			return p.have.BootstrapScriptIDs[i]
		}
		return strconv.Itoa(i) // The cluster has not been observed yet, so this is only a preview.
	}
	for i, script := range have {
		if !slices.Contains(kept, i) {
			p.Add(step{Key: "delete script " + id(i), Text: fmt.Sprintf("delete bootstrap script %q", script.ScriptName), Action: deleteScript{id(i)}})
		}
	}
	for position, i := range kept {
		if old, script := have[i], want[position]; !reflect.DeepEqual(old, script) {
			text := fmt.Sprintf("update bootstrap script %q", script.ScriptName)
			if old.ScriptName != script.ScriptName {
				text = fmt.Sprintf("put bootstrap script %q in the place of %q", script.ScriptName, old.ScriptName)
			}
			p.Add(step{Key: "update script " + id(i), Text: text, Action: updateScript{id(i), script}})
		}
	}
	if added := want[len(kept):]; len(added) > 0 {
		names := ptr.Map(added, func(script BootstrapScript) string { return strconv.Quote(script.ScriptName) })
		after := strings.Join(ptr.Map(kept, id), ",")
		p.Add(step{
			Key: "add bootstrap scripts", From: after,
			Text: "add bootstrap script " + strings.Join(names, ", "), Action: appendScripts{after, added},
		})
	}
	p.Affects("bootstrapScriptIds")
}

// keepScripts chooses which of have become the first scripts of want, so that the fewest are touched.
// With ten scripts at most, trying every choice is quick.
func keepScripts(have, want []BootstrapScript) (kept []int, touched int) {
	if len(have) == 0 || len(want) == 0 {
		return nil, len(have) + len(want)
	}
	shift := func(indices []int) []int { return ptr.Map(indices, func(i int) int { return i + 1 }) }
	rest, ifKept := keepScripts(have[1:], want[1:])
	if !reflect.DeepEqual(have[0], want[0]) {
		ifKept++
		if others, ifDeleted := keepScripts(have[1:], want); ifDeleted+1 <= ifKept {
			return shift(others), ifDeleted + 1
		}
	}
	return append([]int{0}, shift(rest)...), ifKept
}

type liveScript struct {
	ScriptID string
	BootstrapScript
}

func (s session) scripts(ctx context.Context) ([]liveScript, error) {
	return alicloud.List[liveScript](ctx, s.emr, "ListScripts", s.scriptParams(alicloud.Params{}), "Scripts")
}

func (s session) scriptParams(params alicloud.Params) alicloud.Params {
	params["ScriptType"] = "BOOTSTRAP"
	return s.params(params)
}

// awaitScripts keeps the next plan from matching scripts against a list that is out of date.
func (s session) awaitScripts(ctx context.Context, shown func([]liveScript) bool) error {
	return wait.AtMost(ctx, alicloud.ShowLimit, "the list of scripts", func(ctx context.Context) (string, error) {
		scripts, err := s.scripts(ctx)
		if err != nil || shown(scripts) {
			return wait.Done, err
		}
		return "not updated yet", nil
	})
}

type deleteScript struct{ ID string }

func (a deleteScript) apply(ctx context.Context, s session) error {
	// The script is unknown if an earlier attempt got through; the list has the last word.
	err := s.emr.Call(ctx, "DeleteScript", s.scriptParams(alicloud.Params{"ScriptId": a.ID}), nil)
	if err != nil && !alicloud.HasCode(err, "InvalidParameter.ClusterScript") {
		return err
	}
	return s.awaitScripts(ctx, func(scripts []liveScript) bool {
		return !slices.ContainsFunc(scripts, func(script liveScript) bool { return script.ScriptID == a.ID })
	})
}

type updateScript struct {
	ID     string
	Script BootstrapScript
}

func (a updateScript) apply(ctx context.Context, s session) error {
	script := a.Script
	script.ScriptArgs = new(ptr.Value(script.ScriptArgs))
	if err := s.emr.Call(ctx, "UpdateScript", s.scriptParams(alicloud.Params{"ScriptId": a.ID, "Script": alicloud.JSON(script)}), nil); err != nil {
		return err
	}
	return s.awaitScripts(ctx, func(scripts []liveScript) bool {
		return slices.ContainsFunc(scripts, func(live liveScript) bool {
			return live.ScriptID == a.ID && live.ScriptName == script.ScriptName && live.ScriptPath == script.ScriptPath
		})
	})
}

type appendScripts struct {
	// After lists the IDs of the scripts that come first.
	After   string
	Scripts []BootstrapScript
}

func (a appendScripts) apply(ctx context.Context, s session) error {
	return alicloud.WhenFree(ctx, func() error {
		return s.Once(a.After, func() error {
			return s.emr.CallOnce(ctx, "CreateScript", s.scriptParams(alicloud.Params{"Scripts": a.Scripts}), nil)
		})
	})
}
