package main

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// The client is gRPC's health check, which every provider has among its dependencies, and whose code is opaque.
const withClient = `
"name":   schema.StringAttribute{Required: true},
"status": schema.StringAttribute{Computed: true},
"other":  schema.StringAttribute{Computed: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	reply, _ := check(ctx, plan.Name.ValueString())
	plan.Status = types.StringValue(strings.ToLower(reply.GetStatus().String()))
	plan.Other = types.StringValue(describe(ctx, plan.Name.ValueString()))
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}
-- internal/provider/client.go --
package provider

import (
	"context"

	"example.org/missing"
	_ "github.com/hashicorp/terraform-plugin-framework/types"
	health "google.golang.org/grpc/health/grpc_health_v1"
)

func check(ctx context.Context, name string) (reply any, err error) {
	return health.NewHealthClient(nil).Check(ctx, &health.HealthCheckRequest{Service: name})
}

func describe(ctx context.Context, name string) string {
	request := missing.NewRequest()
	request.SetTitle(name)
	return missing.Describe(ctx, request).Summary
}`

func TestTraceNamesTheClientsFields(t *testing.T) {
	text, err := trace(t.Context(), []string{testprovider.New(t, withClient), "example_thing"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`as HealthCheckRequest.Service (json "service,omitempty") at client.go:12`,
		`(HealthCheckResponse.Status (json "status,omitempty"))`,
		`as Title at client.go:17`,
		`(Summary)`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("it lacks %q:\n%s", want, text)
		}
	}
}
