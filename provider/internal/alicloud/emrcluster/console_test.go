package emrcluster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestAPrepaidGroupShrinksOnceItsNodesAreReleased(t *testing.T) {
	two := prepaidTask.With("nodeGroups.burst.paymentType", "Subscription")
	with(t, two, func(s *et.Stack, cluster *et.Resource) {
		refused(cluster, prepaid, "Keep it in the program")
		cluster.Settled(two)

		one := two.With("nodeGroups.burst.nodeCount", 1)
		refused(cluster, one, "release its nodes in the console, or let them expire, and then run `pulumi refresh`")
		setNodeCount(s, cluster, "burst", 1)
		cluster.Refresh().Is(et.Update)
		cluster.Up(one).OK().Wrote()
		cluster.Settled(one)
	})
}

func TestAStoppedNodeThatIsReleasedIsBoughtAgain(t *testing.T) {
	with(t, base, func(s *et.Stack, cluster *et.Resource) {
		ref := et.Inputs{"ClusterId": cluster.ID()}
		core := ref.With("NodeGroupIds", []any{cluster.Outputs().Get("nodeGroupIds.core")})
		s.Outside("emr", "StopNode", ref.With("NodeId", s.Outside("emr", "ListNodes", core).Get("Nodes[2].NodeId")))
		cluster.Refresh().Is(et.Update)
		cluster.Up(base).Fails("Start or release the others in the console").Wrote()

		setNodeCount(s, cluster, "core", 2)
		cluster.Refresh().OK()
		cluster.Up(base).OK().Carried("IncreaseNodes", "IncreaseNodeCount", 1)
		cluster.Settled(base)
	})
}

func TestACancelledScaleOutIsForgottenWithItsChange(t *testing.T) {
	manual := prepaid.With("subscriptionConfig.autoPayOrder", false)
	for _, shown := range []string{"running", "increasing"} {
		t.Run(shown, func(t *testing.T) {
			with(t, prepaid, func(s *et.Stack, cluster *et.Resource) {
				answer(s, "emr.unpaidScaleOut", shown)
				cluster.Up(manual.With("nodeGroups.core.nodeCount", 5)).Fails("cancel it there, and run `pulumi up` without the change")
				assert.Equal(t, "1", s.Outside("emr", "CancelOrders", nil).Text("Count"))
				time.Sleep(time.Minute)
				cluster.Up(prepaid).OK().Wrote()
				cluster.Settled(prepaid)
			})
		})
	}
}
