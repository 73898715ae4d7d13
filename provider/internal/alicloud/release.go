package alicloud

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// ParseTime reads one of ECS's times, which lack seconds. It returns the zero time for anything else.
func ParseTime(text string) time.Time {
	parsed, _ := time.Parse("2006-01-02T15:04Z07:00", text)
	return parsed
}

// ReleaseInstances returns the writes that delete ECS instances, in order. Prepaid ones are first converted to
// pay-as-you-go, which refunds them out of the account's monthly quota. Instances that are gone already are no error.
func ReleaseInstances(ctx context.Context, ecs API, ids []string) (writes []reconcile.Write, _ error) {
	existing, prepaid, err := findInstances(ctx, ecs, ids)
	const conversionBatch = 20
	for batch := range slices.Chunk(prepaid, conversionBatch) {
		writes = append(writes, refund(ecs, batch))
	}
	for _, id := range existing {
		params := Params{"InstanceId": id, "Force": true, "TerminateSubscription": true}
		writes = append(writes, ecs.Set("DeleteInstance", params, "InvalidInstanceId.NotFound", "Forbidden.InstanceNotFound"))
	}
	return append(writes, reconcile.Write{Look: func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		left, _, err := findInstances(ctx, ecs, existing)
		return reconcile.LandedIf(len(left) == 0, fmt.Sprintf("%d left", len(left))), err
	}}), err
}

// refund converts instances to pay-as-you-go.
func refund(ecs API, ids []string) reconcile.Write {
	params := Params{"InstanceIds": JSON(ids), "InstanceChargeType": "PostPaid", "IncludeDataDisks": true, "AutoPay": true, "ClientToken": rand.Text()}
	// An interrupted run's conversion may be under way, which shows only as this rejection.
	write := ecs.Set("ModifyInstanceChargeType", params, "InvalidInstanceChargeType.ValueNotSupported")
	write.Patience = OrderLimit
	write.Look = func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		_, left, err := findInstances(ctx, ecs, ids)
		return reconcile.LandedIf(len(left) == 0, fmt.Sprintf("%d still prepaid", len(left))), err
	}
	return write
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

func expired(expiry string) bool {
	end := ParseTime(expiry)
	return !end.IsZero() && !end.After(time.Now())
}
