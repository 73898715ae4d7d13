package emrcluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// masked recognises a hidden password. A single star is Hadoop's wildcard.
func masked(value string) bool { return len(value) > 1 && strings.Trim(value, "*") == "" }

type liveConfig struct {
	ApplicationName string `json:"ApplicationName"`
	ConfigFileName  string `json:"ConfigFileName"`
	ConfigItemKey   string `json:"ConfigItemKey"`
	ConfigItemValue string `json:"ConfigItemValue"`
	InitValue       string `json:"InitValue"`
	NodeGroupID     string `json:"NodeGroupId"`
	Custom          bool   `json:"Custom"`
}

// configs returns the settings in effect on a target, inherited ones included. An empty application means all.
func (s session) configs(ctx context.Context, target configTarget) (map[configKey]liveConfig, error) {
	params := alicloud.Params{"ApplicationName": ptr.NonZero(target.Application), "NodeGroupId": ptr.NonZero(target.Group)}
	list, err := alicloud.List[liveConfig](ctx, s.emr, "ListApplicationConfigs", s.params(params), "ApplicationConfigs")
	index := map[configKey]liveConfig{}
	for _, c := range list {
		index[configKey{configTarget{strings.ToUpper(c.ApplicationName), target.Group}, c.ConfigFileName, c.ConfigItemKey}] = c
	}
	return index, err
}

// observeConfigs reads the settings that are declared or recorded. The thousands of others belong to EMR.
func (s session) observeConfigs(ctx context.Context, declared, recorded []ApplicationConfig, groupIDs map[string]string, groups []liveGroup) (configs []ApplicationConfig, _ error) {
	lists, seen, prior := map[configTarget]map[configKey]liveConfig{}, map[configKey]bool{}, indexConfigs(recorded, groupIDs)
	for i, config := range slices.Concat(declared, recorded) {
		key := config.key(groupIDs)
		if seen[key] || key.Group != "" && !slices.ContainsFunc(groups, func(g liveGroup) bool { return g.NodeGroupID == key.Group }) {
			continue
		}
		seen[key] = true
		if lists[key.configTarget] == nil {
			list, err := s.configs(ctx, key.configTarget)
			if err != nil {
				return nil, err
			}
			lists[key.configTarget] = list
		}
		live, exists := lists[key.configTarget][key]
		backAtDefault := i >= len(declared) && !live.Custom && live.ConfigItemValue == live.InitValue
		old, isRecorded := prior[key]
		// Until a step has set a newly declared key, its value is EMR's and no drift.
		notSetYet := !isRecorded && live.ConfigItemValue != config.ConfigItemValue
		if !exists || live.NodeGroupID != key.Group || backAtDefault || notSetYet {
			continue
		}
		config.ConfigItemValue = live.ConfigItemValue
		if isRecorded && masked(live.ConfigItemValue) {
			config.ConfigItemValue = old.ConfigItemValue
		}
		configs = append(configs, config)
	}
	return configs, nil
}

// importConfigs finds the settings that someone has added to the cluster and its groups.
func (s session) importConfigs(ctx context.Context, groupIDs map[string]string) (configs []ApplicationConfig, _ error) {
	for _, name := range plan.Keys(plan.With(groupIDs, "", "")) {
		list, err := s.configs(ctx, configTarget{Group: groupIDs[name]})
		if err != nil {
			return nil, err
		}
		for _, live := range list {
			if live.Custom && live.NodeGroupID == groupIDs[name] {
				config := ApplicationConfig{
					ApplicationName: live.ApplicationName, ConfigFileName: live.ConfigFileName,
					ConfigItemKey: live.ConfigItemKey, ConfigItemValue: live.ConfigItemValue,
				}
				if name != "" {
					config.ConfigScope, config.NodeGroupName = new(groupScope), &name
				}
				configs = append(configs, config)
			}
		}
	}
	slices.SortFunc(configs, func(a, b ApplicationConfig) int { return cmp.Compare(fmt.Sprint(a.key(nil)), fmt.Sprint(b.key(nil))) })
	return configs, nil
}
