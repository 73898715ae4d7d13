package instance

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

func (s session) params(more alicloud.Params) alicloud.Params {
	more["InstanceId"] = s.ID
	return more
}

// idList is for the actions that take a JSON list of instances.
func (s session) idList(more alicloud.Params) alicloud.Params {
	more["InstanceIds"] = alicloud.JSON([]string{s.ID})
	return more
}

type addressList struct{ IPAddress []string }

func (l addressList) first() *string {
	if len(l.IPAddress) == 0 {
		return nil
	}
	return &l.IPAddress[0]
}

type liveTag struct{ TagKey, TagValue string }

type liveInstance struct {
	InstanceID, InstanceName, Description, HostName, KeyPairName string
	ZoneID, ImageID, InstanceType, ResourceGroupID, StoppedMode  string
	CreationTime, ExpiredTime                                    string
	IoOptimized, DeletionProtection                              bool

	Status             DesiredStatus
	InstanceChargeType ChargeType
	SpotStrategy       SpotStrategy
	SpotPriceLimit     float64

	InternetChargeType                              InternetChargeType
	InternetMaxBandwidthOut, InternetMaxBandwidthIn int
	PublicIPAddress                                 addressList

	VpcAttributes struct {
		VSwitchID        string
		PrivateIPAddress addressList
	}
	SecurityGroupIDs struct{ SecurityGroupID []string }
	OperationLocks   struct{ LockReason []struct{ LockReason string } }
	Tags             struct{ Tag []liveTag }
}

func (i liveInstance) tags() (user map[string]string, creation tags.Tag) {
	return tags.Split(ptr.Map(i.Tags.Tag, func(tag liveTag) tags.Tag { return tags.Tag{Key: tag.TagKey, Value: tag.TagValue} }))
}

// lock returns the reason why the instance is locked, if it is, and whether only its owner or Alibaba can lift that.
func (i liveInstance) lock() (reason string, lasting bool) {
	if len(i.OperationLocks.LockReason) == 0 {
		return "", false
	}
	reason = i.OperationLocks.LockReason[0].LockReason
	return reason, slices.Contains([]string{"financial", "security", "dedicatedhostfinancial", "refunded"}, reason)
}

// activity says what the instance is in the middle of, if anything.
func (i liveInstance) activity() string {
	if i.Status != running && i.Status != stopped {
		return string(i.Status)
	}
	if reason, lasting := i.lock(); reason != "" && !lasting {
		return "locked for " + reason
	}
	return ""
}

func (s session) listInstances(ctx context.Context, filter alicloud.Params) ([]liveInstance, error) {
	return alicloud.List[liveInstance](ctx, s.ecs, "DescribeInstances", filter, "Instances.Instance")
}

func (s session) instance(ctx context.Context) (liveInstance, error) {
	found, err := s.listInstances(ctx, s.idList(alicloud.Params{}))
	if err != nil {
		return liveInstance{}, err
	}
	if len(found) == 0 {
		return liveInstance{}, reconcile.ErrGone
	}
	return found[0], nil
}

// shows looks for an instance that has come to rest with a change in place.
func (s session) shows(changed func(liveInstance) bool) reconcile.Look {
	return func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		i, err := s.instance(ctx)
		if activity := i.activity(); activity != "" {
			return reconcile.Underway(activity), err
		}
		return reconcile.LandedIf(changed(i), fmt.Sprintf("%s, not changed yet", i.Status)), err
	}
}

func (s session) role(ctx context.Context) (string, error) {
	var reply struct {
		InstanceRAMRoleSets struct {
			InstanceRAMRoleSet []struct{ RAMRoleName string }
		}
	}
	err := s.ecs.Call(ctx, "DescribeInstanceRamRole", s.idList(alicloud.Params{}), &reply)
	if roles := reply.InstanceRAMRoleSets.InstanceRAMRoleSet; len(roles) > 0 {
		return roles[0].RAMRoleName, err
	}
	return "", err
}

// itemized is a transition whose call succeeds as a whole, and reports each instance's failure in a list of items.
func (s session) itemized(action, item string, params alicloud.Params, look reconcile.Look) write {
	return write{Look: look, Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		var reply map[string]json.RawMessage
		if err := s.ecs.CallOnce(ctx, action, s.idList(params), &reply); err != nil {
			return err
		}
		var list map[string][]alicloud.Error
		if err := json.Unmarshal(reply[item+"s"], &list); err != nil {
			return fmt.Errorf("%s: reading the results: %w", action, err)
		}
		for _, result := range list[item] {
			if result.Code != "200" {
				_ = json.Unmarshal(reply["RequestId"], &result.RequestID) // The client has checked it.
				return fmt.Errorf("%s: %w", action, &result)
			}
		}
		return nil
	}}
}
