package instance

import (
	"slices"
	"strings"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// sinceFirstRelease lists the outputs that release 0.1.0 did not write, or not in full. The first update fills them in.
var sinceFirstRelease = strings.Fields(`systemDisk dataDisks userDataBase64 httpEndpoint httpTokens httpPutResponseHopLimit
	creditSpecification deploymentSetId dedicatedHostId autoReleaseTime spotDuration stoppedMode
	secondaryPrivateIps secondaryPrivateIpAddressCount ipv6Addresses ipv6AddressCount
	networkInterfaceId vpcId cpu memory osName osType startTime deploymentSetGroupNo`)

// neverRead reports whether a path is that of a fixed setting of which state knows nothing, as that release left it.
func (s State) neverRead(path plan.Path) bool {
	return plan.At("spotDuration").Contains(path) && s.isSpot() && s.SpotDuration == nil || slices.ContainsFunc(s.disks(), func(d disk) bool {
		return d.Encrypted == nil && plan.Paths{d.path("encrypted"), d.path("kmsKeyId"), d.path("snapshotId")}.Covers(path)
	})
}

func (resource) Migrate(state *State, phrase string) *reconcile.JournalEntry {
	if name, ok := strings.CutPrefix(phrase, "add data disk "); ok {
		return reconcile.NewEntry(addDiskKind.Of(name), plan.At("dataDisks", name))
	} else if name, ok := strings.CutPrefix(phrase, "grow data disk "); ok {
		return reconcile.NewEntry(growDiskKind.Of(name), plan.At("dataDisks", name, "size"))
	} else if name, ok := strings.CutPrefix(phrase, "attach data disk "); ok {
		state.UnattachedDataDisks = append(state.UnattachedDataDisks, name)
	} else if phrase == reconcile.UnfinishedCreate && state.CreateTime == nil {
		state.Args = state.launched(nil) // It was never read, so state holds what was asked for.
	}
	stop := reconcile.NewEntry(stopKind.ID())
	stop.SentAt = time.Now().UTC().Format(time.RFC3339) // The time was not kept, so reads may still be behind.
	return map[string]*reconcile.JournalEntry{
		"grow the system disk":    reconcile.NewEntry(growDiskKind.ID(), plan.At("systemDisk", "size")),
		"replace the system disk": reconcile.NewEntry(reimageKind.ID(), plan.At("imageId")),
		"change type":             reconcile.NewEntry(changeTypeKind.ID(), plan.At("instanceType")),
		"set bandwidth":           reconcile.NewEntry(bandwidthKind.ID(), plan.At("internetMaxBandwidthOut")),
		"convert to PrePaid":      reconcile.NewEntry(convertKind.Of(string(prePaid)), plan.At("instanceChargeType")),
		"convert to PostPaid":     reconcile.NewEntry(convertKind.Of(string(postPaid)), plan.At("instanceChargeType")),
		"send password again":     reconcile.NewEntry(guestSettingsKind.ID(), plan.At("password")),
		"send userData again":     reconcile.NewEntry(guestSettingsKind.ID(), plan.At("userData")),
		"finish stopping":         stop,
		"start again":             reconcile.NewEntry(startKind.ID()),
	}[phrase]
}
