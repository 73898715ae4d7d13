package emrcluster

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (s session) scripts(ctx context.Context) ([]liveScript, error) {
	return list[liveScript](ctx, s, "ListScripts", s.scriptParams(alicloud.Params{}), "Scripts")
}

func (s session) scriptParams(params alicloud.Params) alicloud.Params {
	params["ScriptType"] = "BOOTSTRAP"
	return s.params(params)
}

// untilListed makes a write wait for the list, so that the next plan does not match scripts against one that is out of date.
func (s session) untilListed(w write, listed bool, match func(liveScript) bool) []write {
	w.Patience = 2 * time.Minute
	w.Look = func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		if !attempt.Sent {
			return reconcile.Absent("not sent"), nil
		}
		scripts, err := s.scripts(ctx)
		return reconcile.LandedIf(slices.ContainsFunc(scripts, match) == listed, "the list of scripts is unchanged"), err
	}
	return []write{w}
}

type deleteScript struct{ ID string }

func (a deleteScript) Writes(s session) []write {
	// The script is unknown if an earlier attempt got through.
	w := s.emr.Set("DeleteScript", s.scriptParams(alicloud.Params{"ScriptId": a.ID}), "InvalidParameter.ClusterScript")
	return s.untilListed(w, false, func(live liveScript) bool { return live.ScriptID == a.ID })
}

type updateScript struct {
	ID     string
	Script BootstrapScript
}

func (a updateScript) Writes(s session) []write {
	script := a.Script
	script.ScriptArgs = new(ptr.Value(script.ScriptArgs))
	w := s.emr.Set("UpdateScript", s.scriptParams(alicloud.Params{"ScriptId": a.ID, "Script": alicloud.JSON(script)}))
	return s.untilListed(w, true, func(live liveScript) bool {
		return live.ScriptID == a.ID && live.ScriptName == script.ScriptName && live.ScriptPath == script.ScriptPath
	})
}

type appendScripts struct {
	// After lists the IDs of the scripts that come first.
	After   []string
	Scripts []BootstrapScript
}

func (a appendScripts) Writes(s session) []write {
	w := s.emr.Transition("CreateScript", s.scriptParams(alicloud.Params{"Scripts": a.Scripts}), nil)
	w.Once, w.From = true, strings.Join(a.After, ",")
	return s.untilListed(w, true, func(live liveScript) bool {
		return live.ScriptName == a.Scripts[0].ScriptName && !slices.Contains(a.After, live.ScriptID)
	})
}
