package testprovider_test

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestFixturesRun(t *testing.T) {
	entries := testprovider.Expand(t, `
"id":   schema.StringAttribute{Computed: true},
"name": schema.StringAttribute{Required: true},
"rule": schema.ListNestedBlock{},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`)
	archive := testprovider.Expand(t, `
-- internal/zones/zone.go --
func (*dnsZoneDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}}}
}`)
	binary := testprovider.Build(t, entries, archive)
	binary.Start(t, entries).Apply(
		testprovider.Step{Config: `resource "example_thing" "a" { name = "one" }`, Outcome: testprovider.Passes},
		testprovider.ParseStep("# want: apply-error invalid result object\n"+`resource "example_thing" "a" { name = "two" }`, "want"),
	)
	binary.Start(t, archive).Apply(
		testprovider.Step{Config: `data "example_dns_zone" "a" {}`, Outcome: testprovider.PlanError, Output: `"name" is required`},
	)
}
