package alicloud

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// NewToken returns a client token, which makes one purchase safe to repeat.
func NewToken() string { return rand.Text() }

// ParseTime reads one of ECS's times, which lack seconds. It returns the zero time for anything else.
func ParseTime(text string) time.Time {
	parsed, _ := time.Parse("2006-01-02T15:04Z07:00", text)
	return parsed
}

// ReleaseInstances deletes ECS instances in order, and waits until they are gone. Prepaid ones are first converted to
// pay-as-you-go, which refunds them out of the account's monthly quota. Instances that are gone already are no error.
func ReleaseInstances(ctx context.Context, ecs API, ids []string) error {
	existing, prepaid, err := findInstances(ctx, ecs, ids)
	if err != nil {
		return err
	}
	const conversionBatch = 20
	for batch := range slices.Chunk(prepaid, conversionBatch) {
		if err := refund(ctx, ecs, batch); err != nil {
			return err
		}
	}
	for _, id := range existing {
		err := ecs.Call(ctx, "DeleteInstance", Params{"InstanceId": id, "Force": true, "TerminateSubscription": true}, nil)
		if err != nil && !HasCode(err, "InvalidInstanceId.NotFound", "Forbidden.InstanceNotFound") {
			return err
		}
	}
	return wait.Until(ctx, "the release", func(ctx context.Context) (string, error) {
		left, _, err := findInstances(ctx, ecs, existing)
		return remaining(left, "left"), err
	})
}

// refund converts instances to pay-as-you-go.
func refund(ctx context.Context, ecs API, ids []string) error {
	params := Params{"InstanceIds": JSON(ids), "InstanceChargeType": "PostPaid", "IncludeDataDisks": true, "AutoPay": true, "ClientToken": NewToken()}
	// An interrupted run's conversion may be under way, which shows only as this rejection.
	rejection := ecs.Call(ctx, "ModifyInstanceChargeType", params, nil)
	if rejection != nil && !HasCode(rejection, "InvalidInstanceChargeType.ValueNotSupported") {
		return rejection
	}
	err := wait.AtMost(ctx, 5*time.Minute, "the refund", func(ctx context.Context) (string, error) {
		_, left, err := findInstances(ctx, ecs, ids)
		return remaining(left, "still prepaid"), err
	})
	if err != nil {
		return errors.Join(rejection, err)
	}
	return nil
}

// findInstances returns those of ids that exist, and those that have prepaid time left, in the order given.
func findInstances(ctx context.Context, ecs API, ids []string) (existing, prepaid []string, _ error) {
	const lookupBatch = 100
	type instance struct{ InstanceID, InstanceChargeType, ExpiredTime string }
	for batch := range slices.Chunk(ids, lookupBatch) {
		found, err := List[instance](ctx, ecs, "DescribeInstances", Params{"InstanceIds": JSON(batch)}, "Instances.Instance")
		if err != nil {
			return nil, nil, err
		}
		for _, id := range batch {
			if i := slices.IndexFunc(found, func(candidate instance) bool { return candidate.InstanceID == id }); i >= 0 {
				existing = append(existing, id)
				if found[i].InstanceChargeType == "PrePaid" && !expired(found[i].ExpiredTime) {
					prepaid = append(prepaid, id)
				}
			}
		}
	}
	return existing, prepaid, nil
}

func remaining(ids []string, condition string) string {
	if len(ids) == 0 {
		return wait.Done
	}
	return fmt.Sprintf("%d %s", len(ids), condition)
}

func expired(expiry string) bool {
	end := ParseTime(expiry)
	return !end.IsZero() && !end.After(time.Now())
}
