package alicloud

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFinanceAndGovernmentRegionsUseCentralHosts(t *testing.T) {
	for region, hosts := range map[string][]string{
		"cn-shanghai-finance-1": {"emr.aliyuncs.com", "ecs-cn-hangzhou.aliyuncs.com", "slb.aliyuncs.com"},
		"cn-north-2-gov-1":      {"emr.aliyuncs.com", "ecs.aliyuncs.com", "slb.aliyuncs.com"},
		"cn-shanghai":           {"emr.aliyuncs.com", "ecs.cn-shanghai.aliyuncs.com", "slb.aliyuncs.com"},
		"eu-central-1":          {"emr.eu-central-1.aliyuncs.com", "ecs.eu-central-1.aliyuncs.com", "slb.eu-central-1.aliyuncs.com"},
	} {
		assert.Equal(t, hosts, []string{EMR.host(region), ECS.host(region), SLB.host(region)})
	}
}
