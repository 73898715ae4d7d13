"""ECS instances behind a load balancer."""

import pulumi
from pulumi_clusters import alicloud

config = pulumi.Config()

servers = [
    alicloud.Instance(
        f"web-{n}",
        image_id=config.get("imageId", "ubuntu_22_04_x64"),
        instance_type="ecs.g7.large",
        vswitch_id=config.get("vswitchId", "vsw-1"),
        security_groups=[config.get("securityGroupId", "sg-1")],
        system_disk=alicloud.InstanceSystemDiskArgs(category="cloud_essd"),
        user_data="#!/bin/sh\napt-get update && apt-get install -y nginx\n",
        # The servers need the internet to install their packages.
        internet_max_bandwidth_out=1,
    )
    for n in range(config.get_int("size", 2))
]

backends = alicloud.SlbAttachment(
    "backends",
    load_balancer_id=config.get("loadBalancerId", "lb-demo"),
    instance_ids=[server.id for server in servers],
    weight=90,
)

pulumi.export("instanceIds", backends.instance_ids)
pulumi.export("size", backends.backend_servers.apply(lambda attached: len(attached or [])))
