// Command pulumi-resource-clusters is the provider plugin.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/pulumi-clusters/pulumi-clusters/provider"
)

// version is set by the linker.
var version = "0.0.0-dev"

func main() {
	if err := provider.New(nil).Run(context.Background(), provider.Name, version); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-clusters:", err)
		os.Exit(1)
	}
}
