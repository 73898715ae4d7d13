// Package emrcluster is clusters:aws:EmrCluster.
package emrcluster

import (
	"embed"
	"net/http"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/aws"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/fields"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/lifecycle"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

var (
	//go:embed resource.md
	description string
	//go:embed args*.go
	source embed.FS

	table = fields.TableOf[Args]()
)

// New returns the resource. client is first called when the cloud is needed. Documents are fetched through dial.
func New(client func() *aws.Client, dial transport.Dial) *lifecycle.Resource {
	return lifecycle.New(lifecycle.Spec[Args, State, action]{
		Module: "aws", Name: "EmrCluster", Noun: "cluster",
		Description: description, Source: source,
		DataLoss: "all data on its nodes, HDFS included, will be lost",
		Timeout:  2 * time.Hour,

		Prepare:     documents{&http.Client{Transport: transport.NewHTTP(dial), Timeout: fetchTimeout}}.prepare,
		Validate:    validate,
		Admit:       admit,
		Align:       align,
		Classify:    classify,
		Plan:        planUpdate,
		WayOut:      wayOut,
		Undeletable: undeletable,
		Cloud:       &cloud{client: client},
	})
}
