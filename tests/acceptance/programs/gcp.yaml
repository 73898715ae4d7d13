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
{{- if not .imported}}
  # This one has the settings that a reply may omit, which no import could find. It starts without nodes.
  spare:
    type: clusters:gcp:AwsNodePool
    properties:
      name: "{{.name}}-spot"
      location: "{{.location}}"
      cluster: "{{.cluster}}"
      kubernetesVersion: "{{.kubernetesVersion}}"
      subnetId: "{{.subnetId}}"
      autoscaling: {minNodeCount: 0, maxNodeCount: 1}
      maxPodsConstraint: {maxPodsPerNode: 110}
      updateSettings: {surgeSettings: {maxSurge: 1, maxUnavailable: 0}}
      config:
        spotConfig: {instanceTypes: ["{{.instanceType}}"]}
        iamInstanceProfile: "{{.iamInstanceProfile}}"
        configEncryption: {kmsKeyArn: "{{.kmsKeyArn}}"}
        taints: [{key: acceptance, value: "true", effect: NO_SCHEDULE}]
{{- end}}
