package instance_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

func tagsOf(disk et.Inputs) map[string]string {
	all := map[string]string{}
	for _, tag := range et.List(disk.Get("Tags.Tag")) {
		all[et.Inputs(et.Map(tag)).Text("TagKey")] = et.Inputs(et.Map(tag)).Text("TagValue")
	}
	return all
}

func (m machine) tagDisk(id, key, value string) {
	m.Outside("ecs", "TagResources", et.Inputs{"ResourceType": "disk", "ResourceId": []any{id}, "Tag": []any{et.Inputs{"Key": key, "Value": value}}})
}

func TestOnlyDeclaredKeysAreManagedOnDisks(t *testing.T) {
	program := oneDisk.With("tags", et.YAML(`{team: web, tier: front}`))
	with(t, program, func(m machine) {
		m.tagDisk(m.Outputs().Text("dataDiskIds.data"), "vault", "v1")
		m.Settled(program)

		tagged := program.With("tags.team", "platform", "volumeTags", et.YAML(`{backup: daily, tier: storage}`))
		m.Up(tagged).Is(et.Update).Shows("update the disks' tags (set backup, tier)").Wrote("TagResources", "TagResources")
		assert.Equal(t, map[string]string{"team": "web", "tier": "storage", "backup": "daily"}, tagsOf(m.systemDisk()))
		m.Settled(tagged)

		twin := m.Stack.Resource(fixture.Type, "twin")
		twin.Import(m.ID()).OK()
		assert.Subset(t, twin.Inputs().Get("volumeTags"), et.Inputs{"backup": "daily", "tier": "storage"})

		m.tagDisk(m.Outputs().Text("systemDiskId"), "backup", "never")
		assert.Contains(t, m.Refresh().OK().Diff, "volumeTags.backup")
		m.Up(tagged).OK().Wrote("TagResources")

		m.Up(tagged.With("volumeTags", nil)).Is(et.Update).Wrote("UntagResources")
		assert.Equal(t, map[string]string{"team": "web", "vault": "v1"}, tagsOf(m.dataDisk("data")))
		m.Settled(tagged.With("volumeTags", nil))
	})
}

func TestAnImportLeavesOutTheCopiesOfALaunch(t *testing.T) {
	with(t, oneDisk.With("tags.team", "web"), func(m machine) {
		twin := m.Stack.Resource(fixture.Type, "twin")
		twin.Import(m.ID()).OK()
		assert.Nil(t, twin.Inputs().Get("volumeTags"))
	})
}

func TestNewDisksGetTheVolumeTags(t *testing.T) {
	for _, from := range []et.Inputs{base, prepaid} {
		program := from.With("volumeTags.backup", "weekly", "volumeTags.old", "yes", "reimageInPlace", true)
		edited := program.With("imageId", "ubuntu_24_04_x64", "volumeTags", et.YAML(`{backup: daily}`), "dataDisks.logs", et.YAML(`{size: 30, autoSnapshotPolicyId: sp-1}`))
		for _, interrupted := range []bool{false, true} {
			with(t, program, func(m machine) {
				if interrupted {
					m.interruptAt("CreateDisk")
					m.Up(edited).Fails()
					time.Sleep(time.Minute)
				}
				m.Up(edited).Is(et.Update)
				assert.Equal(t, map[string]string{"backup": "daily"}, tagsOf(m.systemDisk()))
				assert.Equal(t, "daily", tagsOf(m.dataDisk("logs"))["backup"])
				assert.Equal(t, "sp-1", m.dataDisk("logs")["AutoSnapshotPolicyId"])
				m.Settled(edited)
			})
		}
	}
}
