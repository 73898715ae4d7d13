package nodepool

import (
	"github.com/pulumi/pulumi-go-provider/infer"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/adapter"
)

// Config is the configuration of a pool's machines.
type Config struct {
	// The name or ARN of the nodes' IAM instance profile, not of the role inside it.
	IAMInstanceProfile string `pulumi:"iamInstanceProfile"`
	// How the nodes' configuration is encrypted.
	ConfigEncryption ConfigEncryption `pulumi:"configEncryption"`
	// The EC2 instance type of on-demand nodes.
	InstanceType *string `pulumi:"instanceType,optional" field:"cloud,fold"`
	// Makes the nodes Spot instances. It excludes `instanceType`.
	SpotConfig *SpotConfig `pulumi:"spotConfig,optional" field:"replace"`
	// The operating system. New pools can only have `ubuntu`.
	ImageType *string `pulumi:"imageType,optional" field:"replace,cloud,fold"`
	// The hardware that the nodes run on.
	InstancePlacement *InstancePlacement `pulumi:"instancePlacement,optional"`
	// Each node's root volume.
	RootVolume *RootVolume `pulumi:"rootVolume,optional"`
	// The Kubernetes labels of the nodes.
	Labels map[string]string `pulumi:"labels,optional"`
	// The tags of the pool's AWS resources: letters, digits, spaces and `.+-=_:@/`, up to 127 in a key and 255 in a value.
	Tags map[string]string `pulumi:"tags,optional" field:"max=50"`
	// The Kubernetes taints that each node starts with.
	Taints []Taint `pulumi:"taints,optional" field:"replace,set"`
	// Security groups besides those that Google creates.
	SecurityGroupIDs []string `pulumi:"securityGroupIds,optional" field:"set"`
	// SSH access to the nodes.
	SSHConfig *SSHConfig `pulumi:"sshConfig,optional"`
	// A proxy for the nodes' outbound traffic.
	ProxyConfig *ProxyConfig `pulumi:"proxyConfig,optional"`
	// Has the pool's Auto Scaling group report to CloudWatch.
	AutoscalingMetricsCollection *MetricsCollection `pulumi:"autoscalingMetricsCollection,optional"`
}

// ConfigEncryption is the encryption of a node's configuration.
type ConfigEncryption struct {
	// The ARN of the AWS KMS key.
	KMSKeyARN string `pulumi:"kmsKeyArn"`
}

// SpotConfig is the choice of Spot instances.
type SpotConfig struct {
	// The EC2 instance types, which must have equal CPU and memory.
	InstanceTypes []string `pulumi:"instanceTypes" field:"set,fold"`
}

// InstancePlacement is where instances run.
type InstancePlacement struct {
	// Whether the hardware is shared. `DEFAULT` follows the VPC.
	Tenancy *Tenancy `pulumi:"tenancy,optional" field:"default=DEFAULT"`
}

// RootVolume is the EBS volume that a node boots from.
type RootVolume struct {
	// The size in GiB.
	SizeGib *int `pulumi:"sizeGib,optional" field:"default=32,min=1"`
	// The kind of volume.
	VolumeType *VolumeType `pulumi:"volumeType,optional" field:"default=GP2"`
	// The I/O operations a second, for GP3 only.
	IOPS *int `pulumi:"iops,optional" field:"cloud,min=1"`
	// The throughput in MiB/s, for GP3 only.
	Throughput *int `pulumi:"throughput,optional" field:"cloud,min=1"`
	// The ARN of the KMS key that encrypts the volume, instead of the one that AWS manages.
	KMSKeyARN *string `pulumi:"kmsKeyArn,optional"`
}

// Taint is a Kubernetes taint.
type Taint struct {
	// The key.
	Key string `pulumi:"key"`
	// The value, which may be empty.
	Value string `pulumi:"value" field:"blank"`
	// What happens to pods that do not tolerate it.
	Effect TaintEffect `pulumi:"effect"`
}

// SSHConfig is the SSH access to a node.
type SSHConfig struct {
	// The name of the EC2 key pair.
	EC2KeyPair string `pulumi:"ec2KeyPair"`
}

// ProxyConfig is where a node finds its proxy settings.
type ProxyConfig struct {
	// The ARN of the secret in AWS Secrets Manager.
	SecretARN string `pulumi:"secretArn"`
	// The version of that secret.
	SecretVersion string `pulumi:"secretVersion"`
}

// MetricsCollection is what an Auto Scaling group reports.
type MetricsCollection struct {
	// How often it reports.
	Granularity Granularity `pulumi:"granularity"`
	// The metrics, such as `GroupMinSize`. None means all.
	Metrics []string `pulumi:"metrics,optional" field:"set"`
}

// Tenancy is how far an instance has its hardware to itself.
type Tenancy string

// Values implements infer.Enum.
func (Tenancy) Values() []infer.EnumValue[Tenancy] {
	return adapter.Enum[Tenancy]("DEFAULT", "DEDICATED", "HOST")
}

// VolumeType is a kind of EBS volume.
type VolumeType string

const gp3 VolumeType = "GP3"

// Values implements infer.Enum.
func (VolumeType) Values() []infer.EnumValue[VolumeType] { return adapter.Enum("GP2", gp3) }

// TaintEffect is what a taint does to pods.
type TaintEffect string

// Values implements infer.Enum.
func (TaintEffect) Values() []infer.EnumValue[TaintEffect] {
	return adapter.Enum[TaintEffect]("NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE")
}

// Granularity is the interval between metrics.
type Granularity string

// Values implements infer.Enum.
func (Granularity) Values() []infer.EnumValue[Granularity] {
	return []infer.EnumValue[Granularity]{{Name: "OneMinute", Value: "1Minute"}}
}

// CPUManagerPolicy is how a kubelet assigns CPUs.
type CPUManagerPolicy string

// Values implements infer.Enum.
func (CPUManagerPolicy) Values() []infer.EnumValue[CPUManagerPolicy] {
	return adapter.Enum[CPUManagerPolicy]("none", "static")
}
