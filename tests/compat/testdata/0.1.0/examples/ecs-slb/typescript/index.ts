import * as pulumi from "@pulumi/pulumi";
import { alicloud } from "pulumi-clusters";

const config = new pulumi.Config();

const servers = Array.from(
    { length: config.getNumber("size") ?? 2 },
    (_, n) =>
        new alicloud.Instance(`web-${n}`, {
            imageId: config.get("imageId") ?? "ubuntu_22_04_x64",
            instanceType: "ecs.g7.large",
            vswitchId: config.get("vswitchId") ?? "vsw-1",
            securityGroups: [config.get("securityGroupId") ?? "sg-1"],
            systemDisk: { category: "cloud_essd" },
            userData: "#!/bin/sh\napt-get update && apt-get install -y nginx\n",
            // The servers need the internet to install their packages.
            internetMaxBandwidthOut: 1,
        }),
);

const backends = new alicloud.SlbAttachment("backends", {
    loadBalancerId: config.get("loadBalancerId") ?? "lb-demo",
    instanceIds: servers.map((server) => server.id),
    weight: 90,
});

export const instanceIds = backends.instanceIds;
export const size = backends.backendServers.apply((attached) => attached?.length);
