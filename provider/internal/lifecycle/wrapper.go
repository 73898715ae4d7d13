package lifecycle

import (
	"context"
	"slices"
	"sync"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi-go-provider/infer"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/redact"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// Resource is an infer resource with infer's defects mended. Left alone, infer turns unknowns into zeros, moves or
// drops secret marks four levels down, truncates fractions, rejects its own state when a required list is empty, and
// overwrites ignored inputs with outputs. So it only ever sees plain values that are certain to decode: the marks
// come off before each call and go back on after it.
type Resource struct {
	infer.InferredResource
	about
	// Inputs and Outputs are the field tables.
	Inputs, Outputs *fields.Field

	idFromInputs bool
	schema       func() (described, error)
}

// New makes a resource from its Spec.
func New[A, S, X any](spec Spec[A, S, X]) *Resource {
	c := &controller[A, S, X]{Spec: spec, table: fields.TableOf[A](), outputs: fields.Of[S]()}
	r := &Resource{
		InferredResource: infer.Resource[*controller[A, S, X], A, S](c),
		about:            about{spec.Module, spec.Name, spec.Noun, spec.Description, spec.Source},
		Inputs:           c.table.Field,
		Outputs:          c.outputs,
		idFromInputs:     spec.IDFromInputs,
	}
	r.schema = sync.OnceValues(r.describe)
	return r
}

// call is one request with its marks taken off.
type call struct {
	*request
	inputs, state fields.Conformed
	table         *fields.Field
}

func (r *Resource) begin(ctx context.Context, urn resource.URN, inputs, state property.Map, ignored []string) (context.Context, call) {
	c := call{inputs: r.Inputs.Conform(inputs), state: r.Outputs.Conform(state), table: r.Outputs}
	c.request = &request{
		urn: urn, unknown: c.inputs.Unknown, problems: c.inputs.Problems, importing: state.Len() == 0,
		secrets: redact.New(slices.Concat(c.inputs.SecretTexts, c.state.SecretTexts)...),
	}
	for _, text := range ignored {
		if path, err := resource.ParsePropertyPath(text); err == nil {
			c.ignored = append(c.ignored, plan.Path(path))
		}
	}
	logger := p.GetLogger(ctx)
	ctx = wait.WithProgress(ctx, func(line string) { logger.InfoStatus(c.secrets.Text(line)) })
	return context.WithValue(ctx, requestKey{}, c.request), c
}

// Check implements the engine's Check.
func (r *Resource) Check(ctx context.Context, req p.CheckRequest) (p.CheckResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, nil)
	req.Inputs, req.State = c.inputs.Values, c.state.Values
	resp, err := r.InferredResource.Check(ctx, req)
	resp.Inputs = markSecrets(markUnknown(resp.Inputs, c.unknown), r.Inputs, c.inputs.Secret, redact.New())
	for i := range resp.Failures {
		resp.Failures[i].Reason = c.secrets.Text(resp.Failures[i].Reason)
	}
	return resp, c.secrets.Error(err)
}

// Diff implements the engine's Diff.
func (r *Resource) Diff(ctx context.Context, req p.DiffRequest) (p.DiffResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	req.Inputs, req.State, req.IgnoreChanges = c.inputs.Values, c.state.Values, nil
	resp, err := r.InferredResource.Diff(ctx, req)
	if err != nil {
		return resp, c.secrets.Error(err)
	}
	return c.guardSecrets(resp), nil
}

// Create implements the engine's Create.
func (r *Resource) Create(ctx context.Context, req p.CreateRequest) (p.CreateResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Properties, property.Map{}, nil)
	req.Properties = c.inputs.Values
	resp, err := r.InferredResource.Create(ctx, req)
	if r.idFromInputs {
		resp.ID = c.secrets.Text(resp.ID)
	}
	resp.Properties = c.outputs(resp.Properties)
	return resp, c.failure(resp.PartialState, err)
}

// Read implements the engine's Read.
func (r *Resource) Read(ctx context.Context, req p.ReadRequest) (p.ReadResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.Properties, nil)
	req.Inputs, req.Properties = c.inputs.Values, c.state.Values
	resp, err := r.InferredResource.Read(ctx, req)
	if err != nil || resp.ID == "" {
		return p.ReadResponse{}, c.secrets.Error(err)
	}
	c.inputs.Secret = followSecrets(c.inputs.Secret, c.state.Values, resp.Properties)
	resp.Inputs = markSecrets(resp.Inputs, r.Inputs, c.inputs.Secret, c.secrets)
	resp.Properties = c.outputs(resp.Properties)
	return resp, nil
}

// Update implements the engine's Update.
func (r *Resource) Update(ctx context.Context, req p.UpdateRequest) (p.UpdateResponse, error) {
	ctx, c := r.begin(ctx, req.Urn, req.Inputs, req.State, req.IgnoreChanges)
	req.Inputs, req.State, req.IgnoreChanges = c.inputs.Values, c.state.Values, nil
	resp, err := r.InferredResource.Update(ctx, req)
	resp.Properties = c.outputs(resp.Properties)
	return resp, c.failure(resp.PartialState, err)
}

// Delete implements the engine's Delete.
func (r *Resource) Delete(ctx context.Context, req p.DeleteRequest) error {
	ctx, c := r.begin(ctx, req.Urn, req.OldInputs, req.Properties, nil)
	req.Properties = c.state.Values
	return c.secrets.Error(r.InferredResource.Delete(ctx, req))
}

func (c call) failure(partial *p.InitializationFailed, err error) error {
	if partial != nil {
		partial.Reasons = ptr.Map(partial.Reasons, c.secrets.Text)
	}
	return c.secrets.Error(err)
}
