package lookup

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

// Validate implements the adapter's check of arguments.
func (p Purchase) Validate(r *plan.Review) {
	if *p.InstanceChargeType == "PrePaid" && *p.SpotStrategy != "NoSpot" {
		r.Refuse(plan.At("spotStrategy"), "a PrePaid instance cannot be a spot instance")
	}
}

func (p Purchase) params(more alicloud.Params) alicloud.Params {
	params := alicloud.Params{"InstanceChargeType": p.InstanceChargeType}
	if *p.InstanceChargeType == "PostPaid" {
		params["SpotStrategy"] = p.SpotStrategy
	}
	maps.Copy(params, more)
	return params
}

// stock has, for each zone, the instance types or disk categories that can be bought there now.
type stock map[string][]string

func (s stock) zonesWith(item string) []string {
	return slices.DeleteFunc(plan.Keys(s), func(zone string) bool { return !slices.Contains(s[zone], item) })
}

type zoneOffers struct {
	ZoneID    string `json:"ZoneId"`
	Status    string `json:"Status"`
	Resources struct {
		List []struct {
			Supported struct {
				List []struct {
					Value  string `json:"Value"`
					Status string `json:"Status"`
				} `json:"SupportedResource"`
			} `json:"SupportedResources"`
		} `json:"AvailableResource"`
	} `json:"AvailableResources"`
}

// readStock asks about one kind of item: InstanceType, SystemDisk or DataDisk.
func readStock(ctx context.Context, ecs alicloud.API, p Purchase, kind string, filter alicloud.Params) (stock, error) {
	const action, available = "DescribeAvailableResource", "Available"
	params := p.params(filter)
	params["DestinationResource"], params["IoOptimized"] = kind, "optimized"
	zones, err := alicloud.ListUnpaged[zoneOffers](ctx, ecs, action, params, "AvailableZones.AvailableZone", "ZoneId", "Status")
	if err != nil {
		return nil, err
	}
	found := stock{}
	for _, zone := range zones {
		if zone.Status != available {
			continue
		}
		whole := zone.Resources.List != nil
		for _, resource := range zone.Resources.List {
			whole = whole && resource.Supported.List != nil
			for _, item := range resource.Supported.List {
				if whole = whole && item.Value != "" && item.Status != ""; item.Status == available {
					found[zone.ZoneID] = append(found[zone.ZoneID], item.Value)
				}
			}
		}
		if !whole {
			return nil, fmt.Errorf("%s: %w", action, transport.Lacks("the stock of "+zone.ZoneID))
		}
	}
	return found, nil
}
