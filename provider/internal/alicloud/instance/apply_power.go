package instance

import (
	"context"
	"errors"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// stop shuts the instance down gracefully. It keeps its capacity and its public address.
type stop struct {
	// ForUpdate says that it is to be started again.
	ForUpdate bool
}

func (a stop) apply(ctx context.Context, s session) error {
	if !a.ForUpdate {
		s.Repay(startAgain)
	}
	err := alicloud.Transition{
		What: "instance " + s.ID + " to stop",
		Look: s.shows(func(i liveInstance) bool { return i.Status == stopped }),
		Send: func(ctx context.Context) error {
			err := s.ecs.CallOnce(ctx, "StopInstance", s.params(alicloud.Params{"StoppedMode": "KeepCharging"}), nil)
			if a.ForUpdate && (err == nil || errors.Is(err, transport.ErrUnclear)) {
				s.Owe(finishStop, startAgain)
			}
			return err
		},
	}.Drive(ctx)
	if err == nil {
		s.Repay(finishStop)
	}
	return err
}

type start struct{}

func (start) apply(ctx context.Context, s session) error {
	err := alicloud.Transition{
		What: "instance " + s.ID + " to start",
		Look: s.shows(func(i liveInstance) bool { return i.Status == running }),
		Send: func(ctx context.Context) error {
			return s.ecs.CallOnce(ctx, "StartInstance", s.params(alicloud.Params{}), nil)
		},
	}.Drive(ctx)
	if err == nil {
		s.Repay(startAgain)
	}
	return err
}
