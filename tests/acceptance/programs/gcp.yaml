name: acceptance
runtime: yaml
resources:
  pool:
    type: clusters:gcp:AwsNodePool
    properties:
      name: "{{.name}}"
      location: "{{.location}}"
      cluster: "{{.cluster}}"
      kubernetesVersion: "{{.kubernetesVersion}}"
      subnetId: "{{.subnetId}}"
      autoscaling: {minNodeCount: 1, maxNodeCount: 1}
      maxPodsConstraint: {maxPodsPerNode: 110}
      annotations: {revision: "{{.revision}}"}
      config:
        instanceType: "{{.instanceType}}"
        iamInstanceProfile: "{{.iamInstanceProfile}}"
        configEncryption: {kmsKeyArn: "{{.kmsKeyArn}}"}
        # Keeps the cluster's own workloads off a node that is about to go.
        taints: [{key: acceptance, value: "true", effect: NO_SCHEDULE}]
