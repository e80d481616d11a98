package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

const withParsers = `
func (*thing) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"host":     schema.StringAttribute{Required: true},
		"network":  schema.StringAttribute{Required: true},
		"policy":   schema.StringAttribute{Required: true},
		"system":   schema.StringAttribute{Required: true, Validators: []validator.String{stringvalidator.OneOf(os.Getenv("SYSTEM"))}},
		"timeouts": timeouts.Attributes(ctx, timeouts.Opts{Create: true}),
	}}
}

func (*thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var host, network, policy types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("host"), &host)...)
	if net.ParseIP(host.ValueString()) != nil {
		resp.Diagnostics.AddError("Invalid", "It must be a name.")
	}
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("network"), &network)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("policy"), &policy)...)
	if _, _, err := net.ParseCIDR(network.ValueString()); err != nil || !json.Valid([]byte(policy.ValueString())) {
		resp.Diagnostics.AddError("Invalid", "It does not parse.")
	}
}

func (*thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	for _, name := range []string{"host", "network", "policy", "system"} {
		var planned types.String
		resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root(name), &planned)...)
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), planned)...)
	}
}`

func TestExampleValuesPassKnownParsers(t *testing.T) {
	t.Parallel()
	found := findingsOf(newBench(t).analyze(t, expand(t, withParsers), ""), "update-not-saved")
	if len(found) != 1 || found[0].Trigger == nil {
		t.Fatalf("got %d findings, want one with a trigger", len(found))
	}
	steps := strings.Join(strings.Fields(strings.Join(found[0].Trigger.Steps, "")), " ")
	for _, want := range []string{`host = "a"`, `network = "10.1.0.0/16"`, `policy = "{\"a\":1}"`, `create = "1m"`} {
		if !strings.Contains(steps, want) {
			t.Errorf("the trigger lacks %s: %s", want, steps)
		}
	}
	doubtsSystem := func(a trigger.Assumption) bool { return a.OfExample && a.Span.Text() == `"system"` }
	if !slices.ContainsFunc(found[0].Trigger.Assumes, doubtsSystem) {
		t.Error("the trigger does not say that its system may be refused")
	}
}
