// Package adapter puts a reconciler behind Pulumi's provider protocol. It handles secrets, unknowns, names, the schema
// and panics, so that nothing behind it sees anything but plain values.
package adapter

import (
	"context"
	"sync"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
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

// Settings are the provider's settings that the lifecycle of a resource follows.
type Settings struct {
	SkipCreationTag bool
	DefaultTags     DefaultTags
	reconcile.Settings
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
	// Settings is called once the provider is configured.
	Settings func() Settings

	noun string
	// typed returns the resource that decodes one call for the reconciler.
	typed  func(*call) infer.InferredResource
	diff   func(c *call, id string) (p.DiffResponse, error)
	schema func() (described[pschema.ResourceSpec], error)
	names  notes[nameNote]
}

// New adapts a resource.
func New[A, S, C any](kind reconcile.Resource[A, S, C], schema Schema) *Resource {
	reconciler := reconcile.New(kind)
	r := &Resource{Schema: schema, Inputs: reconciler.Inputs.Field, Outputs: reconciler.Outputs, noun: reconciler.Noun}
	r.Settings = func() Settings { return Settings{} }
	histories := &notes[history[A, S]]{}
	control := func(c *call) *controller[A, S, C] { return &controller[A, S, C]{reconciler, c, &r.names, histories} }
	r.typed = func(c *call) infer.InferredResource { return infer.Resource[*controller[A, S, C], A, S](control(c)) }
	r.diff = func(c *call, id string) (p.DiffResponse, error) { return control(c).diff(id) }
	r.InferredResource, r.schema = r.typed(nil), sync.OnceValues(r.describe)
	return r
}

// call is one request with its secret and unknown marks taken off. It is the reconciler's log too.
type call struct {
	urn           resource.URN
	inputs, state conformed
	// recorded holds the old outputs in a Check, whose state is only the old inputs.
	recorded conformed
	// previous holds the inputs of the last update, if a program gave them.
	previous property.Map
	// imported says that the old inputs of a Check are those of an import.
	imported bool
	settings Settings
	tags     tagging
	outputs  *fields.Field
	ignored  plan.Paths
	secrets  *secrets
	logger   p.Logger
	hushed   bool
	// unknownOutputs is set by a preview, and optedIn by a read whose inputs hold an optin one.
	unknownOutputs []string
	optedIn        bool
}

func (c *call) say(log func(string), message string) {
	if !c.hushed {
		log(c.Censor(message))
	}
}

func (c *call) Info(message string)         { c.say(c.logger.Info, message) }
func (c *call) Warn(message string)         { c.say(c.logger.Warning, message) }
func (c *call) Censor(text string) string   { return c.secrets.texts.Load().Text(text) }
func (c *call) censorError(err error) error { return c.secrets.texts.Load().Error(err) }

func (c *call) Observed(state any) {
	if len(c.secrets.paths) > 0 {
		c.secrets.follow(c.outputs, c.outputs.Tree(state))
	}
}

func (r *Resource) begin(ctx context.Context, urn resource.URN, inputs, state property.Map, ignored []string) (context.Context, *call) {
	c := &call{urn: urn, settings: r.settings(), tags: newTagging(inputs, state), outputs: r.Outputs}
	c.inputs, c.state = conform(r.Inputs, joinTags(inputs)), conform(r.Outputs, joinTags(state))
	c.logger = p.GetLogger(context.WithoutCancel(ctx))
	c.secrets = newSecrets(r.Outputs, c.inputs, c.state)
	for _, text := range ignored {
		if path, err := resource.ParsePropertyPath(text); err == nil {
			c.ignored = append(c.ignored, c.tags.ignoring(withWildcards(path), c.inputs.Values.Get(ownTags), c.state.Values.Get(ownTags))...)
		}
	}
	return wait.WithProgress(ctx, func(line string) { c.logger.InfoStatus(c.Censor(line)) }), c
}

func (r *Resource) settings() Settings {
	settings := r.Settings()
	if r.Outputs.Member(allTags) == nil {
		settings.DefaultTags = DefaultTags{}
	}
	settings.DefaultTagKeys = keysOf(settings.DefaultTags.Tags)
	return settings
}

// importedKey marks inputs that an import wrote. No program has set those, so none has taken charge of an optin one.
// The next Check drops it.
const importedKey = "__imported"

func (r *Resource) programmed(old property.Map) property.Map {
	if _, imported := old.GetOk(importedKey); imported {
		return property.Map{}
	}
	return conform(r.Inputs, old).Values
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
	ctx, c := r.begin(ctx, req.Urn, r.settings().DefaultTags.addTo(req.Inputs), req.State, nil)
	_, c.imported = req.State.GetOk(importedKey)
	whole, _ := ctx.Value(checkKey{}).(*rpc.CheckRequest)
	r.name(c, naming{whole.GetRandomSeed(), whole.GetAutonaming()})
	if c.recorded = c.state; whole.GetOldOutputs() != nil { // Older engines send none.
		outputs, err := plugin.UnmarshalProperties(whole.GetOldOutputs(), plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true})
		if err != nil {
			return p.CheckResponse{}, err
		}
		c.recorded = conform(r.Outputs, joinTags(resource.FromResourcePropertyMap(outputs)))
		c.secrets = newSecrets(r.Outputs, c.inputs, c.state, c.recorded)
	}
	req.Inputs, req.State = c.inputs.Values, c.state.Values
	if !c.state.Given {
		req.State = property.Map{}
	}
	resp, err := guarded(ctx, r.typed(c).Check, req)
	resp.Inputs = c.tags.splitInputs(markSecrets(markUnknown(resp.Inputs, c.inputs.Unknown), r.Inputs, c.inputs.Secret, redact.New()))
	for i := range resp.Failures {
		resp.Failures[i].Reason = c.Censor(resp.Failures[i].Reason)
	}
	return resp, c.censorError(err)
}

// Diff implements the engine's Diff.
func (r *Resource) Diff(ctx context.Context, req p.DiffRequest) (resp p.DiffResponse, err error) {
	_, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	c.previous = r.programmed(req.OldInputs)
	err = reconcile.Guard(func() error { resp, err = r.diff(c, req.ID); return err })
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
	c.secrets = newSecrets(r.Outputs, c.inputs, c.state, c.settings.DefaultTags.secret(req.Inputs.Get(ownTags)))
	_, imported := req.Inputs.GetOk(importedKey)
	req.Inputs, req.Properties = c.inputs.Values, c.state.Values
	resp, err := guarded(ctx, r.typed(c).Read, req)
	if err != nil || resp.ID == "" {
		return p.ReadResponse{}, c.censorError(err)
	}
	if !c.state.Given {
		c.tags, imported = c.settings.DefaultTags.found(resp.Properties), true
	}
	resp.Properties, resp.Inputs = c.markOutputs(resp.Properties), c.tags.splitInputs(c.secrets.mark(r.Outputs, resp.Inputs))
	if imported && c.optedIn {
		resp.Inputs = resp.Inputs.Set(importedKey, property.New(true))
	}
	return resp, nil
}

// Update implements the engine's Update.
func (r *Resource) Update(ctx context.Context, req p.UpdateRequest) (p.UpdateResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	c.previous = r.programmed(req.OldInputs)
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
