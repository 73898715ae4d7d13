package ecs

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/alicloud/account"
	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/alicloud/rpc"
)

// shape is what the name of an instance type says about it. Every well-formed name is on sale.
type shape struct {
	family           string
	cores, memoryGiB int
	// essdOnly says that it takes none of the older disk categories.
	essdOnly bool
}

var (
	typeName      = regexp.MustCompile(`^(ecs\.([a-z])[a-z\d-]*)\.(\d*)([a-z]+)$`)
	essdFamily    = regexp.MustCompile(`^ecs\.[a-z]+([7-9]|6e)`)
	memoryPerCore = map[string]int{"c": 2, "r": 8}
	coresBySize   = map[string]int{"large": 2, "xlarge": 4}

	// commonTypes and diskCategories are what is listed when a request names none.
	commonTypes    = []string{"ecs.c7.large", "ecs.c7.xlarge", "ecs.g7.large", "ecs.g7.xlarge", "ecs.g7.2xlarge", "ecs.r7.large"}
	diskCategories = []string{"cloud", "cloud_auto", "cloud_efficiency", "cloud_essd", "cloud_essd_entry", "cloud_ssd"}
)

func parseType(name string) (shape, error) {
	parts := typeName.FindStringSubmatch(name)
	if parts == nil {
		return shape{}, rpc.BadRequest("InvalidInstanceType.ValueNotSupported", "The instance type %s does not exist.", name)
	}
	multiple, _ := strconv.Atoi(parts[3])
	cores := cmp.Or(multiple, 1) * cmp.Or(coresBySize[parts[4]], 1)
	return shape{parts[1], cores, cores * cmp.Or(memoryPerCore[parts[2]], 4), essdFamily.MatchString(name)}, nil
}

// maxDisks includes the system disk.
func (s shape) maxDisks() int {
	if s.cores >= 32 {
		return 33
	}
	return 17
}

func (s shape) takes(category string) error {
	if s.essdOnly && category != essd && category != autoPL {
		return rpc.Forbidden("InvalidInstanceType.NotSupportDiskCategory", "The instance family %s does not support the disk category %s.", s.family, category)
	}
	return nil
}

// defaultZone stands in for the zone of a vSwitch, which is not modelled.
func defaultZone(region string) string {
	if strings.HasPrefix(region, "cn-") {
		return region + "-i"
	}
	return region + "a"
}

// stock is an instance type or a disk category in one zone or, without one, in all.
type stock struct{ zone, item string }

func (s *Service) inStock(zone, item string) bool {
	return !s.soldOut[stock{zone, item}] && !s.soldOut[stock{"", item}]
}

func (s *Service) offersType(zone, name string) error {
	if !s.inStock(zone, name) {
		return rpc.Forbidden("OperationDenied.NoStock", "The instance type %s is sold out in the zone %s.", name, zone)
	}
	_, err := parseType(name)
	return err
}

func (s *Service) offersDisk(zone, category string) error {
	if !s.inStock(zone, category) {
		return rpc.Forbidden("InvalidDiskCategory.NotSupported", "The disk category %s is not available in the zone %s.", category, zone)
	}
	return nil
}

type availabilityRequest struct {
	DestinationResource                                string `rule:"required,in=Zone|InstanceType|SystemDisk|DataDisk"`
	ZoneID                                             string `json:"ZoneId"`
	InstanceType, SystemDiskCategory, DataDiskCategory string

	// Stock does not depend on these.
	InstanceChargeType, SpotStrategy, IoOptimized, NetworkCategory, ResourceType string
}

func availability(inStock bool, fields rpc.Reply) rpc.Reply {
	fields["Status"], fields["StatusCategory"] = "Available", "WithStock"
	if !inStock {
		fields["Status"], fields["StatusCategory"] = "SoldOut", "WithoutStock"
	}
	return fields
}

func (s *Service) describeAvailableResource(call rpc.Call, r *availabilityRequest) (rpc.Reply, error) {
	asked, items := "", diskCategories
	switch r.DestinationResource {
	case "Zone":
		items = nil
	case "InstanceType":
		asked, items = r.InstanceType, commonTypes
	case "SystemDisk":
		asked = r.SystemDiskCategory
	case "DataDisk":
		asked = r.DataDiskCategory
	}
	if asked != "" {
		items = []string{asked}
	}
	region := account.Region(call)
	zone := cmp.Or(r.ZoneID, defaultZone(region))
	fits := s.inStock(zone, r.InstanceType) && s.inStock(zone, r.SystemDiskCategory) && s.inStock(zone, r.DataDiskCategory)
	var supported []rpc.Reply
	for _, item := range items {
		supported = append(supported, availability(fits && s.inStock(zone, item), rpc.Reply{"Value": item}))
	}
	resources := []rpc.Reply{{"Type": r.DestinationResource, "SupportedResources": rpc.Wrap("SupportedResource", supported)}}
	zones := []rpc.Reply{availability(fits, rpc.Reply{
		"RegionId": region, "ZoneId": zone, "AvailableResources": rpc.Wrap("AvailableResource", resources),
	})}
	return rpc.Reply{"AvailableZones": rpc.Wrap("AvailableZone", zones)}, nil
}

type instanceTypesRequest struct {
	InstanceTypes      []string `rule:"max=10"`
	InstanceTypeFamily string
	MaxResults         int `rule:"min=1,max=1600"`
}

func describeInstanceTypes(_ rpc.Call, r *instanceTypesRequest) (rpc.Reply, error) {
	names := r.InstanceTypes
	if len(names) == 0 {
		names = commonTypes
	}
	var rows []rpc.Reply
	for _, name := range names {
		if shape, err := parseType(name); err == nil && rpc.Matches(r.InstanceTypeFamily, shape.family) {
			rows = append(rows, rpc.Reply{
				"InstanceTypeId": name, "InstanceTypeFamily": shape.family, "CpuCoreCount": shape.cores, "MemorySize": shape.memoryGiB,
			})
		}
	}
	return rpc.Reply{"InstanceTypes": rpc.Wrap("InstanceType", rows)}, nil
}
