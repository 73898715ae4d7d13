package nodepool

import (
	"fmt"
	"slices"
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// The paths that rules refer to.
const (
	annotationsPath = "annotations"
	versionPath     = "version"
	minNodesPath    = "autoscaling.min_node_count"
	maxNodesPath    = "autoscaling.max_node_count"
	volumeTypePath  = "config.root_volume.volume_type"
	groupsPath      = "config.security_group_ids"
	metricsPath     = "config.autoscaling_metrics_collection"
	// The two surge numbers travel together, because on the wire a 0 looks like an unset value.
	surgePath = "update_settings.surge_settings"
)

// updatable lists the paths of an update mask, other than the annotations. A block comes before its members.
var updatable = []string{
	versionPath, minNodesPath, maxNodesPath, "management.auto_repair", surgePath,
	"config.instance_type", "config.iam_instance_profile", "config.config_encryption.kms_key_arn",
	"config.instance_placement.tenancy", "config.labels", "config.tags", groupsPath,
	"config.root_volume.size_gib", volumeTypePath, "config.root_volume.iops", "config.root_volume.throughput",
	"config.root_volume.kms_key_arn",
	"config.ssh_config", "config.ssh_config.ec2_key_pair",
	"config.proxy_config", "config.proxy_config.secret_arn", "config.proxy_config.secret_version",
	metricsPath, metricsPath + ".granularity", metricsPath + ".metrics",
}

// maskBetween returns the least mask that turns one pool into the other, and that also covers the inputs in again.
func maskBetween(have, want *pb.AwsNodePool, again plan.Paths) (mask []string) {
	for i, path := range updatable {
		if slices.ContainsFunc(mask, func(block string) bool { return within(block, path) }) {
			continue
		}
		from, to := valueAt(have, path), valueAt(want, path)
		differs := !from.Equal(to) || again.Overlaps(inputAt(path))
		if isBlock := i+1 < len(updatable) && within(path, updatable[i+1]); isBlock {
			// Its members speak for a block that is on both sides.
			had, has := from.Message().IsValid(), to.Message().IsValid()
			differs = had != has || differs && !has
		}
		if differs {
			mask = append(mask, path)
		}
	}
	return mask
}

func within(block, path string) bool { return strings.HasPrefix(path, block+".") }

func valueAt(pool *pb.AwsNodePool, path string) protoreflect.Value {
	value := protoreflect.ValueOfMessage(pool.ProtoReflect())
	for name := range strings.SplitSeq(path, ".") {
		message := value.Message()
		value = message.Get(message.Descriptor().Fields().ByName(protoreflect.Name(name)))
	}
	return value
}

// rollsNodes reports whether writing a path replaces the nodes of a pool.
func (a Args) rollsNodes(path string) bool {
	if path == groupsPath {
		var major, minor int
		_, _ = fmt.Sscanf(a.KubernetesVersion, "%d.%d", &major, &minor) // A malformed version counts as old.
		return major <= 1 && minor < 25
	}
	return path == versionPath || within("config", path) && !strings.HasPrefix(path, metricsPath)
}

// inputAt names the input that a path stands for.
func inputAt(path string) plan.Path {
	if path == versionPath {
		return plan.At("kubernetesVersion")
	}
	words := strings.Split(path, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return ptr.Map(strings.Split(strings.Join(words, ""), "."), func(name string) any { return name })
}
