package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/tests/acceptance/alirpc"
)

var alibaba = &cloud{
	id: "alicloud",
	settings: []setting{
		{name: "region", pattern: regionName, example: "cn-hangzhou"},
		{name: "zoneId", pattern: regionName, example: "cn-hangzhou-i"},
		{name: "vpcId", pattern: `vpc-\w+`, example: "vpc-1"},
		{name: "vswitchId", pattern: `vsw-\w+`, example: "vsw-1"},
		{name: "securityGroupId", pattern: `sg-\w+`, example: "sg-1"},
		{name: "keyPairName", pattern: word, example: "ops"},
		{name: "imageId", pattern: word, example: "aliyun_3_x64_20G_alibase_20240528.vhd"},
		{name: "loadBalancerId", pattern: `lb-\w+`, example: "lb-demo"},
		{name: "ramRole", pattern: word, example: "AliyunECSInstanceForEMRRole", optional: true},
		{name: "releaseVersion", pattern: `EMR-[\d.]+`, example: "EMR-5.16.0", optional: true},
		{name: "nodeType", pattern: `ecs\.[\w.-]+`, example: "ecs.g7.xlarge", optional: true},
		{name: "otherNodeType", pattern: `ecs\.[\w.-]+`, example: "ecs.c7.xlarge", optional: true},
		{name: "instanceType", pattern: `ecs\.[\w.-]+`, example: "ecs.g7.large", optional: true},
		endpoint,
	},
	variables:    []string{"ALIBABA_CLOUD_ACCESS_KEY_ID", "ALIBABA_CLOUD_ACCESS_KEY_SECRET"},
	sessionToken: "ALIBABA_CLOUD_SECURITY_TOKEN",
	config:       map[string]string{"alicloudRegion": "region", "alicloudEndpoint": "endpoint"},
	buys: `Alibaba Cloud, in {{.zoneId}}:
  an EMR cluster of 3 {{.nodeType}} nodes, each with 160 GiB of ESSD
  up to 3 more such nodes for the probes
  an ECS instance of type {{.instanceType}} with its system disk, attached to the balancer {{.loadBalancerId}}
`,
	check:  checkAlibaba,
	find:   findAlibaba,
	probes: slices.Concat(slbProbes, ecsProbes, emrProbes),
}

type params = alirpc.Params

func with(base, more params) params {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

// product is one of Alibaba's APIs at a site.
type product struct {
	alirpc.Client
	site *site
}

func (s *site) emr() product { return s.product("emr", alirpc.EMR) }
func (s *site) ecs() product { return s.product("ecs", alirpc.ECS) }
func (s *site) slb() product { return s.product("slb", alirpc.SLB) }

func (s *site) product(name, version string) product {
	region := s.values["region"]
	return product{site: s, Client: alirpc.Client{
		HTTP: s.http, URL: cmp.Or(s.values["endpoint"], "https://"+name+"."+region+".aliyuncs.com"), Version: version, Region: region,
		KeyID: s.env[s.variables[0]], Secret: s.env[s.variables[1]], Token: s.env[s.sessionToken],
	}}
}

var busyCodes = regexp.MustCompile(`(?i)busy|configuring|processing|conflict|concurrent|IncorrectInstanceStatus|OperationDenied\.\w+Status`)

// code is empty unless err is the API's own verdict on a request, as opposed to a failure or a missing permission.
func code(err error) string {
	refusal, ok := errors.AsType[*alirpc.Error](err)
	if !ok || refusal.Status >= http.StatusInternalServerError || matches(`Forbidden.*|NoPermission.*|.*(AccessKey|Signature|SecurityToken).*`, refusal.Code) {
		return ""
	}
	return refusal.Code
}

func busy(err error) bool      { return busyCodes.MatchString(code(err)) }
func throttled(err error) bool { return strings.HasPrefix(code(err), "Throttling") }

// refused says that the API turned a request down for what it asked.
func refused(err error) bool { return code(err) != "" && !busy(err) && !throttled(err) }

// do is Call that waits out busy replies and throttling.
func (p product) do(ctx context.Context, action string, request params, reply any) (err error) {
	waited := p.site.until(ctx, action, func() (bool, error) {
		err = p.Call(ctx, action, request, reply)
		return !busy(err) && !throttled(err), nil
	})
	return errors.Join(waited, err)
}

func checkAlibaba(ctx context.Context, s *site) error {
	v := s.values
	if servers, err := backends(ctx, s); err != nil {
		return fmt.Errorf("reading the balancer %s: %w", v["loadBalancerId"], err)
	} else if len(servers) > 0 {
		return fmt.Errorf("the balancer %s has servers, whose traffic the run's blank instance would share: give an empty one", v["loadBalancerId"])
	}
	if err := dryRun(ctx, s, "RunInstances", launch(s)); err != nil {
		return fmt.Errorf("a dry run with imageId, instanceType, zoneId, vswitchId, securityGroupId and keyPairName: %w", err)
	}
	// A caller who may not list instances gets an empty list, which the clean-up would believe.
	return dryRun(ctx, s, "DescribeInstances", params{})
}

func launch(s *site) params {
	v := s.values
	return params{
		"ImageId": v["imageId"], "InstanceType": v["instanceType"], "ZoneId": v["zoneId"], "VSwitchId": v["vswitchId"],
		"SecurityGroupId": v["securityGroupId"], "KeyPairName": v["keyPairName"], "SystemDisk.Category": "cloud_essd",
	}
}

func dryRun(ctx context.Context, s *site, action string, request params) error {
	if err := s.ecs().do(ctx, action, with(request, params{"DryRun": "true"}), nil); code(err) != "DryRunOperation" {
		return cmp.Or(err, errors.New(action+" was carried out despite DryRun"))
	}
	return nil
}

// findAlibaba compares the names itself: a filter that the cloud ignored must not delete the account.
func findAlibaba(ctx context.Context, s *site) (left []leftover, _ error) {
	var reply struct {
		Clusters  []struct{ ClusterID, ClusterName, ClusterState string }
		Instances struct {
			Instance []struct{ InstanceID, InstanceName string }
		}
	}
	err := errors.Join(
		s.emr().Call(ctx, "ListClusters", params{"ClusterName": s.name}, &reply),
		s.ecs().Call(ctx, "DescribeInstances", params{"InstanceName": s.name}, &reply),
	)
	for _, c := range reply.Clusters {
		if c.ClusterName == s.name && !strings.HasPrefix(c.ClusterState, "TERMINATED") {
			left = append(left, leftover{c.ClusterID, func() error {
				return s.emr().Call(ctx, "DeleteCluster", params{"ClusterId": c.ClusterID}, nil)
			}})
		}
	}
	for _, i := range reply.Instances.Instance {
		if i.InstanceName == s.name {
			left = append(left, leftover{i.InstanceID, func() error {
				return s.ecs().Call(ctx, "DeleteInstance", params{"InstanceId": i.InstanceID, "Force": "true"}, nil)
			}})
		}
	}
	return left, err
}
