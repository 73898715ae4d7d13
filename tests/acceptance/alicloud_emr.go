package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// The groups that these add end with the cluster.
var emrProbes = []probe{
	{"emr.notFoundCode", notFoundCode},
	{"emr.tagKeyFilter", tagKeyFilter},
	{"emr.unusedLogList", unusedLogList},
	{"emr.settingInEffect", settingInEffect},
	{"emr.missingPolicy", missingPolicy},
	{"emr.scheduleEnd", scheduleEnd},
	{"emr.adjustmentType", adjustmentType},
	{"emr.groupDetails", groupDetails},
	{"emr.instanceTypeOrder", instanceTypeOrder},
	{"emr.emptyCoreGroup", emptyCoreGroup},
	{"emr.newGroup", newGroup},
	{"emr.createNodeGroupStartsNodes", createNodeGroupStartsNodes},
	{"emr.oneOperationAtATime", oneOperationAtATime},
}

func notFoundCode(ctx context.Context, s *site) (finding, error) {
	err := s.emr().do(ctx, "GetCluster", params{"ClusterId": "c-0000000000000000"}, nil)
	if refused(err) {
		return found(code(err), "%v", err)
	}
	return finding{"none", "GetCluster succeeded for an ID that was made up"}, err
}

func tagKeyFilter(ctx context.Context, s *site) (finding, error) {
	var has, lacks struct{ Clusters []any }
	err := errors.Join(
		s.emr().do(ctx, "ListClusters", params{"ClusterName": s.name, "Tags.1.Key": "revision"}, &has),
		s.emr().do(ctx, "ListClusters", params{"ClusterName": s.name, "Tags.1.Key": "unheard-of"}, &lacks),
	)
	if len(has.Clusters) == 0 {
		return finding{"matchesNothing", "the cluster was not listed for a key that it has"}, err
	}
	if len(lacks.Clusters) > 0 {
		return finding{"ignored", "the cluster was listed for a key that it lacks"}, err
	}
	return finding{"applied", "the cluster was listed only for a key that it has"}, err
}

// unusedLogList turns all collection off, so that no log store is bought.
func unusedLogList(ctx context.Context, s *site) (finding, error) {
	id := s.ids["cluster"]
	if err := s.emr().do(ctx, "UpdateClusterAttribute", params{"ClusterId": id, "LogCollectStrategy": `{"open":[],"close":["all"]}`}, nil); err != nil {
		return finding{}, err
	}
	var reply struct {
		Cluster struct{ LogCollectStrategy string }
	}
	shown, err := s.within(ctx, s.patience, func() (bool, error) {
		err := s.emr().do(ctx, "GetCluster", params{"ClusterId": id}, &reply)
		return matches(`.*"close": *\["all"\].*`, reply.Cluster.LogCollectStrategy), err
	})
	text := reply.Cluster.LogCollectStrategy
	if !shown {
		return finding{}, errors.Join(fmt.Errorf("the strategy still reads %q", text), err)
	}
	return found(either(strings.Contains(text, `""`), "blank", "empty"), "the strategy reads %s", text)
}

// settingInEffect changes a setting that the NameNode reads only when it starts, and waits until EMR has sent it out.
func settingInEffect(ctx context.Context, s *site) (finding, error) {
	const file, key, value = "hdfs-site.xml", "dfs.namenode.handler.count", "37"
	cluster := params{"ClusterId": s.ids["cluster"]}
	hdfs := with(cluster, params{"ApplicationName": "HDFS"})
	var started struct{ OperationID string }
	if err := s.emr().do(ctx, "UpdateApplicationConfigs", with(hdfs, params{
		"ApplicationConfigs.1.ConfigFileName": file, "ApplicationConfigs.1.ConfigItemKey": key, "ApplicationConfigs.1.ConfigItemValue": value,
	}), &started); err != nil {
		return finding{}, err
	}
	var state string
	err := s.until(ctx, "the new setting", func() (bool, error) {
		var work struct {
			Operation struct{ OperationState string }
		}
		err := s.emr().do(ctx, "GetOperation", with(cluster, params{"OperationId": started.OperationID}), &work)
		if code(err) == "NotFound.Operation" {
			return false, nil
		} else if err != nil || work.Operation.OperationState == "IN_PROGRESS" {
			return false, err
		}
		var listed struct {
			ApplicationConfigs []struct{ ConfigItemValue, ConfigEffectState string }
		}
		err = s.emr().do(ctx, "ListApplicationConfigs", with(hdfs, params{"ConfigFileName": file, "ConfigItemKey": key}), &listed)
		if len(listed.ApplicationConfigs) == 0 {
			return false, err
		}
		state = listed.ApplicationConfigs[0].ConfigEffectState
		return listed.ApplicationConfigs[0].ConfigItemValue == value, err
	})
	return finding{either(state == "EFFECT" || state == "", "atOnce", "afterRestart"), fmt.Sprintf("without a restart, %s reads as %q", key, state)}, err
}

type scalingRule struct {
	AdjustmentType string
	TimeTrigger    struct{ EndTime int64 }
}

type policyReply struct {
	ScalingPolicy struct {
		ScalingPolicyID string
		Constraints     map[string]any
		ScalingRules    []scalingRule
	}
}

func missingPolicy(ctx context.Context, s *site) (finding, error) {
	group, err := addGroup(ctx, s, taskGroup(s, "unscaled"))
	if err != nil {
		return finding{}, err
	}
	var reply policyReply
	switch err = s.emr().do(ctx, "GetAutoScalingPolicy", group, &reply); {
	case refused(err):
		return found(either(strings.Contains(code(err), "NotFound"), "error", "invalid"), "%v", err)
	case reply.ScalingPolicy.ScalingPolicyID != "" || len(reply.ScalingPolicy.Constraints) > 0:
		return found("defaults", "GetAutoScalingPolicy gave %+v", reply.ScalingPolicy)
	}
	return finding{"empty", "GetAutoScalingPolicy gave no policy"}, err
}

// storedRule gives a new group a rule that is first due in a month, and returns it as it reads back.
func storedRule(ctx context.Context, s *site, name string) (scalingRule, error) {
	group, err := addGroup(ctx, s, taskGroup(s, name))
	if err != nil {
		return scalingRule{}, err
	}
	const rule = "ScalingRules.1."
	if err := s.emr().do(ctx, "PutAutoScalingPolicy", with(group, params{
		"Constraints.MinCapacity": "0", "Constraints.MaxCapacity": "1",
		rule + "RuleName": name, rule + "TriggerType": "TIME_TRIGGER", rule + "ActivityType": "SCALE_OUT",
		rule + "AdjustmentType": "EXACT_CAPACITY", rule + "AdjustmentValue": "1",
		rule + "TimeTrigger.StartTime": fmt.Sprint(time.Now().AddDate(0, 1, 0).UnixMilli()), rule + "TimeTrigger.LaunchTime": "08:30",
		rule + "TimeTrigger.RecurrenceType": "DAILY", rule + "TimeTrigger.RecurrenceValue": "1",
	}), nil); err != nil {
		return scalingRule{}, err
	}
	var reply policyReply
	if shown, err := s.within(ctx, s.patience, func() (bool, error) {
		err := s.emr().do(ctx, "GetAutoScalingPolicy", group, &reply)
		if refused(err) {
			return false, nil // So may a policy that does not show yet be answered.
		}
		return len(reply.ScalingPolicy.ScalingRules) > 0, err
	}); !shown {
		return scalingRule{}, errors.Join(errors.New("the rule does not read back"), err)
	}
	return reply.ScalingPolicy.ScalingRules[0], nil
}

func scheduleEnd(ctx context.Context, s *site) (finding, error) {
	rule, err := storedRule(ctx, s, "endless")
	end := rule.TimeTrigger.EndTime
	return finding{either(end == 0, "absent", "filled"), fmt.Sprintf("the EndTime reads %d", end)}, err
}

func adjustmentType(ctx context.Context, s *site) (finding, error) {
	rule, err := storedRule(ctx, s, "exact")
	kind := rule.AdjustmentType
	return finding{either(kind == "EXACT_CAPACITY", "honoured", "ignored"), fmt.Sprintf("EXACT_CAPACITY reads back as %q; the rule never ran", kind)}, err
}
