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

// configTarget is what one call can configure: an application, on the cluster or on one group.
type configTarget struct{ Application, Group string }

type configKey struct {
	configTarget
	File, Key string
}

// key identifies a setting. A group goes by its ID once it has one, and by its name until then.
func (c ApplicationConfig) key(groupIDs map[string]string) configKey {
	name := ptr.Value(c.NodeGroupName)
	group := cmp.Or(ptr.Value(c.NodeGroupID), groupIDs[name], name)
	return configKey{configTarget{strings.ToUpper(c.ApplicationName), group}, c.ConfigFileName, c.ConfigItemKey}
}

func indexConfigs(configs []ApplicationConfig, groupIDs map[string]string) map[configKey]ApplicationConfig {
	index := map[configKey]ApplicationConfig{}
	for _, config := range configs {
		index[config.key(groupIDs)] = config
	}
	return index
}

func (p planner) configs() {
	ids := p.have.NodeGroupIDs
	have, want := indexConfigs(p.have.ApplicationConfigs, ids), indexConfigs(p.want.ApplicationConfigs, ids)
	edits := map[string]*editConfigs{}
	editFor := func(c ApplicationConfig) *editConfigs {
		subject := strings.ToUpper(c.ApplicationName)
		if group := cmp.Or(c.NodeGroupID, c.NodeGroupName); group != nil {
			subject += " on " + *group
		}
		edits[subject] = cmp.Or(edits[subject], &editConfigs{})
		return edits[subject]
	}
	for i, config := range p.want.ApplicationConfigs {
		if old, ok := have[config.key(ids)]; !ok || old.ConfigItemValue != config.ConfigItemValue {
			if installed := p.have.InstalledApplications; len(installed) > 0 && !containsFold(installed, config.ApplicationName) {
				p.Refuse(plan.At("applicationConfigs", i, "applicationName"), "%s is not installed; the cluster has %s.\n"+
					"If it was added outside Pulumi, run `pulumi refresh`.", config.ApplicationName, strings.Join(installed, ", "))
			}
			edit := editFor(config)
			edit.Set = append(edit.Set, config)
		}
	}
	for _, config := range p.have.ApplicationConfigs {
		if _, ok := want[config.key(ids)]; !ok {
			edit := editFor(config)
			edit.Remove = append(edit.Remove, config)
		}
	}
	for _, subject := range plan.Keys(edits) {
		edit := *edits[subject]
		keys := plan.MapEdit{Set: map[string]string{}, Remove: ptr.Map(edit.Remove, func(c ApplicationConfig) string { return c.ConfigItemKey })}
		for _, config := range edit.Set {
			keys.Set[config.ConfigItemKey] = ""
		}
		p.Add(step{Key: "configure " + subject, Text: fmt.Sprintf("configure %s (%s)", subject, keys), Action: edit})
	}
}

// editConfigs changes settings that share a target.
type editConfigs struct{ Set, Remove []ApplicationConfig }

func (a editConfigs) apply(ctx context.Context, s session) error {
	ids := s.State().NodeGroupIDs
	edited := slices.Concat(a.Set, a.Remove)
	target := edited[0].key(ids).configTarget
	live, err := s.configs(ctx, target)
	if err != nil {
		return err
	}
	items := map[string][]alicloud.Params{}
	for i, config := range edited {
		verb := "ADD"
		if _, exists := live[config.key(ids)]; i >= len(a.Set) {
			verb = "DELETE"
		} else if exists {
			verb = "UPDATE"
		}
		items[verb] = append(items[verb], alicloud.Params{
			"ConfigFileName": config.ConfigFileName, "ConfigItemKey": config.ConfigItemKey,
			"ConfigItemValue": config.ConfigItemValue, "ConfigDescription": config.ConfigDescription,
		})
	}
	// Keys are recorded first, so that one which the program has dropped by the next run is still known to be ours.
	// Values are recorded last, since no read corrects one that the cloud masks.
	recorded := indexConfigs(s.State().ApplicationConfigs, ids)
	s.recordConfigs(ptr.Map(a.Set, func(config ApplicationConfig) ApplicationConfig {
		config.ConfigItemValue = recorded[config.key(ids)].ConfigItemValue
		return config
	}))
	for _, verb := range plan.Keys(items) {
		params := alicloud.Params{
			"ApplicationName": target.Application, "ApplicationConfigs": items[verb], "ConfigAction": verb,
			"ConfigScope": edited[0].ConfigScope, "NodeGroupId": ptr.NonZero(target.Group), "RefreshConfig": true,
		}
		var reply struct{ OperationID string }
		if err := s.emr.Call(ctx, "UpdateApplicationConfigs", s.params(params), &reply); err != nil {
			return err
		}
		if err := s.awaitOperation(ctx, reply.OperationID, false); err != nil {
			return err
		}
	}
	s.recordConfigs(a.Set)
	return nil
}

func (s session) recordConfigs(configs []ApplicationConfig) {
	s.Record(func(state *State) {
		ids := state.NodeGroupIDs
		set := indexConfigs(configs, ids)
		others := slices.DeleteFunc(slices.Clone(state.ApplicationConfigs), func(c ApplicationConfig) bool { _, ok := set[c.key(ids)]; return ok })
		state.ApplicationConfigs = slices.Concat(others, configs)
	})
}

// masked recognises a hidden password. A single star is Hadoop's wildcard.
func masked(value string) bool { return len(value) > 1 && strings.Trim(value, "*") == "" }

type liveConfig struct {
	ApplicationName, ConfigFileName, ConfigItemKey, ConfigItemValue, InitValue, NodeGroupID string
	Custom                                                                                  bool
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
		if !exists || live.NodeGroupID != key.Group || backAtDefault {
			continue
		}
		config.ConfigItemValue = live.ConfigItemValue
		if old, ok := prior[key]; ok && masked(live.ConfigItemValue) {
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
