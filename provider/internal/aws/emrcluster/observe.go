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
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

type observation = lifecycle.Observation[State]

func isEnding(state types.ClusterState) bool { return strings.HasPrefix(string(state), "TERMINAT") }

// finished reports whether the cluster has ended after its last step. Any other end leaves it failed or gone.
func (s State) finished() bool {
	return isEnding(types.ClusterState(ptr.Value(s.Status))) && ptr.Value(s.Bookkeeping).Failed == nil
}

// Observe makes four calls: the cluster, its groups or fleets, and its two policies. Bootstrap actions never change, so
// only an import reads them, and steps are looked up only while a declared one is not known to have been submitted.
func (c *cloud) Observe(ctx context.Context, t target, declared Args) (observation, error) {
	settled, _ := c.settled.LoadAndDelete(t.ID)
	prior := t.State()
	if prior.finished() && *prior.Status == string(types.ClusterStateTerminated) {
		return observation{State: prior}, nil
	}
	s, err := c.open(t)
	if err != nil {
		return observation{}, err
	}
	cluster, ok := settled.(*types.Cluster)
	if !ok {
		cluster, err = s.api.Describe(ctx, t.ID)
	}
	creating := ptr.Value(prior.Bookkeeping).CreatingSince != nil
	switch {
	case aws.IsNotFound(err) && !t.Importing && !creating && !*prior.KeepJobFlowAliveWhenNoSteps:
		// It was meant to end, and EMR forgets a cluster after two months.
		prior.Status = new(string(types.ClusterStateTerminated))
		return observation{State: prior}, nil
	case aws.IsNotFound(err):
		return observation{}, lifecycle.ErrGone
	case err != nil:
		return observation{}, err
	case !isEnding(cluster.Status.State):
		return s.observeLive(ctx, cluster, declared)
	case !t.Importing && ptr.Value(cluster.Status.StateChangeReason).Code == types.ClusterStateChangeReasonCodeAllStepsCompleted:
		return s.observeFinished(ctx, cluster, declared)
	case creating:
		prior.describe(cluster, nil)
		return observation{State: prior, Failed: fmt.Sprintf("the cluster %s %s", t.ID, explain(cluster.Status))}, nil
	}
	return observation{}, lifecycle.ErrGone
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
	s.Repay(ptr.Value(state.Bookkeeping).Debts...)
	return observation{State: state}, err
}

func (s session) observeLive(ctx context.Context, cluster *types.Cluster, declared Args) (seen observation, _ error) {
	prior := s.State()
	sets, err := s.listSets(ctx, cluster.InstanceCollectionType == types.InstanceCollectionTypeInstanceFleet)
	if err != nil {
		return seen, err
	}
	live := &seen.State
	live.Args = argsOf(cluster, declared)
	live.Region, live.BootstrapActions = prior.Region, prior.BootstrapActions

	var others Args
	own, left, wanted := prior.sizes(), prior.undeclared().sizes(), declared.sizes()
	for _, key := range plan.Keys(sets) {
		_, isOwn := own[key]
		isOwn = isOwn || prior.Owes(key) // It was bought by a run that ended before it was listed.
		_, isLeft := left[key]
		if _, isWanted := wanted[key]; s.Importing || !isTask(key) || isOwn || isWanted && !isLeft {
			sets[key].addTo(&live.Args, key)
			seen.Warnings = append(seen.Warnings, sets[key].warnings(live.label(key))...)
		} else {
			sets[key].addTo(&others, key)
		}
	}
	live.LaunchConfigurations = unmask(prior, declared, &live.Args, &others)
	live.UndeclaredInstanceGroups, live.UndeclaredInstanceFleets = others.TaskInstanceGroups, others.TaskInstanceFleets
	splitSettings(&live.Args, declared)
	live.DefaultReplicationFactor = cmp.Or(prior.DefaultReplicationFactor, new(live.launchReplicationFactor()))
	live.describe(cluster, sets)

	for key := range tagsOf(cluster) {
		if lifecycle.IsMark(key) {
			seen.Mark = key
		}
	}
	if err := s.readPolicies(ctx, &live.Args); err != nil {
		return seen, err
	}
	if s.Importing {
		return seen, s.completeImport(ctx, cluster, &seen)
	}
	live.Steps, err = s.submitted(ctx, prior.Steps, declared.Steps)
	return seen, err
}

// unmask restores passwords from what was last sent, or after an import from what is declared. It returns the launch's settings.
func unmask(prior State, declared Args, live, others *Args) []Configuration {
	launch := flatten(live.Configurations).unmasked(flatten(prior.LaunchConfigurations), flatten(declared.Configurations))
	live.Configurations = launch.list(prior.LaunchConfigurations)
	sent, wanted := prior.effective(), declared.effective()
	maps.Copy(sent, prior.undeclared().effective())
	for _, args := range []*Args{live, others} {
		args.editMachines(func(at place, m *Machine) {
			m.Configurations = flatten(m.Configurations).unmasked(sent[at], wanted[at]).list(nil)
		})
	}
	return live.Configurations
}

// describe fills in the outputs.
func (s *State) describe(cluster *types.Cluster, sets map[string]liveSet) {
	s.Arn, s.Status, s.MasterPublicDNS = cluster.ClusterArn, new(string(cluster.Status.State)), cluster.MasterPublicDnsName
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
	maps.DeleteFunc(a.Tags, func(key, _ string) bool { return isSystemTag(key) || lifecycle.IsMark(key) })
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
