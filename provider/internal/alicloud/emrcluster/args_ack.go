package emrcluster

// AckConfig is the pods that stand in for a group's nodes.
type AckConfig struct {
	// The ACK cluster.
	AckInstanceID string `pulumi:"ackInstanceId" wire:"AckInstanceId"`
	// The namespace.
	Namespace string `pulumi:"namespace" wire:"Namespace"`
	// The cores that each pod asks for.
	RequestCPU float64 `pulumi:"requestCpu" field:"min=0" wire:"RequestCpu"`
	// The GiB of memory that each pod asks for.
	RequestMemory float64 `pulumi:"requestMemory" field:"min=0" wire:"RequestMemory"`
	// The most cores that a pod may use.
	LimitCPU float64 `pulumi:"limitCpu" field:"min=0" wire:"LimitCpu"`
	// The most GiB of memory that a pod may use.
	LimitMemory float64 `pulumi:"limitMemory" field:"min=0" wire:"LimitMemory"`
	// The labels that a Kubernetes node needs in order to run the pods.
	NodeSelectors []KeyValue `pulumi:"nodeSelectors,optional" field:"set" wire:"NodeSelectors"`
	// Labels for the pods.
	CustomLabels []KeyValue `pulumi:"customLabels,optional" field:"set" wire:"CustomLabels"`
	// Annotations for the pods.
	CustomAnnotations []KeyValue `pulumi:"customAnnotations,optional" field:"set" wire:"CustomAnnotations"`
	// The taints that the pods tolerate.
	Tolerations []Toleration `pulumi:"tolerations,optional" wire:"Tolerations"`
	// Persistent volume claims.
	Pvcs []VolumeClaim `pulumi:"pvcs,optional" wire:"Pvcs"`
	// Volumes.
	Volumes []Volume `pulumi:"volumes,optional" wire:"Volumes"`
	// Where volumes are mounted.
	VolumeMounts []VolumeMount `pulumi:"volumeMounts,optional" wire:"VolumeMounts"`
	// A command that runs before the pod starts.
	PreStartCommand []string `pulumi:"preStartCommand,optional" wire:"PreStartCommand"`
	// The pod affinity, as Kubernetes writes it.
	PodAffinity *string `pulumi:"podAffinity,optional" wire:"PodAffinity"`
	// The pod anti-affinity, as Kubernetes writes it.
	PodAntiAffinity *string `pulumi:"podAntiAffinity,optional" wire:"PodAntiAffinity"`
	// The node affinity, as Kubernetes writes it.
	NodeAffinity *string `pulumi:"nodeAffinity,optional" wire:"NodeAffinity"`
}

// KeyValue is a key with an optional value.
type KeyValue struct {
	// The key.
	Key string `pulumi:"key" wire:"Key"`
	// The value.
	Value *string `pulumi:"value,optional" wire:"Value"`
}

// Toleration is a Kubernetes toleration.
type Toleration struct {
	// The taint's key.
	Key *string `pulumi:"key,optional" wire:"Key"`
	// The taint's value.
	Value *string `pulumi:"value,optional" wire:"Value"`
	// `Equal` or `Exists`.
	Operator *string `pulumi:"operator,optional" wire:"Operator"`
	// The taint's effect, such as `NoSchedule`.
	Effect *string `pulumi:"effect,optional" wire:"Effect"`
}

// VolumeClaim is a persistent volume claim.
type VolumeClaim struct {
	// The claim's name.
	Name string `pulumi:"name" wire:"Name"`
	// Where it is mounted.
	Path string `pulumi:"path" wire:"Path"`
	// The storage class.
	DataDiskStorageClass string `pulumi:"dataDiskStorageClass" wire:"DataDiskStorageClass"`
	// The size in GiB.
	DataDiskSize int `pulumi:"dataDiskSize" field:"min=1" wire:"DataDiskSize"`
}

// Volume is a volume of a pod.
type Volume struct {
	// The volume's name.
	Name string `pulumi:"name" wire:"Name"`
	// Its path on the host.
	Path string `pulumi:"path" wire:"Path"`
	// Its type, which may be empty.
	Type string `pulumi:"type" field:"blank" wire:"Type"`
}

// VolumeMount is the place of a volume in a pod.
type VolumeMount struct {
	// The volume's name.
	Name string `pulumi:"name" wire:"Name"`
	// Where it is mounted.
	Path string `pulumi:"path" wire:"Path"`
}
