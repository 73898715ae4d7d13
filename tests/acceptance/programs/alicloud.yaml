name: acceptance
runtime: yaml
resources:
  cluster:
    type: clusters:alicloud:EmrCluster
    properties:
      clusterName: "{{.name}}"
      clusterType: DATALAKE
      releaseVersion: "{{.releaseVersion}}"
      applications: [HADOOP-COMMON, HDFS, YARN]
      paymentType: PayAsYouGo
      description: "{{.revision}}"
      tags: {revision: "{{.revision}}"}
      nodeAttributes:
        vpcId: "{{.vpcId}}"
        zoneId: "{{.zoneId}}"
        securityGroupId: "{{.securityGroupId}}"
        keyPairName: "{{.keyPairName}}"
        ramRole: "{{.ramRole}}"
      nodeGroups:
        master:
          nodeGroupType: MASTER
          nodeCount: 1
          instanceTypes: ["{{.nodeType}}"]
          vswitchIds: ["{{.vswitchId}}"]
          systemDisk: {category: cloud_essd, size: 80}
          dataDisks: [{category: cloud_essd, size: 80, count: 1}]
        core:
          nodeGroupType: CORE
          nodeCount: 2
          instanceTypes: ["{{.nodeType}}"]
          vswitchIds: ["{{.vswitchId}}"]
          systemDisk: {category: cloud_essd, size: 80}
          dataDisks: [{category: cloud_essd, size: 80, count: 1}]
  instance:
    type: clusters:alicloud:Instance
    properties:
      instanceName: "{{.name}}"
      imageId: "{{.imageId}}"
      instanceType: "{{.instanceType}}"
      instanceChargeType: PostPaid
      systemDisk: {category: cloud_essd}
      vswitchId: "{{.vswitchId}}"
      securityGroups: ["{{.securityGroupId}}"]
      description: "{{.revision}}"
      tags: {revision: "{{.revision}}"}
  attachment:
    type: clusters:alicloud:SlbAttachment
    properties:
      loadBalancerId: "{{.loadBalancerId}}"
      instanceIds: ["${instance.id}"]
      weight: {{if eq .revision "first"}}10{{else}}20{{end}}
