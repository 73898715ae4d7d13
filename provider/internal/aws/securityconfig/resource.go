// Package securityconfig is clusters:aws:EmrSecurityConfiguration.
package securityconfig

import (
	"context"
	"embed"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

var (
	//go:embed resource.md
	description string
	//go:embed args.go
	source embed.FS
)

type resource struct{ client func() *aws.Client }

var _ interface {
	reconcile.Exclusive[Args, State]
	reconcile.Replaceable[Args, State]
} = resource{}

// New returns the resource. client is first called when the cloud is needed.
func New(client func() *aws.Client) *adapter.Resource {
	return adapter.New(resource{client}, adapter.Schema{
		Module: "aws", Name: "EmrSecurityConfiguration", Description: description, Source: source, IDFromInputs: true,
	})
}

func (resource) Describe() reconcile.Description {
	const loss = "each cluster that takes its name from it is replaced too, and loses its data"
	return reconcile.Description{Noun: "security configuration", DataLoss: loss, Timeout: 5 * time.Minute}
}

func (resource) Validate(_ context.Context, in reconcile.Inputs[Args]) {
	if !strings.HasPrefix(strings.TrimSpace(in.Args.Configuration), "{") {
		in.Refuse(plan.At("configuration"), `must be a JSON object, such as {"EncryptionConfiguration": {...}}`)
	}
}

func (resource) ParseImportID(importID string) (id string, args Args, err error) {
	args.Region, id, err = reconcile.SplitRegion(importID)
	args.Name = &id
	return id, args, err
}

type session struct {
	*reconcile.Target[State]
	api *aws.API
}

func (r resource) Connect(_ context.Context, t *reconcile.Target[State]) (session, error) {
	api, err := r.client().In(t.State().Region)
	if err == nil {
		t.Caller = api.Caller
		t.Record(func(state *State) { state.Region = &api.Region })
	}
	return session{t, api}, err
}

func (resource) Plan(p *reconcile.Planner[Args, State, session]) {
	if !p.Exists {
		p.Launch(plan.Step[reconcile.Action[session]]{Text: "create the security configuration", Action: create{}}, State{Args: p.Want})
	}
}

func (resource) Collides(have State, declared Args) bool {
	return ptr.Value(declared.Name) == ptr.Value(have.Name) && (declared.Region == nil || *declared.Region == ptr.Value(have.Region))
}

func (r resource) ExplainReplacement(old State, want Args, _ plan.Paths) (e reconcile.Explanation) {
	if r.Collides(old, want) {
		e.Avoid = []string{"EMR deletes none that is in use, so the clusters that depend on it are terminated first, and any other " +
			"cluster that uses it stops the update. Change name too, or leave it unset, to create the new one beside the old."}
	}
	return e
}
