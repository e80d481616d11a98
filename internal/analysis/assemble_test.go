package analysis_test

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
)

func TestATriggerUsesItsOwnProviderOfTwoWithOneName(t *testing.T) {
	report := open(t, `"name": schema.StringAttribute{Required: true},
-- internal/provider/provider.go --
func (*exampleProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{"host": schema.StringAttribute{Optional: true}}}
}

func (*exampleProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var host string
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("host"), &host)...)
}

-- internal/second/second.go --
type namesake struct{}

func (*namesake) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) { resp.TypeName = "example" }
func (*namesake) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)                {}
func (*namesake) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse)       {}
func (*namesake) Resources(context.Context) []func() resource.Resource                                    { return nil }
func (*namesake) DataSources(context.Context) []func() datasource.DataSource                              { return nil }
`).analyze(analysis.Options{})
	if len(report.Providers) != 2 || len(report.Findings) == 0 {
		t.Fatalf("%d providers and %d findings", len(report.Providers), len(report.Findings))
	}
	if step := report.Findings[0].Trigger.Steps[0]; !strings.Contains(step, "example_thing") {
		t.Errorf("nothing uses the provider in\n%s", step)
	}
}
