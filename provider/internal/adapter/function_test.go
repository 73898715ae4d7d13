package adapter

import (
	"context"
	"errors"
	"testing"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
)

type (
	search struct {
		Name  string `pulumi:"name"`
		Limit *int   `pulumi:"limit,optional" field:"default=2,min=0"`
	}
	matches struct {
		Names []string `pulumi:"names"`
	}
)

func (s search) Validate(r *plan.Review) {
	if s.Name == "illegal" {
		r.Refuse(plan.At("name"), "%s is not allowed", s.Name)
	}
}

func find(_ context.Context, s search) (found matches, _ error) {
	if s.Name == "unreachable" {
		return found, errors.New("no answer for " + s.Name)
	}
	for range *s.Limit {
		found.Names = append(found.Names, s.Name)
	}
	return found, nil
}

func TestAFunctionSeesOnlyPlainValidArguments(t *testing.T) {
	invoke := func(name property.Value, more tree) (p.InvokeResponse, error) {
		return NewFunction(Schema{}, find).Invoke(t.Context(), p.InvokeRequest{Args: raw(more).Set("name", name)})
	}
	a := property.New("a")
	for name, test := range map[string]struct {
		name    property.Value
		more    tree
		names   property.Value
		failure string
	}{
		"defaults are filled in":   {name: a, names: property.New([]property.Value{a, a})},
		"an empty list is there":   {name: a, more: tree{"limit": 0}, names: property.New([]property.Value{})},
		"a secret stays one":       {name: a.WithSecret(true), more: tree{"limit": 1}, names: property.New([]property.Value{a}).WithSecret(true)},
		"an unknown gives nothing": {name: property.New(property.Computed)},
		"the table's rules":        {name: a, more: tree{"limit": 1.5}, failure: "limit: must be a whole number, not 1.5"},
		"its own rules":            {name: property.New("illegal").WithSecret(true), failure: "name: [secret] is not allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			resp, err := invoke(test.name, test.more)
			require.NoError(t, err)
			assert.True(t, test.names.Equals(resp.Return.Get("names")), "%#v", resp.Return)
			if test.failure != "" {
				require.Len(t, resp.Failures, 1)
				assert.Equal(t, test.failure, resp.Failures[0].Reason)
			}
		})
	}
	_, err := invoke(property.New("unreachable").WithSecret(true), nil)
	assert.EqualError(t, err, "no answer for [secret]")
}
