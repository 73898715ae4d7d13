package emrcluster

import (
	"context"
	"errors"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/reconcile"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// editConfigs changes settings that share a target.
type editConfigs struct{ Set, Remove []ApplicationConfig }

// Writes has a write for each verb. Whether a key is to be added or updated shows only in a read.
func (a editConfigs) Writes(s session) (writes []write) {
	ids, first := s.State().NodeGroupIDs, slices.Concat(a.Set, a.Remove)[0]
	target := first.key(ids).configTarget
	byVerb := map[string][]ApplicationConfig{"DELETE": a.Remove}
	writes = append(writes, restart{target.Application}.awaitEarlier(s), write{Look: func(ctx context.Context, _ reconcile.Attempt) (reconcile.Progress, error) {
		live, err := s.configs(ctx, target)
		for _, config := range a.Set {
			verb := "ADD"
			if _, exists := live[config.key(ids)]; exists {
				verb = "UPDATE"
			}
			byVerb[verb] = append(byVerb[verb], config)
		}
		return reconcile.Landed(), err
	}})
	for _, verb := range []string{"ADD", "DELETE", "UPDATE"} {
		writes = append(writes, write{
			Patience: orderLimit,
			Look: func(ctx context.Context, attempt reconcile.Attempt) (reconcile.Progress, error) {
				if attempt.Operation == "" {
					return reconcile.LandedIf(len(byVerb[verb]) == 0, "not accepted"), nil
				}
				progress, err := s.operation(ctx, attempt.Operation, false)
				if err == nil && progress == reconcile.Landed() && verb != "DELETE" {
					s.recordConfigs(byVerb[verb]) // Only now, since no read corrects a value that the cloud masks.
				}
				return progress, err
			},
			Send: func(ctx context.Context, attempt *reconcile.Attempt) error {
				var reply receipt
				err := s.emr.Call(ctx, "UpdateApplicationConfigs", s.params(alicloud.Params{
					"ApplicationName": target.Application, "ApplicationConfigs": ptr.Map(byVerb[verb], ApplicationConfig.item), "ConfigAction": verb,
					"ConfigScope": first.ConfigScope, "NodeGroupId": ptr.NonZero(target.Group), "RefreshConfig": true,
				}), &reply)
				if attempt.Operation = reply.OperationID; err == nil || errors.Is(err, transport.ErrUnclear) {
					s.recordKeys(byVerb[verb])
				}
				return err
			},
		})
	}
	return writes
}

func (c ApplicationConfig) item() alicloud.Params {
	return alicloud.Params{
		"ConfigFileName": c.ConfigFileName, "ConfigItemKey": c.ConfigItemKey, "ConfigItemValue": c.ConfigItemValue, "ConfigDescription": c.ConfigDescription,
	}
}

// recordKeys makes sure that a key is still read if the program has dropped it by the next run.
func (s session) recordKeys(configs []ApplicationConfig) {
	state := s.State()
	recorded := indexConfigs(state.ApplicationConfigs, state.NodeGroupIDs)
	s.recordConfigs(ptr.Map(configs, func(config ApplicationConfig) ApplicationConfig {
		config.ConfigItemValue = recorded[config.key(state.NodeGroupIDs)].ConfigItemValue
		return config
	}))
}

func (s session) recordConfigs(configs []ApplicationConfig) {
	s.Record(func(state *State) {
		ids := state.NodeGroupIDs
		set := indexConfigs(configs, ids)
		others := slices.DeleteFunc(slices.Clone(state.ApplicationConfigs), func(c ApplicationConfig) bool { _, ok := set[c.key(ids)]; return ok })
		state.ApplicationConfigs = slices.Concat(others, configs)
	})
}
