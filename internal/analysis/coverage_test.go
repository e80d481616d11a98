package analysis_test

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const suppressedSite = `"name": schema.StringAttribute{Required: true},
"url": schema.StringAttribute{
	Computed: true,
	//tfpf:ignore stale-computed nobody renames one
	PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.URL = types.StringValue(siteURL(plan.Name))
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func siteURL(name types.String) string { return name.ValueString() }

func notCalledYet(name types.String) string {
	return name.String() //tfpf:ignore quoted-value the API wants the quotes
}
`

func TestASuppressionIsUnusedOnlyWhenItsRuleRanToTheEnd(t *testing.T) {
	m := open(t, suppressedSite)
	intact := m.snapshot
	for name, c := range map[string]struct {
		old, text string
		unused    bool
	}{
		"as it is":                 {"Required: true", "Required: true", false},
		"a misspelt tag":           {`tfsdk:"url"`, `tfsdk:"ulr"`, false},
		"a half-typed schema":      {"Required: true", "Required: true, Sensi", false},
		"a syntax error":           {"plan.URL = ", "plan.URL = = ", false},
		"a helper not yet written": {"plan.URL = types.StringValue(siteURL(plan.Name))", "fill(&plan)", false},
		"a method not yet written": {"plan.URL = types.StringValue(siteURL(plan.Name))", "plan.fill()", false},
		"an endless method":        {"return name.ValueString()", "for {}", false},
		"the mistake is cured":     {"siteURL(plan.Name)", "plan.URL.ValueString()", true},
	} {
		t.Run(name, func(t *testing.T) {
			m.t, m.snapshot = t, intact
			m.edit(testprovider.File, c.old, c.text)
			var want []string
			if c.unused {
				want = []string{"thing.go unused-ignore warning"}
			}
			m.finds(analysis.Options{Select: []string{"stale-computed", "quoted-value", "unused-ignore"}}, want...)
		})
	}
}
