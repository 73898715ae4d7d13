package main

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/emr"
	"github.com/aws/aws-sdk-go-v2/service/emr/types"
)

var amazon = &cloud{
	id: "aws",
	settings: []setting{
		{name: "region", pattern: regionName, example: "us-west-2"},
		{name: "subnetId", pattern: `subnet-\w+`, example: "subnet-1"},
		{name: "serviceRole", pattern: word, example: "EMR_DefaultRole"},
		{name: "instanceProfile", pattern: word, example: "EMR_EC2_DefaultRole"},
		{name: "releaseLabel", pattern: `emr-[\d.]+`, example: "emr-7.1.0", optional: true},
		{name: "instanceType", pattern: `[\w-]+\.\w+`, example: "m5.xlarge", optional: true},
		endpoint,
	},
	variables:    []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"},
	sessionToken: "AWS_SESSION_TOKEN",
	config:       map[string]string{"awsRegion": "region", "awsEndpoint": "endpoint"},
	buys: `AWS, in {{.region}}:
  an EMR cluster of 2 {{.instanceType}} nodes with their default volumes
  for the probes, 1 more such node, a cluster of 1, and a cluster of 2 that is ended at once
`,
	// EMR has no dry run. It turns a wrong role or subnet down before it starts an instance.
	check:  func(context.Context, *site) error { return nil },
	find:   findAmazon,
	probes: awsProbes,
}

func (s *site) aws() *emr.Client {
	options := emr.Options{
		Region: s.values["region"], HTTPClient: s.http, RetryMaxAttempts: 6,
		Credentials: credentials.NewStaticCredentialsProvider(s.env[s.variables[0]], s.env[s.variables[1]], s.env[s.sessionToken]),
	}
	if url := s.values["endpoint"]; url != "" {
		options.BaseEndpoint = &url
	}
	return emr.New(options)
}

func findAmazon(ctx context.Context, s *site) (left []leftover, _ error) {
	pages := emr.NewListClustersPaginator(s.aws(), &emr.ListClustersInput{ClusterStates: []types.ClusterState{
		types.ClusterStateStarting, types.ClusterStateBootstrapping, types.ClusterStateRunning, types.ClusterStateWaiting, types.ClusterStateTerminating,
	}})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return left, err
		}
		for _, c := range page.Clusters {
			if aws.ToString(c.Name) == s.name {
				left = append(left, leftover{aws.ToString(c.Id), func() error {
					_, err := s.aws().TerminateJobFlows(ctx, &emr.TerminateJobFlowsInput{JobFlowIds: []string{aws.ToString(c.Id)}})
					return err
				}})
			}
		}
	}
	return left, nil
}

func describe(ctx context.Context, s *site, id string) (*types.Cluster, error) {
	reply, err := s.aws().DescribeCluster(ctx, &emr.DescribeClusterInput{ClusterId: &id})
	if err != nil || reply.Cluster == nil || reply.Cluster.Status == nil {
		return nil, errors.Join(errors.New("no description of the cluster"), err)
	}
	return reply.Cluster, nil
}

func instanceGroup(ctx context.Context, s *site, cluster string, role types.InstanceGroupType) (types.InstanceGroup, error) {
	reply, err := s.aws().ListInstanceGroups(ctx, &emr.ListInstanceGroupsInput{ClusterId: new(s.ids[cluster])})
	if err != nil {
		return types.InstanceGroup{}, err
	}
	for _, group := range reply.InstanceGroups {
		if group.InstanceGroupType == role && group.Status != nil {
			return group, nil
		}
	}
	return types.InstanceGroup{}, errors.New("the cluster lists no group of the type " + string(role))
}
