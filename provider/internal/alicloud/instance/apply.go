package instance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/wait"
)

// setAttributes holds the new values. Nil leaves an attribute alone.
type setAttributes struct {
	InstanceName, Description *string
	DeletionProtection        *bool
	SecurityGroupIDs          []string
}

func (a setAttributes) apply(ctx context.Context, s session) error {
	return s.ecs.Call(ctx, "ModifyInstanceAttribute", s.params(alicloud.Fields(a)), nil)
}

// setGuestSettings holds the new values. Nil leaves a setting alone.
type setGuestSettings struct{ HostName, Password, UserData *string }

func (a setGuestSettings) apply(ctx context.Context, s session) error {
	params := alicloud.Params{"HostName": a.HostName, "Password": a.Password, "UserData": encodeUserData(a.UserData)}
	err := s.ecs.Call(ctx, "ModifyInstanceAttribute", s.params(params), nil)
	if errors.Is(err, transport.ErrUnclear) {
		s.doubtPassword(a.Password)
		if a.UserData != nil {
			s.Owe(resendDebt("userData"))
		}
	}
	if err != nil {
		return err
	}
	s.Repay(resendDebt("password"), resendDebt("userData"))
	s.Record(func(state *State) {
		if a.Password != nil {
			state.Password = a.Password
		}
		if a.UserData != nil {
			state.UserData = a.UserData
		}
	})
	return nil
}

// doubtPassword notes that the cloud may have the password that was sent instead of the recorded one.
func (s session) doubtPassword(sent *string) {
	if recorded := s.State().Password; sent != nil && recorded != nil && *sent != *recorded {
		s.Owe(resendDebt("password"))
	}
}

type joinResourceGroup struct{ ID string }

func (a joinResourceGroup) apply(ctx context.Context, s session) error {
	return s.ecs.Call(ctx, "JoinResourceGroup", alicloud.Params{"ResourceType": "instance", "ResourceId": s.ID, "ResourceGroupId": a.ID}, nil)
}

type editTags struct{ tags.Edit }

func (a editTags) apply(ctx context.Context, s session) error {
	return a.Send(s.State().Books, "TagKey", "Tag", func(action, name string, value any) error {
		return s.ecs.Call(ctx, action, alicloud.Params{"ResourceType": "instance", "ResourceId": []string{s.ID}, name: value}, nil)
	})
}

type joinSecurityGroup struct{ ID string }

func (a joinSecurityGroup) apply(ctx context.Context, s session) error {
	err := s.ecs.Call(ctx, "JoinSecurityGroup", s.params(alicloud.Params{"SecurityGroupId": a.ID}), nil)
	return unless(err, "InvalidInstanceId.AlreadyExists")
}

type leaveSecurityGroup struct{ ID string }

func (a leaveSecurityGroup) apply(ctx context.Context, s session) error {
	err := s.ecs.Call(ctx, "LeaveSecurityGroup", s.params(alicloud.Params{"SecurityGroupId": a.ID}), nil)
	return unless(err, "InvalidSecurityGroupAssociation.NotFound")
}

// unless drops an error whose code says that the call had nothing left to do.
func unless(err error, code string) error {
	if alicloud.HasCode(err, code) {
		return nil
	}
	return err
}

// setRole attaches a RAM role, or none. An instance has at most one, so the old one goes first.
type setRole struct{ Name string }

func (a setRole) apply(ctx context.Context, s session) error {
	change := func(action, name, repeated string, done func(live string) bool) error {
		return alicloud.Transition{
			What: "the RAM role", Repeated: []string{repeated},
			Look: func(ctx context.Context) (string, error) {
				live, err := s.role(ctx)
				if done(live) {
					return wait.Done, err
				}
				return "not changed yet", err
			},
			Send: func(ctx context.Context) error {
				return s.callItemized(ctx, action, action+"Result", alicloud.Params{"RamRoleName": name})
			},
		}.Drive(ctx)
	}
	if old := ptr.Value(s.State().RoleName); old != "" {
		if err := change("DetachInstanceRamRole", old, "InvalidRamRole.NotAttached", func(live string) bool { return live != old }); err != nil {
			return err
		}
	}
	if a.Name == "" {
		return nil
	}
	return change("AttachInstanceRamRole", a.Name, "InvalidInstance.RamRoleAlreadyAttached", func(live string) bool { return live == a.Name })
}

// setKeyPair attaches a key pair in place of any other, or detaches the present one.
type setKeyPair struct{ Name string }

func (a setKeyPair) apply(ctx context.Context, s session) error {
	action, name := "AttachKeyPair", a.Name
	if name == "" {
		action, name = "DetachKeyPair", ptr.Value(s.State().KeyName)
	}
	return alicloud.Transition{
		What: "the key pair", Repeated: []string{"InstanceKeyPairNotMatch"},
		Look: s.shows(func(i liveInstance) bool { return i.KeyPairName == a.Name }),
		Send: func(ctx context.Context) error {
			return s.callItemized(ctx, action, "Result", alicloud.Params{"KeyPairName": name})
		},
	}.Drive(ctx)
}

// callItemized is for the actions that succeed as a whole, and report each instance's failure in a list of items.
func (s session) callItemized(ctx context.Context, action, item string, params alicloud.Params) error {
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
}

// move changes the vSwitch or the private address. Without an address, the cloud picks one.
type move struct {
	VswitchID string
	PrivateIP *string
}

func (a move) apply(ctx context.Context, s session) error {
	return alicloud.Transition{
		What: "the new address", Repeated: []string{"OperationDenied", "InvalidPrivateIpAddress.Duplicated"},
		Look: s.shows(func(i liveInstance) bool {
			vpc := i.VpcAttributes
			return vpc.VSwitchID == a.VswitchID && (a.PrivateIP == nil || *a.PrivateIP == ptr.Value(vpc.PrivateIPAddress.first()))
		}),
		Send: func(ctx context.Context) error {
			return s.ecs.CallOnce(ctx, "ModifyInstanceVpcAttribute", s.params(alicloud.Params{"VSwitchId": a.VswitchID, "PrivateIpAddress": a.PrivateIP}), nil)
		},
	}.Drive(ctx)
}
