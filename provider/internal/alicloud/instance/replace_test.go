package instance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func TestAReplacementKeepsWhatWasImportedOrNamesItsLoss(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		m := declare(s)
		m.Import(launchOutside(s, "SystemDisk", et.YAML(`{Category: cloud_essd, Encrypted: true, KMSKeyId: key-1, AutoSnapshotPolicyId: sp-1}`),
			"DataDisk", []any{et.YAML(`{Size: 20, DiskName: data, Encrypted: true}`)},
			"DeploymentSetId", "ds-1", "DedicatedHostId", "dh-1", "HttpTokens", "required", "AutoReleaseTime", "2002-01-01T00:00Z")).OK()
		theirs := m.attachOutside("theirs")
		m.Refresh().Is(et.Same)

		bare := oneDisk.With("imageId", "ubuntu_24_04_x64")
		m.Preview(bare).Is(et.Replace).Shows("reimageInPlace", "the encryption of the system disk", "the snapshot policy sp-1",
			"the encryption of data disk "+m.Outputs().Text("dataDiskIds.data"), theirs+", which is not in dataDisks and outlives the instance",
			"the deployment set ds-1", "the dedicated host dh-1", "required metadata tokens", "the automatic release at 2002")
		assert.NotContains(t, m.Preview(m.Inputs().With("ioOptimized", "none")).Is(et.Replace).Log, "reimageInPlace")

		program := m.Inputs().With("imageId", "ubuntu_24_04_x64")
		assert.NotContains(t, m.Up(program).Is(et.Replace).Log, "the encryption of")
		assert.Subset(t, m.systemDisk(), et.Inputs{"Encrypted": true, "KMSKeyId": "key-1", "AutoSnapshotPolicyId": "sp-1"})
		assert.Equal(t, true, m.dataDisk("data")["Encrypted"])
		m.Settled(program)
	})
}

func TestASuccessorThatCannotBeLaunchedCostsNoPredecessor(t *testing.T) {
	program := prepaid.With("privateIp", "10.0.0.9", "forceDelete", true)
	with(t, program, func(m machine) {
		m.SkipPreview = true
		edited := program.With("imageId", "ubuntu_24_04_x64")
		m.Up(edited.With("period", nil)).Fails("period: is needed to buy a PrePaid instance").Wrote()
		m.Up(edited).Is(et.Replace)
		m.Settled(edited)
	})
}

func TestStateThatKnowsNoUnmanagedSettingsSaysSo(t *testing.T) {
	et.Run(t, func(s *et.Stack) {
		m := declare(s)
		m.Import(launchOutside(s, "SystemDisk.Encrypted", true, "InternetMaxBandwidthOut", 5)).OK()
		m.asOfFirstRelease(base.With("internetMaxBandwidthOut", 5))
		program := m.Inputs().With("imageId", "ubuntu_24_04_x64")
		m.Preview(program).Is(et.Replace).Shows("any disk encryption", "pulumi refresh", "the public address "+m.Outputs().Text("publicIp"))
		m.Refresh().OK()
		assert.NotContains(t, m.Preview(program).Shows("the encryption of the system disk").Log, "any disk encryption")
		m.Settled(m.Inputs())
	})
}

func TestASystemDisksCategoryChangedInTheConsoleReplacesNothing(t *testing.T) {
	with(t, base, func(m machine) {
		program := base.With("systemDisk.category", "cloud_auto")
		m.Preview(program).Is(et.Replace).Shows("The console can change")
		m.act("ModifyDiskSpec", "InstanceId", nil, "DiskId", m.Outputs().Get("systemDiskId"), "DiskCategory", "cloud_auto")
		m.Refresh().OK()
		m.Settled(program)
	})
}
