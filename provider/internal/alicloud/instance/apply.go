package instance

import (
	"cmp"
	"context"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud/tags"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
)

// setAttributes holds the new values. Nil leaves an attribute alone.
type setAttributes struct {
	InstanceName, Description *string
	DeletionProtection        *bool
	SecurityGroupIDs          []string
	Credits                   *CreditSpecification
}

func (a setAttributes) Writes(s session) []write {
	set := s.ecs.Set("ModifyInstanceAttribute", s.params(alicloud.Params{
		"InstanceName": a.InstanceName, "Description": a.Description, "DeletionProtection": a.DeletionProtection, "SecurityGroupIds": a.SecurityGroupIDs,
		"CreditSpecification": a.Credits,
	}))
	if ptr.Value(a.DeletionProtection) {
		set = alicloud.AfterConversion(set)
	}
	return []write{set}
}

// setGuestSettings holds the new values. Nil leaves a setting alone.
type setGuestSettings struct {
	HostName, Password *string
	// UserData holds the two inputs for that.
	UserData *Args
}

func (a setGuestSettings) Writes(s session) []write {
	params := s.params(alicloud.Params{"HostName": a.HostName, "Password": a.Password})
	if a.UserData != nil {
		params["UserData"] = encodeUserData(a.UserData.userData())
	}
	return []write{{Send: func(ctx context.Context, _ *reconcile.Attempt) error {
		err := s.ecs.Call(ctx, "ModifyInstanceAttribute", params, nil)
		if err == nil {
			s.Record(func(state *State) {
				if state.Password = cmp.Or(a.Password, state.Password); a.UserData != nil {
					state.UserData, state.UserDataBase64 = a.UserData.UserData, a.UserData.UserDataBase64
				}
			})
		}
		return err
	}}}
}

// setMetadata holds all the options, since one that is left out may go back to its default.
type setMetadata struct {
	Endpoint MetadataEndpoint
	Tokens   *MetadataTokens
	HopLimit *int
}

func (a setMetadata) Writes(s session) []write {
	params := s.params(alicloud.Params{"HttpEndpoint": a.Endpoint, "HttpTokens": a.Tokens, "HttpPutResponseHopLimit": a.HopLimit})
	return []write{s.ecs.Set("ModifyInstanceMetadataOptions", params), s.Recording(func(state *State) { state.HTTPPutResponseHopLimit = a.HopLimit })}
}

func (s session) Subject() tags.Subject {
	return tags.Subject{API: s.ecs, Type: "instance", ID: s.ID, IDs: "ResourceId", Keys: "TagKey", Tags: "Tag", Journal: s.State().Journal}
}

// setRole attaches a RAM role, or none. An instance has at most one, so the old one goes first.
type setRole struct{ From, To string }

func (a setRole) Writes(s session) (writes []write) {
	change := func(action, name string, attached bool) write {
		return s.itemized(action, action+"Result", alicloud.Params{"RamRoleName": name},
			func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
				live, err := s.role(ctx)
				return reconcile.LandedIf((live == name) == attached, "not changed yet"), err
			})
	}
	if a.From != "" {
		writes = append(writes, change("DetachInstanceRamRole", a.From, false))
	}
	if a.To != "" {
		writes = append(writes, change("AttachInstanceRamRole", a.To, true))
	}
	return writes
}

// setKeyPair attaches a key pair in place of any other, or detaches the present one.
type setKeyPair struct{ From, To string }

func (a setKeyPair) Writes(s session) []write {
	action, name := "AttachKeyPair", a.To
	if name == "" {
		action, name = "DetachKeyPair", a.From
	}
	look := s.shows(func(i liveInstance) bool { return i.KeyPairName == a.To })
	return []write{s.itemized(action, "Result", alicloud.Params{"KeyPairName": name}, look)}
}

// move changes the vSwitch or the private address. Without an address, the cloud picks one.
type move struct {
	VswitchID string
	PrivateIP *string
}

func (a move) Writes(s session) []write {
	params := s.params(alicloud.Params{"VSwitchId": a.VswitchID, "PrivateIpAddress": a.PrivateIP})
	return []write{s.ecs.Transition("ModifyInstanceVpcAttribute", params, s.shows(func(i liveInstance) bool {
		return i.VpcAttributes.VSwitchID == a.VswitchID && meets(ptr.Value(i.privateIP()), a.PrivateIP)
	}))}
}

// setPower starts the instance, or shuts it down gracefully.
type setPower struct {
	To   DesiredStatus
	Mode StoppedMode
}

func (a setPower) Writes(s session) []write {
	action, params, opposite := "StartInstance", alicloud.Params{}, stopKind
	if a.To == stopped {
		action, params["StoppedMode"], opposite = "StopInstance", cmp.Or(a.Mode, keepCharging), startKind
	}
	shows := s.shows(func(i liveInstance) bool { return i.Status == a.To })
	return []write{s.ecs.Transition(action, s.params(params), func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
		progress, err := shows(ctx, attempt)
		if open := openPowerStep(s.State().Journal); progress == reconcile.Landed() && open.ID() == opposite.ID() && open.Recent() {
			return reconcile.Underway("no sign yet of an earlier " + open.Kind), err
		}
		return progress, err
	})}
}
