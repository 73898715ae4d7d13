package emrcluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

type observation = reconcile.Observation[State]

func isEnding(state types.ClusterState) bool { return strings.HasPrefix(string(state), "TERMINAT") }

// finished reports whether the cluster has ended after its last step. Any other end leaves it failed or gone.
func (s State) finished() bool {
	return isEnding(types.ClusterState(ptr.Value(s.Status))) && s.Journal.Failed == nil
}

// Observe makes four calls: the cluster, its groups or fleets, and its two policies. Bootstrap actions never change, so
// only an import reads them, and steps are looked up only while a declared one is not known to have been submitted.
func (resource) Observe(ctx context.Context, s session, query reconcile.Query[Args]) (observation, error) {
	prior, declared, importing := s.State(), query.Declared, s.Purpose == reconcile.Importing
	if prior.finished() && *prior.Status == string(types.ClusterStateTerminated) {
		return s.ended(prior, declared), nil
	}
	var cluster *types.Cluster
	var err error
	if query.Settle {
		busy := observation{State: prior}
		if cluster, busy.Busy, busy.Age, err = s.watch.Look(ctx, s.ID); busy.Busy != "" {
			return busy, nil
		}
	} else {
		cluster, err = s.api.Describe(ctx, s.ID)
	}
	creating := prior.Journal.Creating()
	switch {
	case aws.IsNotFound(err) && !importing && !creating && !*prior.KeepJobFlowAliveWhenNoSteps:
		// It was meant to end, and EMR forgets a cluster after two months.
		prior.Status = new(string(types.ClusterStateTerminated))
		seen := s.ended(prior, declared)
		seen.NotFound = true
		return seen, nil
	case aws.IsNotFound(err):
		return observation{}, reconcile.ErrGone
	case err != nil:
		return observation{}, err
	case !isEnding(cluster.Status.State):
		return s.observeLive(ctx, cluster, query)
	case !importing && ptr.Value(cluster.Status.StateChangeReason).Code == types.ClusterStateChangeReasonCodeAllStepsCompleted:
		return s.observeFinished(ctx, cluster, declared)
	case creating:
		prior.describe(cluster, nil)
		return observation{State: prior, Failed: fmt.Sprintf("the cluster %s %s", s.ID, explain(cluster.Status))}, nil
	}
	return observation{}, reconcile.ErrEnded
}

func explain(status *types.ClusterStatus) string {
	reason := ptr.Value(status.StateChangeReason)
	text := fmt.Sprintf("is %s (%s): %s", status.State, reason.Code, ptr.Value(reason.Message))
	for _, detail := range status.ErrorDetails {
		text += fmt.Sprintf("\n  %s: %s", ptr.Value(detail.ErrorCode), ptr.Value(detail.ErrorMessage))
		for _, data := range detail.ErrorData {
			for _, key := range plan.Keys(data) {
				text += fmt.Sprintf("\n    %s: %s", key, data[key])
			}
		}
	}
	return text
}

// observeFinished keeps the inputs as they were, since an ended cluster no longer shows them all.
func (s session) observeFinished(ctx context.Context, cluster *types.Cluster, declared Args) (observation, error) {
	state := s.State()
	unrecorded := slices.DeleteFunc(slices.Clone(declared.Steps), func(step Step) bool { return stepNamed(state.Steps, step.Name) != nil })
	found, err := s.submitted(ctx, nil, unrecorded)
	if err != nil {
		return observation{}, err
	}
	state.Steps = slices.Concat(state.Steps, found)
	sets, err := s.listSets(ctx, state.usesFleets())
	state.describe(cluster, sets)
	state.KeepJobFlowAliveWhenNoSteps = new(false)
	return s.ended(state, declared), err
}

// ended gives a finished cluster its declared tags, since EMR takes no more and no step could ever set them.
func (s session) ended(state State, declared Args) observation {
	if s.Purpose == reconcile.Changing && !maps.Equal(state.Tags, declared.Tags) {
		s.Warn(tagsOnlyRecorded)
		state.Tags = declared.Tags
	}
	return observation{State: state}
}

func (s session) observeLive(ctx context.Context, cluster *types.Cluster, query reconcile.Query[Args]) (seen observation, _ error) {
	prior, declared := s.State(), query.Declared
	sets, err := s.listSets(ctx, cluster.InstanceCollectionType == types.InstanceCollectionTypeInstanceFleet)
	if err != nil {
		return seen, err
	}
	for key := range prior.sizes() {
		if query.Settle && sets[key].state == reconfiguring { // Until that ends, it shows its old settings.
			return observation{State: prior, Busy: prior.label(key) + " is " + reconfiguring}, nil
		}
	}
	live := &seen.State
	live.Args = argsOf(cluster, declared)
	live.Region, live.BootstrapActions = prior.Region, prior.BootstrapActions

	var others Args
	own := prior.sizes()
	for _, key := range plan.Keys(sets) {
		_, isOwn := own[key]
		last := lastResize(prior.Journal, key)
		bought := last != nil && last.ID().Kind == addKind // By a run that ended before it was listed.
		if isOwn || bought || !isTask(key) || s.Purpose == reconcile.Importing {
			sets[key].addTo(&live.Args, key)
			seen.Warnings = append(seen.Warnings, sets[key].warnings(live.label(key))...)
		} else {
			sets[key].addTo(&others, key)
		}
	}
	live.LaunchConfigurations = unmask(prior, declared, &live.Args, &others)
	live.UndeclaredInstanceGroups, live.UndeclaredInstanceFleets = others.TaskInstanceGroups, others.TaskInstanceFleets
	splitSettings(&live.Args, prior.Args, declared)
	live.DefaultReplicationFactor = cmp.Or(prior.DefaultReplicationFactor, new(live.launchReplicationFactor()))
	live.describe(cluster, sets)

	for key := range tagsOf(cluster) {
		if reconcile.IsCreationTag(key) {
			seen.CreationTag = key
		}
	}
	if err := s.readPolicies(ctx, &live.Args); err != nil {
		return seen, err
	}
	if s.Purpose == reconcile.Importing {
		err = s.completeImport(ctx, cluster, &seen)
		return seen, err
	}
	if s.Purpose == reconcile.Refreshing {
		declared.Steps = prior.Steps // After a failed update the recorded inputs lack the steps that it has submitted.
	}
	live.Steps, err = s.submitted(ctx, prior.Steps, declared.Steps)
	return seen, err
}

// describe fills in the outputs.
func (s *State) describe(cluster *types.Cluster, sets map[string]liveSet) {
	s.Arn, s.Status, s.MasterPublicDNS = cluster.ClusterArn, new(string(cluster.Status.State)), cluster.MasterPublicDnsName
	s.AccountID = aws.AccountOf(cluster.ClusterArn)
	ids, first, second := map[string]string{}, map[string]int{}, map[string]int{}
	for key := range s.sizes() {
		if set, ok := sets[key]; ok {
			ids[key], first[key], second[key] = set.id, set.running.OnDemand, set.running.Spot
		}
	}
	if s.usesFleets() {
		s.InstanceFleetIDs, s.ProvisionedOnDemandCapacities, s.ProvisionedSpotCapacities = ids, first, second
	} else {
		s.InstanceGroupIDs, s.RunningInstanceCounts = ids, first
	}
}

func tagsOf(cluster *types.Cluster) map[string]string {
	tags := map[string]string{}
	for _, tag := range cluster.Tags {
		tags[ptr.Value(tag.Key)] = ptr.Value(tag.Value)
	}
	return tags
}

func widen(n *int32) *int { return recast[*int](n) }

// argsOf returns the inputs that DescribeCluster shows.
func argsOf(c *types.Cluster, declared Args) Args {
	a := Args{
		Name:                        c.Name,
		ReleaseLabel:                ptr.Value(c.ReleaseLabel),
		OSReleaseLabel:              c.OSReleaseLabel,
		Applications:                ptr.Map(c.Applications, func(a types.Application) string { return ptr.Value(a.Name) }),
		ServiceRole:                 ptr.Value(c.ServiceRole),
		AutoscalingRole:             c.AutoScalingRole,
		Ec2Attributes:               ec2AttributesOf(ptr.Value(c.Ec2InstanceAttributes), declared.Ec2Attributes),
		Configurations:              recast[[]Configuration](c.Configurations),
		StepConcurrencyLevel:        widen(c.StepConcurrencyLevel),
		KeepJobFlowAliveWhenNoSteps: new(!ptr.Value(c.AutoTerminate)),
		TerminationProtection:       c.TerminationProtected,
		UnhealthyNodeReplacement:    c.UnhealthyNodeReplacement,
		ScaleDownBehavior:           ptr.NonZero(ScaleDownBehavior(c.ScaleDownBehavior)),
		CustomAmiID:                 c.CustomAmiId,
		RepoUpgradeOnBoot:           ptr.NonZero(RepoUpgradeOnBoot(c.RepoUpgradeOnBoot)),
		EbsRootVolumeSize:           widen(c.EbsRootVolumeSize),
		EbsRootVolumeIops:           widen(c.EbsRootVolumeIops),
		EbsRootVolumeThroughput:     widen(c.EbsRootVolumeThroughput),
		PlacementGroupConfigs:       recast[[]PlacementGroupConfig](c.PlacementGroups),
		LogEncryptionKmsKeyID:       c.LogEncryptionKmsKeyId,
		MonitoringConfiguration:     recast[*MonitoringConfiguration](c.MonitoringConfiguration),
		SecurityConfiguration:       c.SecurityConfiguration,
		SessionEnabled:              c.SessionEnabled,
		Tags:                        tagsOf(c),
	}
	maps.DeleteFunc(a.Tags, func(key, _ string) bool { return isSystemTag(key) || reconcile.IsCreationTag(key) })
	if realm := ptr.Value(ptr.Value(c.KerberosAttributes).Realm); realm != "" {
		a.KerberosAttributes = &KerberosAttributes{Realm: realm}
	}
	if a.LogURI = new(logLocation(ptr.Value(c.LogUri))); *a.LogURI == logLocation(ptr.Value(declared.LogURI)) {
		a.LogURI = declared.LogURI
	}
	return a
}

func ec2AttributesOf(live types.Ec2InstanceAttributes, declared Ec2Attributes) Ec2Attributes {
	e := Ec2Attributes{
		InstanceProfile:                ptr.Value(live.IamInstanceProfile),
		KeyName:                        live.Ec2KeyName,
		EmrManagedMasterSecurityGroup:  live.EmrManagedMasterSecurityGroup,
		EmrManagedSlaveSecurityGroup:   live.EmrManagedSlaveSecurityGroup,
		ServiceAccessSecurityGroup:     live.ServiceAccessSecurityGroup,
		AdditionalMasterSecurityGroups: live.AdditionalMasterSecurityGroups,
		AdditionalSlaveSecurityGroups:  live.AdditionalSlaveSecurityGroups,
	}
	// Only one of the three is filled in, since a program may hold only one.
	switch subnets, zones := live.RequestedEc2SubnetIds, live.RequestedEc2AvailabilityZones; {
	case len(subnets) > 1, len(subnets) == 1 && declared.SubnetIDs != nil:
		e.SubnetIDs = subnets
	case len(subnets) == 1:
		e.SubnetID = &subnets[0]
	case len(zones) > 0 && len(declared.subnets()) == 0:
		e.AvailabilityZones = zones
	case declared.AvailabilityZones != nil && live.Ec2AvailabilityZone != nil:
		e.AvailabilityZones = []string{*live.Ec2AvailabilityZone}
	default:
		e.SubnetID = live.Ec2SubnetId
	}
	return e
}

func (s session) readPolicies(ctx context.Context, live *Args) error {
	if !live.release().hasPolicies() {
		return nil
	}
	scaling, err := aws.Call(ctx, s.api, (*emr.Client).GetManagedScalingPolicy, &emr.GetManagedScalingPolicyInput{ClusterId: &s.ID})
	if err != nil && !aws.IsNoPolicy(err) {
		return err
	}
	if policy := ptr.Value(scaling).ManagedScalingPolicy; ptr.Value(policy).ComputeLimits != nil {
		live.ManagedScalingPolicy = recast[*ManagedScalingPolicy](policy)
	}
	idle, err := aws.Call(ctx, s.api, (*emr.Client).GetAutoTerminationPolicy, &emr.GetAutoTerminationPolicyInput{ClusterId: &s.ID})
	if err != nil && !aws.IsNoPolicy(err) {
		return err
	}
	if policy := ptr.Value(idle).AutoTerminationPolicy; ptr.Value(policy).IdleTimeout != nil {
		live.AutoTerminationPolicy = recast[*AutoTerminationPolicy](policy)
	}
	return nil
}

func (s session) completeImport(ctx context.Context, cluster *types.Cluster, seen *observation) error {
	var masked []string
	for _, inForce := range seen.State.effective() {
		masked = append(masked, inForce.masked()...)
	}
	if slices.Sort(masked); len(masked) > 0 {
		seen.Warnings = append(seen.Warnings, "EMR masks "+named(slices.Compact(masked))+". Put the real values into the program")
	}
	if cluster.OutpostArn != nil || ptr.Value(cluster.ExtendedSupport) {
		seen.Warnings = append(seen.Warnings, "no input expresses the cluster's Outpost or extended support, so a replacement might not have it")
	}
	in := &emr.ListBootstrapActionsInput{ClusterId: &s.ID}
	return aws.Pages(ctx, s.api, (*emr.Client).ListBootstrapActions, in, &in.Marker, func(page *emr.ListBootstrapActionsOutput) *string {
		for _, script := range page.BootstrapActions {
			seen.State.BootstrapActions = append(seen.State.BootstrapActions, BootstrapAction{ptr.Value(script.Name), ptr.Value(script.ScriptPath), script.Args})
		}
		return page.Marker
	})
}
