name: acceptance
runtime: yaml
resources:
  cluster:
    type: clusters:aws:EmrCluster
    properties:
      name: "{{.name}}"
      releaseLabel: "{{.releaseLabel}}"
      serviceRole: "{{.serviceRole}}"
      ec2Attributes: {instanceProfile: "{{.instanceProfile}}", subnetId: "{{.subnetId}}"}
      masterInstanceGroup: {instanceType: "{{.instanceType}}"}
      coreInstanceGroup: {instanceType: "{{.instanceType}}", instanceCount: 1}
      stepConcurrencyLevel: {{if eq .revision "first"}}1{{else}}2{{end}}
      # The tag is what AWS's managed service policy looks for.
      tags: {revision: "{{.revision}}", for-use-with-amazon-emr-managed-policies: "true"}
{{- if not .imported}}
  # This one has the settings that the probes read back. One may end it, which leaves the other for the destroy.
  spare:
    type: clusters:aws:EmrCluster
    properties:
      name: "{{.name}}"
      releaseLabel: "{{.releaseLabel}}"
      serviceRole: "{{.serviceRole}}"
      ec2Attributes: {instanceProfile: "{{.instanceProfile}}", subnetId: "{{.subnetId}}"}
      masterInstanceGroup: {instanceType: "{{.instanceType}}", ebsOptimized: false}
      repoUpgradeOnBoot: NONE
      configurations: [{classification: hive-site, properties: {javax.jdo.option.ConnectionPassword: opens-nothing}}]
      tags: {for-use-with-amazon-emr-managed-policies: "true"}
{{- end}}
