package main

import (
	"context"
	"encoding/base64"
)

var ecsProbes = []probe{
	{"ecs.userDataVisible", userDataVisible},
	{"ecs.gapBetweenChanges", gapBetweenChanges},
}

// power sends StartInstance or StopInstance, and waits for the status.
func power(ctx context.Context, s *site, action, status string) error {
	instance := params{"InstanceId": s.ids["instance"]}
	if err := s.ecs().do(ctx, action, instance, nil); err != nil {
		return err
	}
	return s.until(ctx, "the instance to be "+status, func() (bool, error) {
		var reply struct{ Status string }
		err := s.ecs().do(ctx, "DescribeInstanceAttribute", instance, &reply)
		return reply.Status == status, err
	})
}

func userDataVisible(ctx context.Context, s *site) (finding, error) {
	id, data := s.ids["instance"], base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\n"))
	shows := func() (bool, error) {
		var reply struct{ UserData string }
		err := s.ecs().do(ctx, "DescribeUserData", params{"InstanceId": id}, &reply)
		return reply.UserData == data, err
	}
	if err := power(ctx, s, "StopInstance", "Stopped"); err != nil {
		return finding{}, err
	}
	if err := s.ecs().do(ctx, "ModifyInstanceAttribute", params{"InstanceId": id, "UserData": data}, nil); err != nil {
		return finding{}, err
	}
	atOnce, err := s.within(ctx, s.patience, shows)
	if err != nil {
		return finding{}, err
	}
	if err := power(ctx, s, "StartInstance", "Running"); err != nil || atOnce {
		return finding{"atOnce", "DescribeUserData showed it while the instance was stopped"}, err
	}
	return finding{"afterRestart", "DescribeUserData showed it only after the start"}, s.until(ctx, "the user data to show", shows)
}

// gapBetweenChanges costs nothing: the bandwidth is paid by traffic, and the instance has no public address.
func gapBetweenChanges(ctx context.Context, s *site) (finding, error) {
	bandwidth := func(out string) params {
		return params{"InstanceId": s.ids["instance"], "NetworkChargeType": "PayByTraffic", "InternetMaxBandwidthOut": out, "AllocatePublicIp": "false"}
	}
	if err := s.ecs().do(ctx, "ModifyInstanceNetworkSpec", bandwidth("1"), nil); err != nil {
		return finding{}, err
	}
	// Ordinary throttling has the same code, but does not last.
	var last error
	accepted, err := s.within(ctx, s.patience, func() (bool, error) {
		if last = s.ecs().Call(ctx, "ModifyInstanceNetworkSpec", bandwidth("0"), nil); busy(last) || throttled(last) {
			return false, nil
		}
		return last == nil, last
	})
	if accepted || err != nil {
		return finding{"none", "a second change of bandwidth was accepted within " + s.patience.String()}, err
	}
	return found("fiveMinutes", "still after %s: %v", s.patience, last)
}
