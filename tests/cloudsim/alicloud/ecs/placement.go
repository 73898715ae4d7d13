package ecs

import (
	"cmp"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/alicloud/rpc"
)

// placement holds the settings of a launch that are kept and shown, and have no effect here.
type placement struct {
	DeploymentSetID string `json:"DeploymentSetId"`
	DedicatedHostID string `json:"DedicatedHostId"`
	HTTPTokens      string `json:"HttpTokens" rule:"in=optional|required"`
	AutoReleaseTime string
}

// describePlacement adds them to a listed instance. The metadata options are filled in only on request.
func (p placement) describePlacement(reply rpc.Reply, additional []string) {
	reply["DeploymentSetId"], reply["AutoReleaseTime"] = p.DeploymentSetID, p.AutoReleaseTime
	reply["DedicatedHostAttribute"] = rpc.Reply{"DedicatedHostId": p.DedicatedHostID}
	reply["MetadataOptions"] = rpc.Reply{"HttpEndpoint": "", "HttpTokens": ""}
	if slices.Contains(additional, "META_OPTIONS") {
		reply["MetadataOptions"] = rpc.Reply{"HttpEndpoint": "enabled", "HttpTokens": cmp.Or(p.HTTPTokens, "optional")}
	}
}

type maintenanceRequest struct {
	rpc.Numbering
	InstanceID []string `json:"InstanceId" rule:"max=100"`
}

func (s *Service) describeMaintenance(call rpc.Call, r *maintenanceRequest) (rpc.Reply, error) {
	const recovery = "AutoRecover"
	var rows []rpc.Reply
	for _, i := range s.views(call, r.InstanceID) {
		rows = append(rows, rpc.Reply{
			"InstanceId": i.InstanceID, "NotifyOnMaintenance": false, "MaintenanceWindows": rpc.Wrap[rpc.Reply]("MaintenanceWindow", nil),
			"ActionOnMaintenance": rpc.Reply{
				"Value": recovery, "DefaultValue": recovery, "SupportedValues": rpc.Wrap("SupportedValue", []string{recovery, "Stop"}),
			},
		})
	}
	return rpc.NumberedPage(s.world, r.Numbering, "MaintenanceAttributes.MaintenanceAttribute", rows), nil
}
