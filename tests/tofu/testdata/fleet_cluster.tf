variable "updated" {
  type    = bool
  default = false
}

resource "aws_emr_cluster" "adhoc" {
  name          = "adhoc"
  release_label = "emr-7.1.0"
  applications  = ["Trino"]
  service_role  = "EMR_DefaultRole"
  # Left out, EMR fills this in and Terraform plans a replacement.
  os_release_label = "2023.6.20250218.2"
  tags             = { team = var.updated ? "data" : "adhoc" }

  ec2_attributes {
    instance_profile = "EMR_EC2_DefaultRole"
    subnet_ids       = ["subnet-1", "subnet-2"]
  }

  master_instance_fleet {
    target_on_demand_capacity = 1

    instance_type_configs {
      instance_type = "m5.xlarge"
    }
  }

  core_instance_fleet {
    name                      = "core"
    target_on_demand_capacity = 2
    target_spot_capacity      = 2

    instance_type_configs {
      instance_type = "m5.xlarge"
    }

    instance_type_configs {
      instance_type     = "m5.2xlarge"
      weighted_capacity = 2

      bid_price_as_percentage_of_on_demand_price = 80
    }

    launch_specifications {
      spot_specification {
        allocation_strategy      = "capacity-optimized"
        timeout_action           = "SWITCH_TO_ON_DEMAND"
        timeout_duration_minutes = 10
      }
    }
  }
}

resource "aws_emr_instance_fleet" "burst" {
  cluster_id                = aws_emr_cluster.adhoc.id
  name                      = "burst"
  target_on_demand_capacity = 1
  target_spot_capacity      = var.updated ? 4 : 1

  instance_type_configs {
    instance_type = "c5.xlarge"

    ebs_config {
      size = 64
      type = "gp2"
    }
  }

  launch_specifications {
    on_demand_specification {
      allocation_strategy = "lowest-price"
    }
  }
}
