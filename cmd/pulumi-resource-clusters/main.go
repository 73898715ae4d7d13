// Command pulumi-resource-clusters is the provider plugin.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/logging"
	engine "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/pulumi-clusters/pulumi-clusters/provider"
)

// version is set by the linker.
var version = "0.0.0-dev"

func main() {
	serve := func(host *engine.HostClient) (rpc.ResourceProviderServer, error) {
		// From level 9 on, Pulumi's SDK logs each property that it marshals, secrets included.
		logging.Verbose = min(logging.Verbose, 8)
		return provider.NewServer(version, host, nil)
	}
	if err := engine.MainContext(context.Background(), provider.Name, serve); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-clusters:", err)
		os.Exit(1)
	}
}
