package instance

// Rolling says with which instances one takes turns, and where it serves.
type Rolling struct {
	// Within a run, instances with the same group are interrupted one at a time. It defaults to `serverGroupId`, or else
	// to `loadBalancerId`.
	Group *string `pulumi:"group,optional"`
	// The Classic Load Balancer, in the instance's region, that the instance is drained from before it is interrupted.
	// It gets its weight back once it passes that balancer's health checks.
	LoadBalancerID *string `pulumi:"loadBalancerId,optional"`
	// The virtual server group that the instance serves in, on any number of ports. If unset, it is the balancer's default group.
	ServerGroupID *string `pulumi:"serverGroupId,optional"`
	// How long the instance stays at weight 0 before it is interrupted, so that open connections can end.
	DrainSeconds *int `pulumi:"drainSeconds,optional" field:"default=60,min=0,max=900"`
}
