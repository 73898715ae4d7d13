package instance

import "slices"

// The settings here are in the replies that are read anyway, and no input expresses them. State lists them, so that
// the preview of a replacement can say what the successor will lack.

const binaryUserData = "the user data that is not text"

type instanceExtras struct {
	DeploymentSetID     string `json:"DeploymentSetId"`
	HpcClusterID        string `json:"HpcClusterId"`
	AutoReleaseTime     string `json:"AutoReleaseTime"`
	CreditSpecification string `json:"CreditSpecification"`
	DedicatedHost       struct {
		ID string `json:"DedicatedHostId"`
	} `json:"DedicatedHostAttribute"`
	CapacityReservation struct {
		ID string `json:"CapacityReservationId"`
	} `json:"EcsCapacityReservationAttr"`
	ElasticAddress struct {
		IPAddress string `json:"IpAddress"`
	} `json:"EipAddress"`
	Metadata struct {
		Endpoint string `json:"HttpEndpoint"`
		Tokens   string `json:"HttpTokens"`
	} `json:"MetadataOptions"`
	Hibernation struct {
		Configured bool `json:"Configured"`
	} `json:"HibernationOptions"`
	Interfaces struct {
		Interface []struct {
			ID   string `json:"NetworkInterfaceId"`
			Type string `json:"Type"`
		} `json:"NetworkInterface"`
	} `json:"NetworkInterfaces"`
}

type settings []string

func (s *settings) add(isSet bool, text string) {
	if isSet {
		*s = append(*s, text)
	}
}

func (e instanceExtras) unmanaged() (found settings) {
	found.add(e.DeploymentSetID != "", "the deployment set "+e.DeploymentSetID)
	found.add(e.DedicatedHost.ID != "", "the dedicated host "+e.DedicatedHost.ID)
	found.add(e.HpcClusterID != "", "the HPC cluster "+e.HpcClusterID)
	found.add(e.CapacityReservation.ID != "", "the capacity reservation "+e.CapacityReservation.ID)
	found.add(e.ElasticAddress.IPAddress != "", "the elastic address "+e.ElasticAddress.IPAddress)
	found.add(e.AutoReleaseTime != "", "the automatic release at "+e.AutoReleaseTime)
	found.add(e.Metadata.Tokens == "required", "required metadata tokens")
	found.add(e.Metadata.Endpoint == "disabled", "the disabled metadata service")
	found.add(e.CreditSpecification == "Unlimited", "unlimited CPU credits")
	found.add(e.Hibernation.Configured, "hibernation")
	for _, nic := range e.Interfaces.Interface {
		found.add(nic.Type != "" && nic.Type != "Primary", "the network interface "+nic.ID)
	}
	return found
}

func unmanagedDisks(disks []liveDisk, own map[string]liveDisk) (found settings) {
	for _, d := range disks {
		foreign := !d.isSystem() && !isAmong(own, d) && d.InstanceID != ""
		found.add(foreign && d.DeleteWithInstance, "data disk "+d.DiskID+", which is not in dataDisks and is deleted with the instance")
		found.add(foreign && !d.DeleteWithInstance, "data disk "+d.DiskID+", which is not in dataDisks and outlives the instance")
	}
	slices.Sort(found)
	return slices.Compact(found)
}
