package alicloud

import "slices"

// Product is one of Alibaba's APIs.
type Product struct {
	name, version string
	// central is the host for the regions in centralRegions. The rest have one each.
	central        string
	centralRegions []string
	// busy lists the codes that mean "something else is under way; try later".
	busy []string
}

var firstRegions = []string{"cn-beijing", "cn-hangzhou", "cn-shanghai", "cn-shenzhen", "ap-southeast-1", "us-west-1"}

// The products in use.
var (
	EMR = &Product{
		name: "emr", version: "2021-03-20", central: "emr.aliyuncs.com", centralRegions: firstRegions,
		busy: []string{"OperationDenied.ClusterStatus", "ConcurrentModification"},
	}
	ECS = &Product{
		name: "ecs", version: "2014-05-26", central: "ecs-cn-hangzhou.aliyuncs.com", centralRegions: []string{"cn-hangzhou"},
		busy: []string{
			"IncorrectInstanceStatus", "IncorrectInstanceStatus.Initializing", "DependencyViolation.SLBConfiguring",
			"LastTokenProcessing", "LastOrderProcessing", "LastRequestProcessing", "OperationConflict",
			"InvalidOperation.Conflict", "IncorrectVSwitchStatus", "IncorrectDiskStatus",
		},
	}
	SLB = &Product{
		name: "slb", version: "2014-05-15", central: "slb.aliyuncs.com",
		centralRegions: slices.Concat(firstRegions, []string{"cn-qingdao", "cn-hongkong", "us-east-1"}),
		busy: []string{
			"SystemBusy", "OperationBusy", "ServiceIsStopping", "ServiceIsConfiguring", "BackendServer.configuring",
			"ObtainIpFail", "RspoolVipExist", "VpcSystemBusy",
		},
	}
	sts = &Product{name: "sts", version: "2015-04-01"}
)

func (p *Product) host(region string) string {
	if slices.Contains(p.centralRegions, region) {
		return p.central
	}
	return p.name + "." + region + ".aliyuncs.com"
}

// TermMonths lists the lengths of a subscription that are on offer.
var TermMonths = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 24, 36, 48, 60}
