"""Drives the simulator with Alibaba's ECS SDK. Usage: check_ecs.py HOST:PORT."""

import base64
import json
import sys
import time
from typing import Any

from vendor_api import AWKWARD_TEXT, Api, Fields, eventually, expect

INSTANCE: Fields = {
    "ImageId": "ubuntu_22_04_x64",
    "InstanceType": "ecs.g7.large",
    "ZoneId": "cn-hangzhou-i",
    "InstanceName": "web",
    "Description": AWKWARD_TEXT,
    "HostName": "web-1",
    "KeyPairName": "ops",
    "InternetMaxBandwidthOut": 5,
}


class Instance:
    """One launched instance, under the two ways in which requests name it."""

    def __init__(self, ecs: Api, **launch: Any) -> None:
        self.ecs = ecs
        self.id: str = ecs("RunInstances", **launch)["InstanceIdSets"]["InstanceIdSet"][0]
        self.one: Fields = {"InstanceId": self.id}
        self.many: Fields = {"InstanceIds": json.dumps([self.id])}

    def listed(self) -> Any:
        return self.ecs("DescribeInstances", **self.many)["Instances"]["Instance"]

    def becomes(self, **wanted: Any) -> None:
        eventually(self.listed, [wanted])


def check_ecs(endpoint: str) -> None:
    ecs = Api("alibabacloud_ecs20140526", endpoint)
    user_data = {"UserData": base64.b64encode(AWKWARD_TEXT.encode()).decode()}
    launch: Fields = {
        **INSTANCE,
        **user_data,
        "VSwitchId": "vsw-1",
        "SecurityGroupIds": ["sg-1"],
        "SystemDisk": {"Category": "cloud_essd", "Size": "60"},
        "DataDisk": [{"Category": "cloud_auto", "Size": 40}],
        "Tag": [{"Key": "team", "Value": "web"}],
    }
    ecs.refuses("DryRunOperation", "RunInstances", **launch, DryRun=True)
    vm = Instance(ecs, **launch)
    vm.becomes(**INSTANCE, Status="Running", VpcAttributes={"VSwitchId": "vsw-1"})
    expect(ecs("DescribeInstanceAttribute", **vm.one), {"HostName": "web-1"})
    expect(ecs("DescribeUserData", **vm.one), user_data)
    more = ecs("DescribeInstances", **vm.many, AdditionalAttributes=["META_OPTIONS"])
    options = {"MetadataOptions": {"HttpTokens": "optional"}}
    expect(more["Instances"]["Instance"], [options])
    upkeep = ecs("DescribeInstanceMaintenanceAttributes", InstanceId=[vm.id])
    expect(upkeep["MaintenanceAttributes"]["MaintenanceAttribute"], [vm.one])

    for check in (check_attributes, check_disks, check_stopped_changes, check_billing):
        check(ecs, vm)
    check_catalog(ecs)

    ecs("DeleteInstance", **vm.one, Force=True)
    eventually(vm.listed, [])
    ecs.refuses("InvalidInstanceId.NotFound", "StartInstance", **vm.one)


def check_attributes(ecs: Api, vm: Instance) -> None:
    ecs("ModifyInstanceAttribute", **vm.one, InstanceName="api", Password="Secret-123")
    ecs("JoinSecurityGroup", **vm.one, SecurityGroupId="sg-2")
    ecs("LeaveSecurityGroup", **vm.one, SecurityGroupId="sg-1")
    ecs("ModifyInstanceNetworkSpec", **vm.one, InternetMaxBandwidthOut=20)
    address = ecs("AllocatePublicIpAddress", **vm.one)["IpAddress"]
    expect(ecs("DetachKeyPair", **vm.many, KeyPairName="ops"), {"FailCount": "0"})
    attached = ecs("AttachKeyPair", **vm.many, KeyPairName="dev")
    expect(attached["Results"]["Result"], [{**vm.one, "Success": "true"}])

    tagged = {"ResourceType": "instance", "ResourceId": [vm.id]}
    tier = {"TagKey": "tier", "TagValue": "gold"}
    ecs("TagResources", **tagged, Tag=[{"Key": "tier", "Value": "gold"}])
    ecs("UntagResources", **tagged, TagKey=["team"])
    expect(ecs("ListTagResources", **tagged)["TagResources"]["TagResource"], [tier])
    moved = {"ResourceGroupId": "rg-2"}
    ecs("JoinResourceGroup", ResourceType="instance", ResourceId=vm.id, **moved)
    vm.becomes(
        **moved,
        InstanceName="api",
        KeyPairName="dev",
        InternetMaxBandwidthOut=20,
        PublicIpAddress={"IpAddress": [address]},
        SecurityGroupIds={"SecurityGroupId": ["sg-2"]},
        Tags={"Tag": [tier]},
    )

    role = {"RamRoleName": "web"}
    results = ecs("AttachInstanceRamRole", **vm.many, **role)
    wanted = {"AttachInstanceRamRoleResult": [{"Success": True}]}
    expect(results["AttachInstanceRamRoleResults"], wanted)
    roles = ecs("DescribeInstanceRamRole", **vm.many)["InstanceRamRoleSets"]
    expect(roles["InstanceRamRoleSet"], [role])
    expect(ecs("DetachInstanceRamRole", **vm.many, **role), {"FailCount": 0})


def check_disks(ecs: Api, vm: Instance) -> None:
    spec = {"ZoneId": "cn-hangzhou-i", "DiskCategory": "cloud_essd", "Size": 500}
    disk = {"DiskId": ecs("CreateDisk", **spec)["DiskId"]}

    def becomes(**wanted: Any) -> None:
        ids = json.dumps([disk["DiskId"]])
        eventually(lambda: ecs("DescribeDisks", DiskIds=ids)["Disks"]["Disk"], [wanted])

    becomes(Status="Available", PerformanceLevel="PL1")
    ecs("AttachDisk", **vm.one, **disk)
    becomes(Status="In_use", **vm.one)
    ecs("ResizeDisk", **disk, NewSize=600, Type="online")
    becomes(Size=600)
    ecs("ModifyDiskSpec", **disk, PerformanceLevel="PL2")
    ecs("ModifyDiskAttribute", **disk, DiskName="logs", DeleteWithInstance=True)
    becomes(PerformanceLevel="PL2", DiskName="logs", DeleteWithInstance=True)
    ecs("DetachDisk", **vm.one, **disk)
    becomes(Status="Available")
    ecs("DeleteDisk", **disk)
    left = ecs("DescribeDisks", **vm.one)["Disks"]["Disk"]
    expect(left, [{"Type": "data", "Size": 40}, {"Type": "system", "Size": 60}])


def check_stopped_changes(ecs: Api, vm: Instance) -> None:
    ecs("StopInstance", **vm.one, StoppedMode="KeepCharging")
    vm.becomes(Status="Stopped")
    ecs("ModifyInstanceVpcAttribute", **vm.one, VSwitchId="vsw-2")
    ecs("ModifyInstanceSpec", **vm.one, InstanceType="ecs.g7.xlarge")
    vm.becomes(InstanceType="ecs.g7.xlarge", VpcAttributes={"VSwitchId": "vsw-2"})
    ecs("ReplaceSystemDisk", **vm.one, ImageId="debian_12", SystemDisk={"Size": 80})
    vm.becomes(ImageId="debian_12", OperationLocks={"LockReason": []})
    for action in ("StartInstance", "RebootInstance"):
        ecs(action, **vm.one)
        vm.becomes(Status="Running")


def check_billing(ecs: Api, vm: Instance) -> None:
    ecs("ModifyInstanceChargeType", **vm.many, InstanceChargeType="PrePaid", Period=1)
    vm.becomes(InstanceChargeType="PrePaid")
    time.sleep(0.5)  # The billing system learns of a conversion late.
    renewal = {"RenewalStatus": "AutoRenewal", "Duration": 3}
    ecs("ModifyInstanceAutoRenewAttribute", **vm.one, **renewal)
    read = ecs("DescribeInstanceAutoRenewAttribute", **vm.one)
    expect(read["InstanceRenewAttributes"]["InstanceRenewAttribute"], [renewal])
    ecs("ModifyPrepayInstanceSpec", **vm.one, InstanceType="ecs.g7.2xlarge")
    vm.becomes(Cpu=8)
    ecs.refuses("ChargeTypeViolation", "DeleteInstance", **vm.one, Force=True)
    ecs("ModifyInstanceChargeType", **vm.many, InstanceChargeType="PostPaid")
    vm.becomes(InstanceChargeType="PostPaid")


def check_catalog(ecs: Api) -> None:
    name = "ecs.r7.xlarge"
    types = ecs("DescribeInstanceTypes", InstanceTypes=[name])["InstanceTypes"]
    expect(types["InstanceType"], [{"CpuCoreCount": 4, "MemorySize": 32}])
    zones = ecs(
        "DescribeAvailableResource",
        DestinationResource="InstanceType",
        InstanceType=name,
    )["AvailableZones"]["AvailableZone"]
    offers = zones[0]["AvailableResources"]["AvailableResource"][0]
    wanted = [{"Value": name, "Status": "Available"}]
    expect(offers["SupportedResources"]["SupportedResource"], wanted)


if __name__ == "__main__":
    check_ecs(sys.argv[1])
