package emrcluster

// AckConfig is the pods that stand in for a group's nodes.
type AckConfig struct {
	// The ACK cluster.
	AckInstanceID string `pulumi:"ackInstanceId"`
	// The namespace.
	Namespace string `pulumi:"namespace"`
	// The cores that each pod asks for.
	RequestCPU float64 `pulumi:"requestCpu" field:"min=0"`
	// The GiB of memory that each pod asks for.
	RequestMemory float64 `pulumi:"requestMemory" field:"min=0"`
	// The most cores that a pod may use.
	LimitCPU float64 `pulumi:"limitCpu" field:"min=0"`
	// The most GiB of memory that a pod may use.
	LimitMemory float64 `pulumi:"limitMemory" field:"min=0"`
	// The labels that a Kubernetes node needs in order to run the pods.
	NodeSelectors []KeyValue `pulumi:"nodeSelectors,optional" field:"set"`
	// Labels for the pods.
	CustomLabels []KeyValue `pulumi:"customLabels,optional" field:"set"`
	// Annotations for the pods.
	CustomAnnotations []KeyValue `pulumi:"customAnnotations,optional" field:"set"`
	// The taints that the pods tolerate.
	Tolerations []Toleration `pulumi:"tolerations,optional"`
	// Persistent volume claims.
	Pvcs []VolumeClaim `pulumi:"pvcs,optional"`
	// Volumes.
	Volumes []Volume `pulumi:"volumes,optional"`
	// Where volumes are mounted.
	VolumeMounts []VolumeMount `pulumi:"volumeMounts,optional"`
	// A command that runs before the pod starts.
	PreStartCommand []string `pulumi:"preStartCommand,optional"`
	// The pod affinity, as Kubernetes writes it.
	PodAffinity *string `pulumi:"podAffinity,optional"`
	// The pod anti-affinity, as Kubernetes writes it.
	PodAntiAffinity *string `pulumi:"podAntiAffinity,optional"`
	// The node affinity, as Kubernetes writes it.
	NodeAffinity *string `pulumi:"nodeAffinity,optional"`
}

// KeyValue is a key with an optional value.
type KeyValue struct {
	// The key.
	Key string `pulumi:"key"`
	// The value.
	Value *string `pulumi:"value,optional"`
}

// Toleration is a Kubernetes toleration.
type Toleration struct {
	// The taint's key.
	Key *string `pulumi:"key,optional"`
	// The taint's value.
	Value *string `pulumi:"value,optional"`
	// `Equal` or `Exists`.
	Operator *string `pulumi:"operator,optional"`
	// The taint's effect, such as `NoSchedule`.
	Effect *string `pulumi:"effect,optional"`
}

// VolumeClaim is a persistent volume claim.
type VolumeClaim struct {
	// The claim's name.
	Name string `pulumi:"name"`
	// Where it is mounted.
	Path string `pulumi:"path"`
	// The storage class.
	DataDiskStorageClass string `pulumi:"dataDiskStorageClass"`
	// The size in GiB.
	DataDiskSize int `pulumi:"dataDiskSize" field:"min=1"`
}

// Volume is a volume of a pod.
type Volume struct {
	// The volume's name.
	Name string `pulumi:"name"`
	// Its path on the host.
	Path string `pulumi:"path"`
	// Its type.
	Type string `pulumi:"type"`
}

// VolumeMount is the place of a volume in a pod.
type VolumeMount struct {
	// The volume's name.
	Name string `pulumi:"name"`
	// Where it is mounted.
	Path string `pulumi:"path"`
}
