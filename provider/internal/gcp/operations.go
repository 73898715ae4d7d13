package gcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Operation is one look at a long-running operation.
type Operation struct {
	// Running says what it is doing. It is empty once the operation has ended or expired.
	Running string
	// Expired says that the service has forgotten it, so that only the resource can tell how it ended.
	Expired bool
	// Failure is why it failed, as opposed to an error in asking about it.
	Failure error
	// Began and Ended are by Google's clock, and zero if they are not known.
	Began, Ended time.Time
}

// Operation looks at the operation with a name.
func (a API) Operation(ctx context.Context, name string) (Operation, error) {
	operation, err := a.operations.GetOperation(ctx, &longrunningpb.GetOperationRequest{Name: name})
	if HasCode(err, codes.NotFound) {
		return Operation{Expired: true}, nil
	} else if err != nil {
		return Operation{}, err
	}
	var progress pb.OperationMetadata
	_ = operation.Metadata.UnmarshalTo(&progress) // It only adds detail.
	seen := Operation{Began: timeOf(progress.CreateTime), Ended: timeOf(progress.EndTime)}
	if !operation.Done {
		seen.Running = cmp.Or(progress.StatusDetail, "running")
	} else if failure := operation.GetError(); failure != nil {
		reason := code.Code(failure.Code).String() + ": " + failure.Message
		if !strings.Contains(reason, progress.ErrorDetail) {
			reason += ": " + progress.ErrorDetail
		}
		seen.Failure = fmt.Errorf("%s (%s)", reason, name)
	}
	return seen, nil
}

func timeOf(stamp *timestamppb.Timestamp) time.Time {
	if stamp == nil {
		return time.Time{}
	}
	return stamp.AsTime()
}
