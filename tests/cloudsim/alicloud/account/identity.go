package account

import (
	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/alicloud/rpc"
	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
)

// STS tells a caller whose account this is.
func STS(w *core.World) *rpc.API {
	return &rpc.API{
		Name: "sts-alibaba", Version: "2015-04-01", ThrottleCode: "Throttling.User",
		Things: func() []core.Thing { return nil },
		Actions: map[string]rpc.Action{
			"GetCallerIdentity": rpc.Read(func(rpc.Call, *struct{}) (rpc.Reply, error) {
				return rpc.Reply{
					"AccountId": w.Account(), "IdentityType": "RAMUser", "UserId": "200000000000000001", "PrincipalId": "200000000000000001",
					"Arn": "acs:ram::" + w.Account() + ":user/test",
				}, nil
			}).Regionless(),
		},
	}
}
