//go:build conformance

package conformance

import (
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// preflights has previews ask for every kind of price and make every check.
func preflights(s *et.Stack) {
	s.Config["preflight"] = true
	for _, f := range []fixtures.Fixture{fixtures.AlicloudEmr, fixtures.AlicloudInstance} {
		for _, program := range f.Complete {
			s.Resource(f.Type, "new").Preview(program).OK()
		}
		r := s.Resource(f.Type, f.Name)
		r.Up(f.Before).OK()
		r.Preview(f.After).OK()
	}

	f := fixtures.AlicloudInstance
	image := s.Outside("ecs", "AddImage", et.YAML(`{ImageName: appliance, ImageOwnerAlias: marketplace}`)).Text("ImageId")
	prepaid := f.Complete[1].With("reimageInPlace", true, "dataDisks.data", dataDisk)
	r := s.Resource(f.Type, "prepaid")
	r.Up(prepaid).OK()
	r.Preview(prepaid.With(
		"instanceType", "ecs.g7.xlarge", "imageId", image, "internetChargeType", "PayByBandwidth", "internetMaxBandwidthOut", 5,
		"systemDisk", et.YAML(`{size: 60, performanceLevel: PL1}`), "dataDisks.data.size", 500, "dataDisks.data.performanceLevel", "PL2",
		"dataDisks.fast", et.YAML(`{size: 100, provisionedIops: 2000}`),
	)).OK()
}
