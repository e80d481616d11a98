// The example provider has five mistakes, one in each resource. See README.md.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"example.com/terraform-provider-example/internal/provider"
)

func main() {
	opts := providerserver.ServeOpts{Address: "example.com/test/example"}
	if err := providerserver.Serve(context.Background(), provider.New, opts); err != nil {
		log.Fatal(err)
	}
}
