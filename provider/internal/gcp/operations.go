package gcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/genproto/googleapis/rpc/code"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// Operation is a long-running operation. Its name is enough to resume waiting for it.
type Operation = longrunningpb.Operation

// OperationError is the error of an operation that has ended in failure, as opposed to one of waiting for it.
type OperationError struct{ name, reason string }

func (e *OperationError) Error() string { return fmt.Sprintf("%s (%s)", e.reason, e.name) }

// Await polls an operation to its end, showing its progress. what completes "waiting for ...".
func (a API) Await(ctx context.Context, what string, operation *Operation) (*Operation, error) {
	var progress pb.OperationMetadata
	err := wait.Until(ctx, what, func(ctx context.Context) (string, error) {
		if !operation.Done {
			polled, err := a.operations.GetOperation(ctx, &longrunningpb.GetOperationRequest{Name: operation.Name})
			if err != nil {
				return "", err
			}
			operation = polled
		}
		_ = operation.Metadata.UnmarshalTo(&progress) // It only adds detail.
		if operation.Done {
			return wait.Done, nil
		}
		return cmp.Or(progress.StatusDetail, "running"), nil
	})
	if failure := operation.GetError(); err == nil && failure != nil {
		reason := code.Code(failure.Code).String() + ": " + failure.Message
		if !strings.Contains(reason, progress.ErrorDetail) {
			reason += ": " + progress.ErrorDetail
		}
		err = &OperationError{operation.Name, reason}
	}
	return operation, err
}
