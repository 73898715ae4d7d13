package emrcluster

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/emr/types"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// strategyOf turns LOWEST_PRICE, as EMR returns it, back into lowest-price.
func strategyOf[To, From ~string](value From) *To {
	return enumOf[To](strings.ToLower(strings.ReplaceAll(string(value), "_", "-")))
}

func (l LaunchSpecifications) request() types.InstanceFleetProvisioningSpecifications {
	return types.InstanceFleetProvisioningSpecifications{
		OnDemandSpecification: optional(l.OnDemandSpecification, func(s OnDemandSpecification) types.OnDemandProvisioningSpecification {
			return types.OnDemandProvisioningSpecification{
				AllocationStrategy:         types.OnDemandProvisioningAllocationStrategy(s.AllocationStrategy),
				CapacityReservationOptions: optional(s.CapacityReservationOptions, CapacityReservationOptions.request),
			}
		}),
		SpotSpecification: optional(l.SpotSpecification, func(s SpotSpecification) types.SpotProvisioningSpecification {
			return types.SpotProvisioningSpecification{
				AllocationStrategy:     types.SpotProvisioningAllocationStrategy(ptr.Value(s.AllocationStrategy)),
				TimeoutDurationMinutes: narrow(&s.TimeoutDurationMinutes),
				TimeoutAction:          types.SpotProvisioningTimeoutAction(s.TimeoutAction),
				BlockDurationMinutes:   narrow(s.BlockDurationMinutes),
			}
		}),
	}
}

func launchSpecificationsOf(l types.InstanceFleetProvisioningSpecifications) LaunchSpecifications {
	return LaunchSpecifications{
		OnDemandSpecification: optional(l.OnDemandSpecification, func(s types.OnDemandProvisioningSpecification) OnDemandSpecification {
			return OnDemandSpecification{
				AllocationStrategy:         ptr.Value(strategyOf[OnDemandAllocationStrategy](s.AllocationStrategy)),
				CapacityReservationOptions: optional(s.CapacityReservationOptions, reservationsOf),
			}
		}),
		SpotSpecification: optional(l.SpotSpecification, func(s types.SpotProvisioningSpecification) SpotSpecification {
			return SpotSpecification{
				AllocationStrategy:     strategyOf[SpotAllocationStrategy](s.AllocationStrategy),
				TimeoutDurationMinutes: count(s.TimeoutDurationMinutes),
				TimeoutAction:          SpotTimeoutAction(s.TimeoutAction),
				BlockDurationMinutes:   widen(s.BlockDurationMinutes),
			}
		}),
	}
}

func (r ResizeSpecifications) request() types.InstanceFleetResizingSpecifications {
	return types.InstanceFleetResizingSpecifications{
		OnDemandResizeSpecification: optional(r.OnDemandResizeSpecification, func(s OnDemandResizeSpecification) types.OnDemandResizingSpecification {
			return types.OnDemandResizingSpecification{
				AllocationStrategy:         types.OnDemandProvisioningAllocationStrategy(ptr.Value(s.AllocationStrategy)),
				TimeoutDurationMinutes:     narrow(s.TimeoutDurationMinutes),
				CapacityReservationOptions: optional(s.CapacityReservationOptions, CapacityReservationOptions.request),
			}
		}),
		SpotResizeSpecification: optional(r.SpotResizeSpecification, func(s SpotResizeSpecification) types.SpotResizingSpecification {
			return types.SpotResizingSpecification{
				AllocationStrategy:     types.SpotProvisioningAllocationStrategy(ptr.Value(s.AllocationStrategy)),
				TimeoutDurationMinutes: narrow(s.TimeoutDurationMinutes),
			}
		}),
	}
}

func resizeSpecificationsOf(r types.InstanceFleetResizingSpecifications) ResizeSpecifications {
	return ResizeSpecifications{
		OnDemandResizeSpecification: optional(r.OnDemandResizeSpecification, func(s types.OnDemandResizingSpecification) OnDemandResizeSpecification {
			return OnDemandResizeSpecification{
				AllocationStrategy:         strategyOf[OnDemandAllocationStrategy](s.AllocationStrategy),
				TimeoutDurationMinutes:     widen(s.TimeoutDurationMinutes),
				CapacityReservationOptions: optional(s.CapacityReservationOptions, reservationsOf),
			}
		}),
		SpotResizeSpecification: optional(r.SpotResizeSpecification, func(s types.SpotResizingSpecification) SpotResizeSpecification {
			return SpotResizeSpecification{
				AllocationStrategy:     strategyOf[SpotAllocationStrategy](s.AllocationStrategy),
				TimeoutDurationMinutes: widen(s.TimeoutDurationMinutes),
			}
		}),
	}
}

func (o CapacityReservationOptions) request() types.OnDemandCapacityReservationOptions {
	return types.OnDemandCapacityReservationOptions{
		CapacityReservationPreference:       types.OnDemandCapacityReservationPreference(ptr.Value(o.CapacityReservationPreference)),
		CapacityReservationResourceGroupArn: o.CapacityReservationResourceGroupArn,
		UsageStrategy:                       types.OnDemandCapacityReservationUsageStrategy(ptr.Value(o.UsageStrategy)),
	}
}

func reservationsOf(o types.OnDemandCapacityReservationOptions) CapacityReservationOptions {
	return CapacityReservationOptions{
		CapacityReservationPreference:       enumOf[ReservationPreference](o.CapacityReservationPreference),
		CapacityReservationResourceGroupArn: o.CapacityReservationResourceGroupArn,
		UsageStrategy:                       strategyOf[ReservationUsage](o.UsageStrategy),
	}
}
