package gcp

import (
	"testing"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"github.com/stretchr/testify/assert"
)

func TestAnEmptyMessageIsNoReply(t *testing.T) {
	for _, reply := range []any{
		&pb.AwsNodePool{}, &pb.AwsServerConfig{}, &longrunningpb.Operation{}, &pb.ListAwsNodePoolsResponse{AwsNodePools: []*pb.AwsNodePool{{}}},
	} {
		assert.ErrorContains(t, checkReply(reply), "the reply has no ", "%T", reply)
	}
	assert.NoError(t, checkReply(&pb.ListAwsNodePoolsResponse{}), "a cluster without pools")
}
