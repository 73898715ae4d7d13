package lifecycle

import (
	"context"
	"time"

	p "github.com/pulumi/pulumi-go-provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/redact"
)

// request is what infer's typed requests leave out. The wrapper hands it to the controller through the context.
type request struct {
	urn              resource.URN
	unknown, ignored plan.Paths
	// problems are the inputs' offences against the field table.
	problems []plan.Refusal
	// importing says that a Read has no prior state.
	importing bool
	secrets   *redact.Redactor

	// unsettled goes the other way: the outputs that a preview cannot know.
	unsettled []string
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// Warn shows a warning on the resource, without its secrets.
func Warn(ctx context.Context, message string) {
	p.GetLogger(context.WithoutCancel(ctx)).Warning(requestOf(ctx).secrets.Text(message))
}

func warnAll(ctx context.Context, messages []string) {
	for _, message := range messages {
		Warn(ctx, message)
	}
}

// withDefaultTimeout leaves a deadline from customTimeouts alone, even a longer one.
func withDefaultTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// lastWord is for the few calls that keep state true after a timeout or Ctrl-C.
func lastWord(ctx context.Context) (context.Context, context.CancelFunc) {
	if ctx.Err() == nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
}
