// Package alicloud simulates Alibaba Cloud's EMR, ECS and SLB APIs.
//
// # Protocol
//
// Requests need a version 1.0 signature, by the key "test" with the secret "test" or by a key from the service "ram":
//
//	CreateAccessKey {AccessKeyId, AccessKeySecret}
//	DeleteAccessKey {AccessKeyId}
//
// The simulator is stricter than the cloud in one way: it refuses a parameter that it does not know, or one in the wrong
// letter case, instead of ignoring it. It also insists on JSON text where the API takes that, and on flattening elsewhere.
//
// In the request log, parameters are nested maps and lists, and include RegionId. Values that were flattened are strings;
// those from JSON text keep their JSON types. Outside actions take nested parameters with either kind of value. They need
// no RegionId: without one they find things in any region and create them in cn-hangzhou.
//
// A page has 10 items unless the request says otherwise. No service has a request quota of its own.
//
// # Service "emr"
//
// A cluster is STARTING, then BOOTSTRAPPING, then RUNNING, and stays readable once TERMINATED. Its groups are CREATING,
// RUNNING, INCREASING, DECREASING, RESIZING (disks) or TERMINATED, and are listed newest first. A write to a group that is
// not RUNNING is answered with ConcurrentModification, and one to a cluster that is not with OperationDenied.ClusterStatus.
// Attributes, tags, the resource group and DeleteCluster need only a cluster that is not ending.
//
// A prepaid purchase that is not paid automatically succeeds, bills "unpaid order ..." and changes nothing until
// PayOrders. A new cluster then stays STARTING without nodes, whereas a paid one lists Pending nodes at once. AutoPayOrder
// defaults to true in a SubscriptionConfig and to false elsewhere. A conversion shows only in its result, and a second
// one meanwhile gets OperationDenied.UnpaidOrder.
//
// UpdateApplicationConfigs cannot ADD an item that exists, nor UPDATE or DELETE one that does not. Some items come with
// their application (dfs.replication in HDFS's hdfs-site.xml, for one); DELETE returns those to their InitValue.
// ListApplicationConfigs gives the cluster's items or, with a NodeGroupId, those in effect on that group: its own, which
// carry its ID, and the inherited ones, which do not.
//
// Switches, with the default first:
//
//	emr.createNodeGroupStartsNodes  no, yes
//	emr.oneOperationAtATime         no, yes
//	emr.notFoundCode                NotFound.Cluster, InvalidParameter.ClusterId, ClusterNotFound, InvalidClusterId
//	emr.missingPolicy               empty, error (NotFound.AutoScalingPolicy, from Get and Remove)
//	emr.orders                      paid, unpaid (even with AutoPayOrder)
//	emr.unpaidScaleOut              running, increasing (the group's state until the order is paid)
//	emr.endsWithItsMaster           no, yes (once ECS has released the master nodes)
//
// Durations: emr.create, emr.delete, emr.createNodeGroup, emr.scaleOut, emr.settle (from the end of a scale-out's
// operation until its group is RUNNING), emr.scaleIn, emr.growDisks, emr.convert and emr.configure.
//
// Extra outside actions, with optional parameters in brackets:
//
//	PayOrders, CancelOrders  settle all unpaid orders and return their Count
//	SetNodeCount    {ClusterId, NodeGroupId or NodeGroupName, NodeCount}: resize at once, as an autoscaler would
//	FailNext        {[Operation: create, scaleOut or delete], [Code], [Message], [Delivered: nodes that arrive anyway],
//	                [State: FAILED, HUMAN_PROCESSING or PARTIAL_COMPLETED]}; without Operation, a create or a scale-out
//	EndCluster      {ClusterId, [State: TERMINATED or TERMINATED_WITH_ERRORS], [Code], [Message]}
//	AddApplication  {ClusterId, ApplicationName}
//	GetSecrets      {ClusterId}: MasterRootPassword, and NodeGroups by name with SubscriptionConfig and AutoScalingPolicy
//
// The inventory has the kind "cluster" and, with the cluster as parent, "group", "node" and "script".
package alicloud
