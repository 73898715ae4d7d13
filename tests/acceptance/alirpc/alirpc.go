// Package alirpc makes plain signed calls to Alibaba Cloud. It repeats nothing, so its caller sees every answer.
package alirpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth/credentials"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/requests"
)

// The versions of the products' APIs. A request names its product by nothing else.
const (
	EMR = "2021-03-20"
	ECS = "2014-05-26"
	SLB = "2014-05-15"
	STS = "2015-04-01"
)

// Params are flattened already, as in "Tag.1.Key".
type Params map[string]string

// Client calls one product in one region.
type Client struct {
	HTTP                 *http.Client
	URL, Version, Region string
	KeyID, Secret, Token string
}

// Error is a refusal.
type Error struct {
	Action        string `json:"-"`
	Status        int    `json:"-"`
	Code, Message string
}

func (e *Error) Error() string { return e.Action + ": " + e.Code + ": " + e.Message }

// Call decodes the answer into reply, unless that is nil.
func (c Client) Call(ctx context.Context, action string, params Params, reply any) error {
	status, body, err := c.send(ctx, action, params)
	if signed, ok := errors.AsType[*url.Error](err); ok {
		err = signed.Err // The URL holds the token.
	}
	refusal := &Error{Action: action, Status: status}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", action, err)
	case status == http.StatusOK && reply == nil:
		return nil
	case status == http.StatusOK:
		return json.Unmarshal(body, reply)
	case json.Unmarshal(body, refusal) != nil || refusal.Code == "":
		return fmt.Errorf("%s: HTTP %d without an error code", action, status)
	case refusal.Code == "SignatureDoesNotMatch" || refusal.Code == "IncompleteSignature":
		refusal.Message = "the signature was refused" // The cloud's own text quotes the token.
	}
	return refusal
}

func (c Client) send(ctx context.Context, action string, params Params) (status int, body []byte, _ error) {
	address, err := url.Parse(c.URL)
	if err != nil {
		return 0, nil, err
	}
	signed := &requests.RpcRequest{}
	signed.InitWithApiInfo("", c.Version, action, "", "")
	signed.Scheme, signed.Domain, signed.FormParams = address.Scheme, address.Host, params
	if err := auth.Sign(signed, nil, c.Region, credentials.NewStaticSTSCredentialsProvider(c.KeyID, c.Secret, c.Token)); err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, signed.BuildUrl(), signed.GetBodyReader())
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", requests.Form)
	response, err := c.HTTP.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}
