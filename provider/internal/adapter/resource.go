// Package adapter puts a reconciler behind Pulumi's provider protocol. It handles secrets, unknowns, names, the schema
// and panics, so that nothing behind it sees anything but plain values.
package adapter

import (
	"context"
	"io/fs"
	"sync"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/redact"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// Schema is how a resource appears in the package's schema.
type Schema struct {
	// Module and Name make the token.
	Module, Name string
	// Description is Markdown. Source holds the Go files whose doc comments describe the types and properties.
	Description string
	Source      fs.FS
	// IDFromInputs says that the ID is spelt out of inputs. Secrets are then blanked in it, so nothing may parse it.
	IDFromInputs bool
}

// Resource is an infer resource with infer's defects mended. Left alone, infer turns unknowns into zeros, moves or
// drops secret marks four levels down, truncates fractions, rejects its own state when a required list is empty, and
// overwrites ignored inputs with outputs. So it only ever sees plain values that are certain to decode: the marks
// come off before each call and go back on after it.
type Resource struct {
	infer.InferredResource
	Schema
	// Inputs and Outputs are the field tables.
	Inputs, Outputs *fields.Field
	// SkipCreationTag gives the setting of that name, once the provider is configured.
	SkipCreationTag func() bool

	noun string
	// typed returns the resource that decodes one call for the reconciler.
	typed  func(*call) infer.InferredResource
	schema func() (described, error)
	names  notes[nameNote]
}

// New adapts a resource.
func New[A, S, C any](kind reconcile.Resource[A, S, C], schema Schema) *Resource {
	reconciler := reconcile.New(kind)
	r := &Resource{Schema: schema, Inputs: reconciler.Inputs.Field, Outputs: reconciler.Outputs, noun: reconciler.Noun}
	r.SkipCreationTag = func() bool { return false }
	histories := &notes[history[A, S]]{}
	r.typed = func(c *call) infer.InferredResource {
		return infer.Resource[*controller[A, S, C], A, S](&controller[A, S, C]{reconciler, c, &r.names, histories, r.SkipCreationTag})
	}
	r.InferredResource, r.schema = r.typed(nil), sync.OnceValues(r.describe)
	return r
}

// call is one request with its secret and unknown marks taken off. It is the reconciler's log too.
type call struct {
	urn           resource.URN
	inputs, state conformed
	// recorded holds the old outputs in a Check, whose state is only the old inputs.
	recorded conformed
	outputs  *fields.Field
	ignored  plan.Paths
	secrets  *secrets
	logger   p.Logger
	// unknownOutputs is set by a preview.
	unknownOutputs []string
}

func (c *call) Info(message string)         { c.logger.Info(c.Censor(message)) }
func (c *call) Warn(message string)         { c.logger.Warning(c.Censor(message)) }
func (c *call) Censor(text string) string   { return c.secrets.texts.Load().Text(text) }
func (c *call) censorError(err error) error { return c.secrets.texts.Load().Error(err) }

func (c *call) Observed(state any) {
	if len(c.secrets.paths) > 0 {
		c.secrets.follow(c.outputs, c.outputs.Tree(state))
	}
}

func (r *Resource) begin(ctx context.Context, urn resource.URN, inputs, state property.Map, ignored []string) (context.Context, *call) {
	c := &call{urn: urn, inputs: conform(r.Inputs, inputs), state: conform(r.Outputs, state), outputs: r.Outputs}
	c.logger = p.GetLogger(context.WithoutCancel(ctx))
	c.secrets = newSecrets(r.Outputs, c.inputs, c.state)
	for _, text := range ignored {
		if path, err := resource.ParsePropertyPath(text); err == nil {
			c.ignored = append(c.ignored, withWildcards(path))
		}
	}
	return wait.WithProgress(ctx, func(line string) { c.logger.InfoStatus(c.Censor(line)) }), c
}

// withWildcards reads a path from a resource option, which is the only place where "*" is more than a key.
func withWildcards(path resource.PropertyPath) plan.Path {
	return ptr.Map(path, func(element any) any {
		if element == "*" {
			return plan.Wildcard{}
		}
		return element
	})
}

// Check implements the engine's Check.
func (r *Resource) Check(ctx context.Context, req p.CheckRequest) (p.CheckResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, nil)
	whole, _ := ctx.Value(checkKey{}).(*rpc.CheckRequest)
	r.name(c, naming{whole.GetRandomSeed(), whole.GetAutonaming()})
	if c.recorded = c.state; whole.GetOldOutputs() != nil { // Older engines send none.
		outputs, err := plugin.UnmarshalProperties(whole.GetOldOutputs(), plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true})
		if err != nil {
			return p.CheckResponse{}, err
		}
		c.recorded = conform(r.Outputs, resource.FromResourcePropertyMap(outputs))
		c.secrets = newSecrets(r.Outputs, c.inputs, c.state, c.recorded)
	}
	req.Inputs, req.State = c.inputs.Values, c.state.Values
	if !c.state.Given {
		req.State = property.Map{}
	}
	resp, err := guarded(ctx, r.typed(c).Check, req)
	resp.Inputs = markSecrets(markUnknown(resp.Inputs, c.inputs.Unknown), r.Inputs, c.inputs.Secret, redact.New())
	for i := range resp.Failures {
		resp.Failures[i].Reason = c.Censor(resp.Failures[i].Reason)
	}
	return resp, c.censorError(err)
}

// Diff implements the engine's Diff.
func (r *Resource) Diff(ctx context.Context, req p.DiffRequest) (p.DiffResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	req.Inputs, req.State, req.IgnoreChanges = c.inputs.Values, c.state.Values, nil
	resp, err := guarded(ctx, r.typed(c).Diff, req)
	return resp, c.censorError(err)
}

// Create implements the engine's Create.
func (r *Resource) Create(ctx context.Context, req p.CreateRequest) (p.CreateResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Properties, property.Map{}, nil)
	req.Properties = c.inputs.Values
	resp, err := guarded(ctx, r.typed(c).Create, req)
	if r.IDFromInputs {
		resp.ID = c.Censor(resp.ID)
	}
	resp.Properties = c.markOutputs(resp.Properties)
	return resp, c.failure(resp.PartialState, err)
}

// Read implements the engine's Read.
func (r *Resource) Read(ctx context.Context, req p.ReadRequest) (p.ReadResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.Properties, nil)
	if req.Properties.Equals(req.Inputs) {
		c.state.Given = false // A `get` passes what the program knows as both. That is no state to refresh.
	}
	req.Inputs, req.Properties = c.inputs.Values, c.state.Values
	resp, err := guarded(ctx, r.typed(c).Read, req)
	if err != nil || resp.ID == "" {
		return p.ReadResponse{}, c.censorError(err)
	}
	resp.Properties, resp.Inputs = c.markOutputs(resp.Properties), c.secrets.mark(r.Outputs, resp.Inputs)
	return resp, nil
}

// Update implements the engine's Update.
func (r *Resource) Update(ctx context.Context, req p.UpdateRequest) (p.UpdateResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	req.Inputs, req.State, req.IgnoreChanges = c.inputs.Values, c.state.Values, nil
	resp, err := guarded(ctx, r.typed(c).Update, req)
	resp.Properties = c.markOutputs(resp.Properties)
	return resp, c.failure(resp.PartialState, err)
}

// Delete implements the engine's Delete.
func (r *Resource) Delete(ctx context.Context, req p.DeleteRequest) error {
	ctx, c := r.begin(ctx, req.Urn, req.OldInputs, req.Properties, nil)
	req.Properties = c.state.Values
	return c.censorError(reconcile.Guard(func() error { return r.typed(c).Delete(ctx, req) }))
}

func (c *call) failure(partial *p.InitializationFailed, err error) error {
	if partial != nil {
		partial.Reasons = ptr.Map(partial.Reasons, c.Censor)
	}
	return c.censorError(err)
}
