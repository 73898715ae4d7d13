package tofu

import _ "embed" // For the configurations.

// Ready-made configurations, to be given to Workspace.Write. With the argument Updated, each changes in place.
var (
	// GroupCluster is an EMR cluster with a task group and a managed scaling policy, for AWS.
	//go:embed testdata/group_cluster.tf
	GroupCluster string

	// FleetCluster is an EMR cluster with a task fleet, for AWS.
	//go:embed testdata/fleet_cluster.tf
	FleetCluster string

	// NodePool is a GKE on AWS node pool, for Google.
	//go:embed testdata/node_pool.tf
	NodePool string
)

// Updated is the argument that selects the second version of a ready-made configuration.
const Updated = "-var=updated=true"
