package emrcluster

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// launchRequest leaves out termination protection, so that a cluster which never starts can be deleted.
func (a Args) launchRequest(tags map[string]string) *emr.RunJobFlowInput {
	ec2 := a.Ec2Attributes
	instances := &types.JobFlowInstancesConfig{
		Ec2KeyName:                     ec2.KeyName,
		EmrManagedMasterSecurityGroup:  ec2.EmrManagedMasterSecurityGroup,
		EmrManagedSlaveSecurityGroup:   ec2.EmrManagedSlaveSecurityGroup,
		ServiceAccessSecurityGroup:     ec2.ServiceAccessSecurityGroup,
		AdditionalMasterSecurityGroups: ec2.AdditionalMasterSecurityGroups,
		AdditionalSlaveSecurityGroups:  ec2.AdditionalSlaveSecurityGroups,
		KeepJobFlowAliveWhenNoSteps:    a.KeepJobFlowAliveWhenNoSteps,
		UnhealthyNodeReplacement:       a.UnhealthyNodeReplacement,
	}
	for _, key := range inOrder(a.sizes()) {
		if a.usesFleets() {
			instances.InstanceFleets = append(instances.InstanceFleets, a.fleets()[key].request(key, a.nameOf(key)))
		} else {
			instances.InstanceGroups = append(instances.InstanceGroups, a.groups()[key].request(key, a.nameOf(key)))
		}
	}
	switch subnets, zones := ec2.subnets(), ec2.AvailabilityZones; {
	case len(subnets) == 1:
		instances.Ec2SubnetId = &subnets[0]
	case len(subnets) > 1:
		instances.Ec2SubnetIds = ec2.SubnetIDs
	case len(zones) == 1:
		instances.Placement = &types.PlacementType{AvailabilityZone: &zones[0]}
	case len(zones) > 1:
		instances.Placement = &types.PlacementType{AvailabilityZones: zones}
	}

	in := &emr.RunJobFlowInput{
		Name:                    a.Name,
		ReleaseLabel:            new(strings.ToLower(a.ReleaseLabel)),
		OSReleaseLabel:          a.OSReleaseLabel,
		ServiceRole:             &a.ServiceRole,
		JobFlowRole:             &ec2.InstanceProfile,
		AutoScalingRole:         a.AutoscalingRole,
		Instances:               instances,
		Applications:            ptr.Map(a.Applications, func(name string) types.Application { return types.Application{Name: &name} }),
		Configurations:          configurationsRequest(a.Configurations),
		BootstrapActions:        ptr.Map(a.BootstrapActions, BootstrapAction.request),
		Steps:                   ptr.Map(a.Steps, Step.request),
		StepConcurrencyLevel:    narrow(a.StepConcurrencyLevel),
		ManagedScalingPolicy:    optional(a.ManagedScalingPolicy, ManagedScalingPolicy.request),
		AutoTerminationPolicy:   optional(a.AutoTerminationPolicy, AutoTerminationPolicy.request),
		ScaleDownBehavior:       types.ScaleDownBehavior(ptr.Value(a.ScaleDownBehavior)),
		CustomAmiId:             a.CustomAmiID,
		RepoUpgradeOnBoot:       types.RepoUpgradeOnBoot(ptr.Value(a.RepoUpgradeOnBoot)),
		EbsRootVolumeSize:       narrow(a.EbsRootVolumeSize),
		EbsRootVolumeIops:       narrow(a.EbsRootVolumeIops),
		EbsRootVolumeThroughput: narrow(a.EbsRootVolumeThroughput),
		PlacementGroupConfigs:   ptr.Map(a.PlacementGroupConfigs, PlacementGroupConfig.request),
		LogUri:                  a.LogURI,
		LogEncryptionKmsKeyId:   a.LogEncryptionKmsKeyID,
		MonitoringConfiguration: optional(a.MonitoringConfiguration, MonitoringConfiguration.request),
		SecurityConfiguration:   a.SecurityConfiguration,
		KerberosAttributes:      optional(a.KerberosAttributes, KerberosAttributes.request),
		SessionEnabled:          a.SessionEnabled,
		AdditionalInfo:          a.AdditionalInfo,
		Tags:                    tagsRequest(tags),
	}
	if len(a.Steps) > 0 {
		in.StepExecutionRoleArn = a.StepExecutionRoleArn
	}
	return in
}

// inOrder returns the keys of the sets with the master first, then the core.
func inOrder(sizes ...map[string]size) []string {
	keys := plan.Keys(sizes...)
	tasks := plan.Without(keys, []string{master, core})
	first := plan.Without(keys, tasks)
	slices.Reverse(first)
	return append(first, tasks...)
}

func tagsRequest(tags map[string]string) []types.Tag {
	return ptr.Map(plan.Keys(tags), func(key string) types.Tag { return types.Tag{Key: &key, Value: new(tags[key])} })
}

func (b BootstrapAction) request() types.BootstrapActionConfig {
	return types.BootstrapActionConfig{Name: &b.Name, ScriptBootstrapAction: &types.ScriptBootstrapActionConfig{Path: &b.Path, Args: b.Args}}
}

func (s Step) request() types.StepConfig {
	jar := s.HadoopJarStep
	return types.StepConfig{
		Name: &s.Name, ActionOnFailure: types.ActionOnFailure(*s.ActionOnFailure),
		HadoopJarStep: &types.HadoopJarStepConfig{
			Jar: &jar.Jar, MainClass: jar.MainClass, Args: jar.Args,
			Properties: ptr.Map(plan.Keys(jar.Properties), func(key string) types.KeyValue { return types.KeyValue{Key: &key, Value: new(jar.Properties[key])} }),
		},
	}
}

func (g InstanceGroup) request(key string, name *string) types.InstanceGroupConfig {
	return types.InstanceGroupConfig{
		Name: name, InstanceRole: types.InstanceRoleType(roleOf(key)), InstanceType: new(strings.ToLower(g.InstanceType)),
		InstanceCount: narrow(g.InstanceCount), Market: types.MarketType(g.market()), BidPrice: g.BidPrice, CustomAmiId: g.CustomAmiID,
		EbsConfiguration: g.ebsRequest(), Configurations: configurationsRequest(g.Configurations),
		AutoScalingPolicy: g.AutoscalingPolicy.request(),
	}
}

func (f InstanceFleet) request(key string, name *string) types.InstanceFleetConfig {
	return types.InstanceFleetConfig{
		Name: name, InstanceFleetType: types.InstanceFleetType(roleOf(key)),
		TargetOnDemandCapacity: narrow(new(f.size().OnDemand)), TargetSpotCapacity: narrow(new(f.size().Spot)),
		InstanceTypeConfigs:  ptr.Map(f.InstanceTypeConfigs, InstanceTypeConfig.request),
		LaunchSpecifications: optional(f.LaunchSpecifications, LaunchSpecifications.request),
		ResizeSpecifications: optional(f.ResizeSpecifications, ResizeSpecifications.request),
	}
}

func (t InstanceTypeConfig) request() types.InstanceTypeConfig {
	config := types.InstanceTypeConfig{
		InstanceType: new(strings.ToLower(t.InstanceType)), WeightedCapacity: narrow(t.WeightedCapacity), Priority: t.Priority,
		BidPrice: t.BidPrice, CustomAmiId: t.CustomAmiID, EbsConfiguration: t.ebsRequest(), Configurations: configurationsRequest(t.Configurations),
	}
	if t.BidPrice == nil {
		config.BidPriceAsPercentageOfOnDemandPrice = t.BidPriceAsPercentageOfOnDemandPrice
	}
	return config
}

func (m Machine) ebsRequest() *types.EbsConfiguration {
	if m.EbsConfigs == nil && m.EbsOptimized == nil {
		return nil
	}
	return &types.EbsConfiguration{
		EbsOptimized: m.EbsOptimized,
		EbsBlockDeviceConfigs: ptr.Map(m.EbsConfigs, func(c EbsConfig) types.EbsBlockDeviceConfig {
			return types.EbsBlockDeviceConfig{VolumesPerInstance: narrow(c.VolumesPerInstance), VolumeSpecification: &types.VolumeSpecification{
				VolumeType: new(strings.ToLower(c.Type)), SizeInGB: narrow(&c.Size), Iops: narrow(c.Iops), Throughput: narrow(c.Throughput),
			}}
		}),
	}
}
