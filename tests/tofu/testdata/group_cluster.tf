variable "updated" {
  type    = bool
  default = false
}

resource "aws_emr_cluster" "etl" {
  name             = "etl"
  release_label    = "emr-7.1.0"
  applications     = ["Spark", "Hadoop"]
  service_role     = "EMR_DefaultRole"
  autoscaling_role = "EMR_AutoScaling_DefaultRole"
  log_uri          = "s3://logs/etl/"
  # Left out, EMR fills this in and Terraform plans a replacement.
  os_release_label = "2023.6.20250218.2"

  ebs_root_volume_size       = 30
  step_concurrency_level     = var.updated ? 4 : 1
  unhealthy_node_replacement = var.updated
  tags                       = var.updated ? { team = "data", tier = "gold" } : { team = "etl", trial = "yes" }

  ec2_attributes {
    instance_profile                  = "EMR_EC2_DefaultRole"
    subnet_id                         = "subnet-1"
    key_name                          = "ops"
    additional_master_security_groups = "sg-1,sg-2"
  }

  master_instance_group {
    instance_type = "m5.xlarge"
  }

  core_instance_group {
    name           = "core"
    instance_type  = "m5.xlarge"
    instance_count = var.updated ? 3 : 2

    ebs_config {
      size                 = 100
      type                 = "gp2"
      volumes_per_instance = 2
    }
  }

  auto_termination_policy {
    idle_timeout = var.updated ? 7200 : 3600
  }

  bootstrap_action {
    name = "tune"
    path = "s3://scripts/tune.sh"
    args = ["-x", "1", "-x", "2"]
  }

  step {
    name              = "load"
    action_on_failure = "CONTINUE"

    hadoop_jar_step {
      jar        = "command-runner.jar"
      args       = ["spark-submit", "s3://jobs/load.py"]
      properties = { mode = "full" }
    }
  }

  configurations_json = jsonencode([{
    Classification = "hadoop-env"
    Properties     = {}
    Configurations = [{ Classification = "export", Properties = { JAVA_HOME = "/usr/lib/jvm/java-17" } }]
  }])
}

resource "aws_emr_instance_group" "burst" {
  cluster_id     = aws_emr_cluster.etl.id
  name           = "burst"
  instance_type  = "c5.xlarge"
  instance_count = var.updated ? 4 : 1
  bid_price      = "0.30"

  configurations_json = jsonencode([{
    Classification = "yarn-site"
    Properties     = { "yarn.nodemanager.resource.cpu-vcores" = var.updated ? "8" : "4" }
  }])
}

resource "aws_emr_managed_scaling_policy" "etl" {
  cluster_id = aws_emr_cluster.etl.id

  compute_limits {
    unit_type                       = "Instances"
    minimum_capacity_units          = 2
    maximum_capacity_units          = 10
    maximum_core_capacity_units     = 5
    maximum_ondemand_capacity_units = 5
  }
}
