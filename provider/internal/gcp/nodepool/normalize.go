package nodepool

import "github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"

func (resource) Normalize(have State, want *Args) {
	normalizeAddress(have, want)
	if have.hasDefaultSurge() && want.surge() == nil {
		want.UpdateSettings = have.UpdateSettings
	}
	// A port that Google has not reported is closed.
	if k := want.KubeletConfig; k != nil && !ptr.Value(k.InsecureKubeletReadonlyPortEnabled) && ptr.Value(have.KubeletConfig).InsecureKubeletReadonlyPortEnabled == nil {
		want.KubeletConfig = new(*k)
		want.KubeletConfig.InsecureKubeletReadonlyPortEnabled = nil
	}
}
