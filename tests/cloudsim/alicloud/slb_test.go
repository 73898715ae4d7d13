package alicloud_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var demo = object{"LoadBalancerId": "lb-demo"}

func servers(list ...object) object { return merge(demo, object{"BackendServers": list}) }

func backends(c cloud, field string) any {
	return at(c.do("DescribeLoadBalancerAttribute", demo), "BackendServers.BackendServer.*."+field)
}

func TestBackends(t *testing.T) {
	simulate(t, "slb", func(c cloud) {
		a, eni := object{"ServerId": "i-a"}, object{"ServerId": "eni-b", "Type": "eni", "Weight": "0"}
		reply := c.do("AddBackendServers", servers(a, a, eni))
		assert.Equal(t, []any{"100", "0"}, at(reply, "BackendServers.BackendServer.*.Weight"))
		c.refuses("AlreadyExists", "AddBackendServers", servers(a))
		c.refuses("at most 20", "AddBackendServers", servers(slices.Repeat([]object{a}, 21)...))
		c.refuses("not attached", "SetBackendServers", servers(object{"ServerId": "i-c"}))

		c.do("SetBackendServers", servers(merge(a, object{"Weight": 50})))
		assert.Equal(t, []any{50.0, 0.0}, backends(c, "Weight"))
		c.do("RemoveBackendServers", servers(a, object{"ServerId": "eni-b"}))
		assert.Equal(t, []any{"eni-b"}, backends(c, "ServerId"), "an interface is removed only with its Type")
		c.set("slb.removeMissing", "error")
		c.refuses("ObtainIpFail", "RemoveBackendServers", servers(a))
	})
}

func TestBackendsFollowTheirInstances(t *testing.T) {
	simulate(t, "slb", func(c cloud) {
		ecs := c.on("ecs")
		up, down := newInstance(ecs), newInstance(ecs)
		ecs.do("StopInstance", down)
		c.refuses("ObtainIpFail", "AddBackendServers", servers(object{"ServerId": down["InstanceId"]}))
		c.do("AddBackendServers", servers(object{"ServerId": up["InstanceId"]}))
		ecs.do("ReleaseInstance", up)
		assert.Empty(t, backends(c, "ServerId"))
	})
}

func TestBalancerCanBeBusyProtectedOrGone(t *testing.T) {
	simulate(t, "slb", func(c cloud) {
		c.set("slb.busyAfterWrite", "yes")
		c.do("SetLoadBalancerDeleteProtection", demo, object{"DeleteProtection": "on"})
		_, err := c.send("AddBackendServers", map[string]string{"LoadBalancerId": "lb-demo", "BackendServers": `[{"ServerId":"i-a"}]`})
		require.ErrorContains(t, err, "ServiceIsConfiguring")

		c.refuses("DeleteProtection", "DeleteLoadBalancer", demo)
		c.do("SetLoadBalancerDeleteProtection", demo, object{"DeleteProtection": "off"})
		c.do("DeleteLoadBalancer", demo)
		c.refuses("InvalidLoadBalancerId.NotFound", "DescribeLoadBalancerAttribute", demo)
		c.set("slb.missingBalancer", "empty")
		assert.Empty(t, c.do("DescribeLoadBalancerAttribute", demo)["LoadBalancerId"])
	})
}
