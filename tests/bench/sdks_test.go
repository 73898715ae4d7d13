//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cli"
)

func TestTypeScriptSDK(t *testing.T) {
	ours, peers := cli.Root("examples"), cli.Root(".tools", "peer-sdks")
	compile := func(beside, source string) func() float64 {
		dir, err := os.MkdirTemp(beside, "_scratch")
		require.NoError(t, err)
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		source = `import * as pulumi from "@pulumi/pulumi"; export const stack = pulumi.getStack();` + source
		require.NoError(t, os.WriteFile(filepath.Join(dir, "index.ts"), []byte(source), 0o600))
		return func() float64 {
			tsc := exec.Command(filepath.Join(ours, "node_modules", ".bin", "tsc"),
				"--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "commonjs", "index.ts")
			tsc.Dir = dir
			return seconds(t, tsc)
		}
	}
	times := medians(5,
		compile(ours, ""),
		compile(ours, `import * as clusters from "pulumi-clusters";
			new clusters.aws.EmrCluster("it", { releaseLabel: "emr-7.1.0", serviceRole: "r", ec2Attributes: { instanceProfile: "p" } });`),
		compile(peers, ""),
		compile(peers, `import * as aws from "@pulumi/aws";
			new aws.emr.Cluster("it", { releaseLabel: "emr-7.1.0", serviceRole: "r", ec2Attributes: { instanceProfile: "p" } });`),
		compile(peers, `import * as alicloud from "@pulumi/alicloud";
			new alicloud.emrv2.Cluster("it", { clusterName: "it", clusterType: "DATALAKE", releaseVersion: "5", applications: [], nodeAttributes: [], nodeGroups: [] });`),
	)
	report(t, row{
		topic: aboutSDKs, question: "How much time does the SDK add to `tsc`?", unit: "s", ours: figures{times[1] - times[0]},
		beside: []peer{{"@pulumi/alicloud", figures{times[4] - times[2]}}, {"@pulumi/aws", figures{times[3] - times[2]}}}, factor: 0.2,
	})
}

func TestPythonSDK(t *testing.T) {
	peers := cli.Root(".tools", "peer-sdks", "python")
	run := func(source string) func() float64 {
		return func() float64 {
			python := exec.Command(cli.Root(".tools", "python", "bin", "python"), "-c", "import pulumi;"+source)
			python.Env = append(os.Environ(), "PYTHONPATH="+peers)
			return seconds(t, python)
		}
	}
	times := medians(15,
		run(""),
		run("import pulumi_clusters as c; c.aws.EmrCluster; c.aws.EmrClusterEc2AttributesArgs"),
		run("import pulumi_aws as a; a.emr.Cluster; a.emr.ClusterEc2AttributesArgs"),
	)
	report(t, row{
		topic: aboutSDKs, question: "How much time does it add to Python's start?", unit: "ms", ours: figures{1000 * (times[1] - times[0])},
		beside: []peer{{"pulumi-aws", figures{1000 * (times[2] - times[0])}}}, factor: 0.2,
	})
}

func TestSDKSizes(t *testing.T) {
	python, err := filepath.Glob(cli.Root(".tools", "python", "lib", "*", "site-packages", "pulumi_clusters"))
	require.NoError(t, err)
	require.Len(t, python, 1)
	peers := cli.Root(".tools", "peer-sdks")
	report(t, row{
		topic: aboutSDKs, question: "How large is the installed SDK: npm; Python?", unit: "MB",
		ours: figures{megabytes(t, cli.Root("examples", "node_modules", "pulumi-clusters")), megabytes(t, python[0])},
		beside: []peer{{"Pulumi's for AWS", figures{
			megabytes(t, filepath.Join(peers, "node_modules", "@pulumi", "aws")), megabytes(t, filepath.Join(peers, "python", "pulumi_aws")),
		}}},
		factor: 0.05,
	})
}
