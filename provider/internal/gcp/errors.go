package gcp

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Error is the failure of a call. It is not a gRPC status on purpose: the plugin speaks gRPC too, and the engine would
// take Google's code for the plugin's own.
type Error struct {
	code    codes.Code
	message string
	// unsent says that the request never left.
	unsent bool
}

func (e *Error) Error() string { return code.Code(e.code).String() + ": " + e.message }

// Is makes a failure match transport.ErrDenied.
func (e *Error) Is(target error) bool {
	return target == transport.ErrDenied && e.code == codes.PermissionDenied
}

// HasCode reports whether err is the failure of a call with one of the codes.
func HasCode(err error, wanted ...codes.Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(wanted, failure.code)
}

var hints = map[codes.Code]string{
	codes.Unauthenticated: " (check clusters:gcpCredentials or clusters:gcpAccessToken; a token expires after about an hour)",
	codes.Unimplemented:   " (check the location, clusters:gcpEndpoint and any proxy)",
}

func callError(err error, sent bool) *Error {
	s := status.Convert(err)
	return &Error{code: s.Code(), message: s.Message() + hints[s.Code()], unsent: !sent}
}

// quotaPatience is how long a call waits for a quota that is not known to refill by itself.
const quotaPatience = 2 * time.Minute

var rateLimit = regexp.MustCompile(`(?i)per (minute|second)|rate ?limit|rate quota`)

// newJudge returns the judge of one call's attempts.
func newJudge() func(error) transport.Verdict {
	start := time.Now()
	return func(err error) transport.Verdict {
		failure, ok := errors.AsType[*Error](err)
		switch {
		case !ok:
			return transport.Rejected
		case failure.unsent:
			return transport.Unsent
		case HasCode(err, codes.ResourceExhausted, codes.PermissionDenied) && rateLimit.MatchString(failure.message),
			failure.code == codes.ResourceExhausted && time.Since(start) < quotaPatience:
			return transport.Later
		// gRPC turns a reply that is not gRPC, such as a proxy's page, into one of the last three.
		case HasCode(err, codes.Canceled, codes.DeadlineExceeded, codes.Unavailable, codes.Internal, codes.Unknown, codes.Unimplemented):
			return transport.Unclear
		}
		return transport.Rejected
	}
}
