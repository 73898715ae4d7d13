package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
)

var google = &cloud{
	id: "gcp",
	settings: []setting{
		{name: "project", pattern: `[a-z0-9.:-]+`, example: "demo-project"},
		{name: "location", pattern: regionName, example: "us-west1"},
		{name: "cluster", pattern: `[a-z0-9-]+`, example: "demo"},
		{name: "kubernetesVersion", pattern: `[\d.]+-gke\.\d+`, example: "1.30.5-gke.200"},
		{name: "subnetId", pattern: `subnet-\w+`, example: "subnet-1"},
		{name: "iamInstanceProfile", pattern: word, example: "nodes"},
		{name: "kmsKeyArn", pattern: "arn:" + word, example: "arn:aws:kms:us-west-2:111122223333:key/demo"},
		{name: "instanceType", pattern: `[\w-]+\.\w+`, example: "t3.medium", optional: true},
		endpoint,
	},
	variables: []string{"GOOGLE_OAUTH_ACCESS_TOKEN"},
	config:    map[string]string{"gcpProject": "project", "gcpEndpoint": "endpoint"},
	buys: `Google Cloud, in the project {{.project}}:
  a node pool of 1 {{.instanceType}} node in the cluster {{.cluster}}, which that cluster's AWS account pays for
  a Spot pool of 0 to 1 such nodes for the probes
`,
	check:  checkGoogle,
	find:   findGoogle,
	probes: gkeProbes,
}

const spotSuffix = "-spot"

var errNotFound = errors.New("not found")

// pools makes a REST call to the cluster's node pools. rest follows the collection in the URL.
func pools(ctx context.Context, s *site, method, rest string, body []byte) ([]byte, error) {
	v := s.values
	path := fmt.Sprintf("/v1/projects/%s/locations/%s/awsClusters/%s/awsNodePools%s", v["project"], v["location"], v["cluster"], rest)
	request, err := http.NewRequestWithContext(ctx, method, cmp.Or(v["endpoint"], "https://"+v["location"]+"-gkemulticloud.googleapis.com")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.env[s.variables[0]])
	request.Header.Set("Content-Type", "application/json")
	response, err := s.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	switch response.StatusCode {
	case http.StatusOK:
		return reply, err
	case http.StatusNotFound:
		return reply, fmt.Errorf("%s %s: %w", method, path, errNotFound)
	}
	return nil, fmt.Errorf("%s %s: %s", method, path, bytes.TrimSpace(reply))
}

// wirePool is the program's pool as the API takes it.
const wirePool = `{
	"version": "{{.kubernetesVersion}}", "subnetId": "{{.subnetId}}",
	"autoscaling": {"minNodeCount": 1, "maxNodeCount": 1}, "maxPodsConstraint": {"maxPodsPerNode": 110},
	"config": {"instanceType": "{{.instanceType}}", "iamInstanceProfile": "{{.iamInstanceProfile}}", "configEncryption": {"kmsKeyArn": "{{.kmsKeyArn}}"}}
}`

func checkGoogle(ctx context.Context, s *site) error {
	if _, err := pools(ctx, s, http.MethodPost, "?validateOnly=true&awsNodePoolId="+s.name, []byte(s.fill(wirePool, nil))); err != nil {
		return fmt.Errorf("a dry run of the pool in the cluster %s: %w", s.values["cluster"], err)
	}
	return nil
}

func findGoogle(ctx context.Context, s *site) (left []leftover, _ error) {
	for _, name := range []string{s.name, s.name + spotSuffix} {
		if _, err := pools(ctx, s, http.MethodGet, "/"+name, nil); errors.Is(err, errNotFound) {
			continue
		} else if err != nil {
			return left, err
		}
		left = append(left, leftover{"the pool " + name, func() error {
			_, err := pools(ctx, s, http.MethodDelete, "/"+name, nil)
			return err
		}})
	}
	return left, nil
}
