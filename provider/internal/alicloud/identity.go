package alicloud

import (
	"context"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/identity"
)

// Caller tells whose account the client acts in.
func (c *Client) Caller(region string) *identity.Caller { return c.identity.In(region) }

func (c *Client) askIdentity(ctx context.Context, region string) (string, error) {
	var reply struct {
		AccountID string `json:"AccountId"`
	}
	err := c.API(sts, region).Call(ctx, "GetCallerIdentity", Params{}, &reply)
	return reply.AccountID, err
}
