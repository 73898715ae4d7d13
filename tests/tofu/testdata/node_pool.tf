variable "updated" {
  type    = bool
  default = false
}

resource "google_container_aws_node_pool" "workers" {
  name        = "workers"
  location    = "us-west1"
  cluster     = "demo"
  version     = var.updated ? "1.31.1-gke.1800" : "1.30.5-gke.200"
  subnet_id   = "subnet-1"
  annotations = { owner = var.updated ? "platform" : "web" }

  autoscaling {
    min_node_count = 1
    max_node_count = var.updated ? 8 : 5
  }

  max_pods_constraint {
    max_pods_per_node = 110
  }

  management {
    auto_repair = true
  }

  update_settings {
    surge_settings {
      max_surge       = 2
      max_unavailable = 1
    }
  }

  config {
    instance_type        = var.updated ? "m5.xlarge" : "t3.medium"
    iam_instance_profile = "nodes"
    labels               = { tier = var.updated ? "api" : "web" }
    tags                 = { team = "platform" }
    # Terraform minds the order of this list, so it is written as the simulator returns it.
    security_group_ids = ["sg-2", "sg-1"]

    config_encryption {
      kms_key_arn = "arn:aws:kms:us-west-2:111122223333:key/demo"
    }

    root_volume {
      size_gib    = var.updated ? 64 : 40
      volume_type = "GP3"
    }

    ssh_config {
      ec2_key_pair = "ops"
    }

    taints {
      key    = "dedicated"
      value  = "web"
      effect = "NO_SCHEDULE"
    }

    autoscaling_metrics_collection {
      granularity = "1Minute"
      metrics     = ["GroupMinSize"]
    }
  }
}
