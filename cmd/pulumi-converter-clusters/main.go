// Command pulumi-converter-clusters is the plugin behind `pulumi import --from clusters FILE`.
package main

import (
	"fmt"
	"os"

	"github.com/pulumi-clusters/pulumi-clusters/converter"
)

// version is set by the linker.
var version = "0.0.0-dev"

func main() {
	if err := converter.Serve(version); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-converter-clusters:", err)
		os.Exit(1)
	}
}
