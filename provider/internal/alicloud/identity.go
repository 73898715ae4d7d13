package alicloud

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/identity"
)

// Caller tells whose account the client acts in.
func (c *Client) Caller(region string) *identity.Caller { return c.identity.In(region) }

func (c *Client) askIdentity(ctx context.Context, region string) (string, error) {
	keys, err := c.keys.current(ctx, region)
	if err != nil {
		return "", err
	}
	return c.API(sts, region).accountOf(ctx, keys)
}

func (a API) accountOf(ctx context.Context, k keys) (string, error) {
	var reply struct {
		AccountID string `json:"AccountId"`
	}
	if err := a.callAs(ctx, k, "GetCallerIdentity", Params{}, &reply); err != nil {
		return "", err
	} else if reply.AccountID == "" {
		return "", errors.New("GetCallerIdentity: the reply names no account")
	}
	return reply.AccountID, nil
}

func (a API) requireAccount(ctx context.Context, k keys, wanted string) error {
	account, err := a.accountOf(ctx, k)
	if err == nil && account != wanted {
		return fmt.Errorf("%s and %s", account, wanted)
	}
	return err
}
