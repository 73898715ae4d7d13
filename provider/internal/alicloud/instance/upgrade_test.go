package instance_test

import (
	"strings"
	"testing"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// Release 0.1.0 let these through, and an import brings whatever an instance has.
func TestWhatAnInstanceAlreadyHasIsNotRefused(t *testing.T) {
	for refusal, has := range map[string][]any{
		"tags.wiki: neither a key nor a value may hold": {"tags.wiki", "https://wiki"},
		"deletionProtection: a spot instance":           {"spotStrategy", "SpotAsPriceGo", "deletionProtection", true},
	} {
		t.Run(refusal, func(t *testing.T) {
			with(t, base, func(m machine) {
				m.Load(m.ID(), m.Inputs().With(has...), m.Outputs().With(has...))
				program := base.With(has...)
				m.Preview(program).Is(et.Same)
				m.Preview(program.With("description", "new")).Is(et.Update)
				m.Stack.Resource(fixture.Type, "new").Preview(program).Fails(refusal)
			})
		})
	}
}

// asOfFirstRelease leaves in state only what release 0.1.0 recorded for a program.
func (m machine) asOfFirstRelease(program et.Inputs) {
	outputs := m.Outputs()
	disks := []string{"systemDisk"}
	for name := range et.Map(outputs["dataDisks"]) {
		disks = append(disks, "dataDisks."+name)
	}
	for _, disk := range disks {
		for _, member := range strings.Fields("name description encrypted kmsKeyId snapshotId autoSnapshotPolicyId provisionedIops burstingEnabled") {
			outputs = outputs.With(disk+"."+member, nil)
		}
	}
	for _, name := range strings.Fields(`accountId unmanagedSettings volumeTags`) {
		outputs = outputs.With(name, nil)
	}
	m.Load(m.ID(), program.With("instanceName", outputs["instanceName"]), outputs)
}
