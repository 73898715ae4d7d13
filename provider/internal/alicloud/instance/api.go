package instance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// orderLimit is how long a paid order may take to show. It is short, since the instance may be stopped meanwhile.
const orderLimit = 5 * time.Minute

// session is one instance with the API of its region.
type session struct {
	target
	ecs alicloud.API
}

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

func (i liveInstance) tags() (user map[string]string, mark tags.Tag) {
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

// activity says what the instance is in the middle of, or wait.Done.
func (i liveInstance) activity() string {
	if i.Status != running && i.Status != stopped {
		return string(i.Status)
	}
	if reason, lasting := i.lock(); reason != "" && !lasting {
		return "locked for " + reason
	}
	return wait.Done
}

func listInstances(ctx context.Context, ecs alicloud.API, filter alicloud.Params) ([]liveInstance, error) {
	return alicloud.List[liveInstance](ctx, ecs, "DescribeInstances", filter, "Instances.Instance")
}

func (s session) instance(ctx context.Context) (liveInstance, error) {
	found, err := listInstances(ctx, s.ecs, s.idList(alicloud.Params{}))
	if err != nil {
		return liveInstance{}, err
	}
	if len(found) == 0 {
		return liveInstance{}, lifecycle.ErrGone
	}
	return found[0], nil
}

// shows is the poll for an instance that has come to rest with a change in place.
func (s session) shows(changed func(liveInstance) bool) wait.Poll {
	return func(ctx context.Context) (string, error) {
		i, err := s.instance(ctx)
		if err != nil || i.activity() != wait.Done {
			return i.activity(), err
		}
		if !changed(i) {
			return fmt.Sprintf("%s, not changed yet", i.Status), nil
		}
		return wait.Done, nil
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

// buy sends a purchase. Its token makes the retries of this run safe, and Once keeps later runs from sending another.
func (s session) buy(ctx context.Context, from, action string, params alicloud.Params, reply any) error {
	params["ClientToken"] = alicloud.NewToken()
	return s.Once(from, func() error { return s.ecs.Call(ctx, action, params, reply) })
}

// delivered waits for what was bought. Silence is the only sign that a prepaid order was not paid.
func (s session) delivered(ctx context.Context, what string, prepaid bool, poll wait.Poll) error {
	if !prepaid {
		return wait.Until(ctx, what, poll)
	}
	err := wait.AtMost(ctx, orderLimit, what, poll)
	if errors.Is(err, wait.ErrTooLong) {
		return s.Unpaid()
	}
	return err
}
