package emrcluster_test

import (
	"testing"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// Release 0.1.0 let these through, and never sent the terms of a cluster that bought nothing on them.
func TestWhatAClusterAlreadyHasIsRefusedOnlyWhereItWouldBeSent(t *testing.T) {
	has := []any{"tags.wiki", "https://wiki", "subscriptionConfig", et.YAML(`{paymentDuration: 12, paymentDurationUnit: Year}`)}
	with(t, base, func(_ *et.Stack, cluster *et.Resource) {
		cluster.Load(cluster.ID(), cluster.Inputs().With(has...), cluster.Outputs().With(has...))
		program := base.With(has...)
		cluster.Preview(program).Is(et.Same)
		cluster.Preview(program.With("description", "new")).Is(et.Update)

		cluster.Preview(program.With("tags.wiki", "https://wiki/etl")).Fails("tags.wiki: neither a key nor a value may hold")
		cluster.Preview(program.With("subscriptionConfig.paymentDuration", 6)).Fails("paymentDuration: must be 1 to 5")
		cluster.Preview(program.With("paymentType", "Subscription")).Fails("paymentDuration: must be 1 to 5")
	})
}
