package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

var gkeProbes = []probe{
	{"gke.notFoundNamesResource", notFoundNamesResource},
	{"gke.omitsDefaults", fromPool("", omitsDefaults)},
	{"gke.omitsDefaultSurge", fromPool(spotSuffix, func(pool nodePool) (finding, error) {
		surge := pool.UpdateSettings.SurgeSettings
		return found(yesIf(len(surge) == 0), "a pool that was given a surge of 1 and 0 reads %v", surge)
	})},
	{"gke.opensReadonlyPort", fromPool("", func(pool nodePool) (finding, error) {
		kubelet := pool.KubeletConfig
		return found(yesIf(kubelet["insecureKubeletReadonlyPortEnabled"] == true), "the kubelet settings read %v", kubelet)
	})},
	{"gke.omitsSpot", fromPool(spotSuffix, func(pool nodePool) (finding, error) {
		spot := pool.Config.SpotConfig
		return found(yesIf(len(spot) == 0), "the Spot pool's settings read %v", spot)
	})},
}

type nodePool struct {
	UpdateSettings struct{ SurgeSettings map[string]any }
	KubeletConfig  map[string]any
	Config         struct {
		ImageType                     string
		InstancePlacement, SpotConfig map[string]any
	}
}

func fromPool(suffix string, judge func(nodePool) (finding, error)) question {
	return func(ctx context.Context, s *site) (finding, error) {
		var pool nodePool
		reply, err := pools(ctx, s, http.MethodGet, "/"+s.name+suffix, nil)
		if err == nil {
			err = json.Unmarshal(reply, &pool)
		}
		if err != nil {
			return finding{}, err
		}
		return judge(pool)
	}
}

func omitsDefaults(pool nodePool) (finding, error) {
	image, placement := pool.Config.ImageType, pool.Config.InstancePlacement
	answer := yesIf(image == "")
	if (image == "") != (len(placement) == 0) {
		answer = "partly"
	}
	return found(answer, "the pool has the image type %q and the placement %v", image, placement)
}

func notFoundNamesResource(ctx context.Context, s *site) (finding, error) {
	name := s.name + "-none"
	reply, err := pools(ctx, s, http.MethodGet, "/"+name, nil)
	var refusal struct{ Error struct{ Message string } }
	if !errors.Is(err, errNotFound) || json.Unmarshal(reply, &refusal) != nil {
		return finding{}, errors.Join(errors.New("a pool that does not exist got no NOT_FOUND"), err)
	}
	return found(yesIf(strings.Contains(refusal.Error.Message, name)), "%s", refusal.Error.Message)
}
