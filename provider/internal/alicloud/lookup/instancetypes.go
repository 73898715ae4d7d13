package lookup

import (
	"cmp"
	"context"
	"slices"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/alicloud"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type listedType struct {
	ID                   string  `json:"InstanceTypeId"`
	Family               string  `json:"InstanceTypeFamily"`
	CPUCoreCount         int     `json:"CpuCoreCount"`
	MemorySize           float64 `json:"MemorySize"`
	CPUArchitecture      string  `json:"CpuArchitecture"`
	GPUAmount            int     `json:"GPUAmount"`
	GPUSpec              string  `json:"GPUSpec"`
	LocalStorageAmount   int     `json:"LocalStorageAmount"`
	LocalStorageCapacity int     `json:"LocalStorageCapacity"`
	LocalStorageCategory string  `json:"LocalStorageCategory"`
}

func (t listedType) result(zones []string) InstanceType {
	found := InstanceType{
		ID: t.ID, Family: t.Family, CPUCoreCount: t.CPUCoreCount, MemorySize: t.MemorySize,
		CPUArchitecture: ptr.NonZero(t.CPUArchitecture), AvailabilityZones: zones,
	}
	if t.GPUAmount > 0 {
		found.Gpu = &Gpu{Amount: t.GPUAmount, Category: ptr.NonZero(t.GPUSpec)}
	}
	if t.LocalStorageAmount > 0 {
		found.LocalStorage = &LocalStorage{Amount: t.LocalStorageAmount, Capacity: t.LocalStorageCapacity, Category: ptr.NonZero(t.LocalStorageCategory)}
	}
	return found
}

func getInstanceTypes(ctx context.Context, ecs alicloud.API, a InstanceTypesArgs) (InstanceTypesResult, error) {
	listed, err := a.matchingTypes(ctx, ecs)
	if err != nil {
		return InstanceTypesResult{}, err
	}
	inStock, err := alicloud.ReadStock(ctx, ecs, a.terms(), "InstanceType", alicloud.Params{"ZoneId": a.AvailabilityZone, "SystemDiskCategory": a.SystemDiskCategory})
	if err != nil {
		return InstanceTypesResult{}, err
	}
	var types []InstanceType
	for _, t := range listed {
		if zones := inStock.ZonesWith(t.ID); len(zones) > 0 {
			types = append(types, t.result(zones))
		}
	}
	types = transport.InOrder(types, a.SortedBy.compare)
	return InstanceTypesResult{IDs: ptr.Map(types, func(t InstanceType) string { return t.ID }), InstanceTypes: types}, nil
}

// matchingTypes applies the arguments that have nothing to do with stock.
func (a InstanceTypesArgs) matchingTypes(ctx context.Context, ecs alicloud.API) ([]listedType, error) {
	const path = "InstanceTypes.InstanceType"
	types, err := alicloud.List[listedType](ctx, ecs, "DescribeInstanceTypes", alicloud.Params{
		"InstanceTypeFamily": a.InstanceTypeFamily, "CpuArchitecture": a.CPUArchitecture,
		"MinimumCpuCoreCount": a.CPUCoreCount, "MaximumCpuCoreCount": a.CPUCoreCount, "MinimumMemorySize": a.MemorySize, "MaximumMemorySize": a.MemorySize,
	}, path, "InstanceTypeId", "InstanceTypeFamily", "CpuCoreCount", "MemorySize")
	types = slices.DeleteFunc(types, func(t listedType) bool { return !is(a.GPUAmount, t.GPUAmount) || !is(a.GPUSpec, t.GPUSpec) })
	if err != nil || a.ImageID == nil {
		return types, err
	}
	supported, err := alicloud.ListUnpaged[listedType](ctx, ecs, "DescribeImageSupportInstanceTypes", alicloud.Params{"ImageId": a.ImageID}, path, "InstanceTypeId")
	ids := ptr.Map(supported, func(t listedType) string { return t.ID })
	return slices.DeleteFunc(types, func(t listedType) bool { return !slices.Contains(ids, t.ID) }), err
}

func (o Order) compare(a, b InstanceType) int {
	first, second := cmp.Compare(a.CPUCoreCount, b.CPUCoreCount), cmp.Compare(a.MemorySize, b.MemorySize)
	if o == byMemory {
		first, second = second, first
	}
	return cmp.Or(first, second, cmp.Compare(a.ID, b.ID))
}
