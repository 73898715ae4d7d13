package tofu

import "fmt"

// Provider is one of the installed Terraform providers.
type Provider struct{ name, settings string }

// AWS works in us-east-1.
var AWS = Provider{"aws", `
  region     = "us-east-1"
  access_key = "test"
  secret_key = "test"

  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true

  endpoints {
    emr = "%[1]s"
    sts = "%[1]s"
  }
`}

// Google works in the project "acme".
var Google = Provider{"google", `
  project      = "acme"
  access_token = "test"

  container_aws_custom_endpoint = "%[1]s/v1/"
`}

// Block is the HCL that requires the provider and points it at endpoint, with dummy credentials.
func (p Provider) Block(endpoint string) string {
	return fmt.Sprintf(`terraform {
  required_providers {
    %[1]s = { source = "registry.terraform.io/hashicorp/%[1]s" }
  }
}

provider %[1]q {%[2]s}
`, p.name, fmt.Sprintf(p.settings, endpoint))
}
