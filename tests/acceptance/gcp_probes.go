package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	pb "cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"google.golang.org/protobuf/encoding/protojson"
)

var gkeProbes = []probe{
	{"gke.notFoundNamesResource", notFoundNamesResource},
	{"gke.omitsDefaults", fromPool("", omitsDefaults)},
	{"gke.omitsDefaultSurge", fromPool(spotSuffix, func(pool *pb.AwsNodePool) (finding, error) {
		surge := pool.GetUpdateSettings().GetSurgeSettings()
		return found(yesIf(surge == nil), "a pool that was given a surge of 1 and 0 reads %v", surge)
	})},
	{"gke.opensReadonlyPort", fromPool("", func(pool *pb.AwsNodePool) (finding, error) {
		kubelet := pool.GetKubeletConfig()
		return found(yesIf(kubelet.GetInsecureKubeletReadonlyPortEnabled()), "the kubelet settings read %v", kubelet)
	})},
	{"gke.omitsSpot", fromPool(spotSuffix, func(pool *pb.AwsNodePool) (finding, error) {
		spot := pool.GetConfig().GetSpotConfig()
		return found(yesIf(spot == nil), "the Spot pool's settings read %v", spot)
	})},
}

func fromPool(suffix string, judge func(*pb.AwsNodePool) (finding, error)) question {
	return func(ctx context.Context, s *site) (finding, error) {
		pool := &pb.AwsNodePool{}
		reply, err := pools(ctx, s, http.MethodGet, "/"+s.name+suffix, nil)
		if err == nil {
			err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(reply, pool)
		}
		if err != nil {
			return finding{}, err
		}
		return judge(pool)
	}
}

func omitsDefaults(pool *pb.AwsNodePool) (finding, error) {
	image, placement := pool.GetConfig().GetImageType(), pool.GetConfig().GetInstancePlacement()
	answer := yesIf(image == "")
	if (image == "") != (placement == nil) {
		answer = "partly"
	}
	return found(answer, "the pool has the image type %q and the tenancy %s", image, placement.GetTenancy())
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
