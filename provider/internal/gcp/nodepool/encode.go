package nodepool

import (
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// encode writes a pool for the API. Annotations are left to the caller, since they are shared with other actors.
func (a Args) encode() *pb.AwsNodePool {
	pool := &pb.AwsNodePool{
		Version:           a.KubernetesVersion,
		SubnetId:          a.SubnetID,
		Autoscaling:       &pb.AwsNodePoolAutoscaling{MinNodeCount: int32(a.Autoscaling.MinNodeCount), MaxNodeCount: int32(a.Autoscaling.MaxNodeCount)},
		MaxPodsConstraint: &pb.MaxPodsConstraint{MaxPodsPerNode: int64(a.MaxPodsConstraint.MaxPodsPerNode)},
		Config:            a.Config.encode(),
	}
	if m := a.Management; m != nil {
		pool.Management = &pb.AwsNodeManagement{AutoRepair: ptr.Value(m.AutoRepair)}
	}
	if s := a.surge(); s != nil {
		pool.UpdateSettings = &pb.UpdateSettings{SurgeSettings: &pb.SurgeSettings{MaxSurge: narrow(s.MaxSurge), MaxUnavailable: narrow(s.MaxUnavailable)}}
	}
	if k := a.KubeletConfig; k != nil {
		pool.KubeletConfig = &pb.NodeKubeletConfig{
			CpuManagerPolicy: (*string)(k.CPUManagerPolicy), CpuCfsQuota: k.CPUCFSQuota, CpuCfsQuotaPeriod: k.CPUCFSQuotaPeriod,
			PodPidsLimit:                       ptr.NonZero(int64(ptr.Value(k.PodPidsLimit))),
			InsecureKubeletReadonlyPortEnabled: ptr.Value(k.InsecureKubeletReadonlyPortEnabled),
		}
	}
	return pool
}

func (c Config) encode() *pb.AwsNodeConfig {
	config := &pb.AwsNodeConfig{
		IamInstanceProfile: c.IAMInstanceProfile,
		ConfigEncryption:   &pb.AwsConfigEncryption{KmsKeyArn: c.ConfigEncryption.KMSKeyARN},
		InstanceType:       strings.ToLower(ptr.Value(c.InstanceType)),
		ImageType:          strings.ToLower(ptr.Value(c.ImageType)),
		Labels:             c.Labels,
		Tags:               c.Tags,
		SecurityGroupIds:   c.SecurityGroupIDs,
		Taints: ptr.Map(c.Taints, func(t Taint) *pb.NodeTaint {
			return &pb.NodeTaint{Key: t.Key, Value: t.Value, Effect: pb.NodeTaint_Effect(number(pb.NodeTaint_Effect_value, &t.Effect))}
		}),
	}
	if s := c.SpotConfig; s != nil {
		config.SpotConfig = &pb.SpotConfig{InstanceTypes: ptr.Map(s.InstanceTypes, strings.ToLower)}
	}
	if p := c.InstancePlacement; p != nil {
		config.InstancePlacement = &pb.AwsInstancePlacement{Tenancy: pb.AwsInstancePlacement_Tenancy(number(pb.AwsInstancePlacement_Tenancy_value, p.Tenancy))}
	}
	if v := c.RootVolume; v != nil {
		config.RootVolume = &pb.AwsVolumeTemplate{
			SizeGib: narrow(v.SizeGib), KmsKeyArn: ptr.Value(v.KMSKeyARN),
			VolumeType: pb.AwsVolumeTemplate_VolumeType(number(pb.AwsVolumeTemplate_VolumeType_value, v.VolumeType)),
		}
		// Unset, these two keep their live values, which must not follow a volume to GP2.
		if ptr.Value(v.VolumeType) == gp3 {
			config.RootVolume.Iops, config.RootVolume.Throughput = narrow(v.IOPS), narrow(v.Throughput)
		}
	}
	if s := c.SSHConfig; s != nil {
		config.SshConfig = &pb.AwsSshConfig{Ec2KeyPair: s.EC2KeyPair}
	}
	if p := c.ProxyConfig; p != nil {
		config.ProxyConfig = &pb.AwsProxyConfig{SecretArn: p.SecretARN, SecretVersion: p.SecretVersion}
	}
	if m := c.AutoscalingMetricsCollection; m != nil {
		config.AutoscalingMetricsCollection = &pb.AwsAutoscalingGroupMetricsCollection{Granularity: string(m.Granularity), Metrics: m.Metrics}
	}
	return config
}

func narrow(n *int) int32 { return int32(ptr.Value(n)) }

func number[Enum ~string](numbers map[string]int32, value *Enum) int32 {
	return numbers[string(ptr.Value(value))]
}
