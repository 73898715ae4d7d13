package enginetest

import (
	"context"
	"errors"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/pulumi-clusters/pulumi-clusters/provider"
)

// Invoke calls a function such as "aws:getEmrClusters". Its answer is in Result.Previewed.
func (s *Stack) Invoke(function string, args Inputs) *Result {
	defer s.startPlugin()()
	result, token, before := &Result{t: s.T}, provider.Name+":"+function, s.World.CallCount()
	ctx := context.WithValue(context.Background(), resultKey{}, result)
	resp, err := s.plugin().Invoke(ctx, &rpc.InvokeRequest{Tok: token, Args: marshal(args.properties(true))})
	for _, failure := range resp.GetFailures() {
		err = errors.Join(err, errors.New(failure.Reason))
	}
	result.Err, result.Previewed, result.Calls = err, plain(unmarshal(resp.GetReturn())), s.World.CallsSince(before)
	result.checkPermissions(token)
	return result.Wrote()
}
