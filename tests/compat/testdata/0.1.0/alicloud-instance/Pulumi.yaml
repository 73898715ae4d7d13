name: project
resources:
    it:
        properties:
            dataDisks:
                data:
                    category: cloud_essd
                    performanceLevel: PL2
                    size: 500
                logs:
                    size: 30
            description: front end
            forceDelete: true
            imageId: ubuntu_24_04_x64
            instanceChargeType: PrePaid
            instanceType: ecs.g7.xlarge
            internetMaxBandwidthOut: 5
            keyName: oncall
            password: Second-pass-2
            period: 3
            reimageInPlace: true
            renewalStatus: AutoRenewal
            roleName: writer
            securityGroups:
                - sg-2
            systemDisk:
                category: cloud_essd
                size: 60
            tags:
                team: platform
            userData: echo 2
            vswitchId: vsw-2
        type: clusters:alicloud:Instance
runtime: yaml
