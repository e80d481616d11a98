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
		"as it is":                  {"Required: true", "Required: true", false},
		"a misspelt tag":            {`tfsdk:"url"`, `tfsdk:"ulr"`, false},
		"a half-typed schema":       {"Required: true", "Required: true, Sensi", false},
		"a syntax error":            {"plan.URL = ", "plan.URL = = ", false},
		"a helper not yet written":  {"plan.URL = types.StringValue(siteURL(plan.Name))", "fill(&plan)", false},
		"a method not yet written":  {"plan.URL = types.StringValue(siteURL(plan.Name))", "plan.fill()", false},
		"no value yet":              {"plan.URL = ", "plan.Name =\nresp.Diagnostics.Append()\nplan.URL = ", false},
		"no argument yet":           {"siteURL(plan.Name)", "siteURL()", false},
		"an argument too many":      {"siteURL(plan.Name)", `siteURL(types.StringNull(), plan.Name)`, false},
		"too few results":           {"plan.URL = types.StringValue(siteURL(plan.Name))", "plan.URL, _ = types.StringUnknown()", false},
		"too many values":           {"plan.URL = ", "plan.URL = plan.URL, ", false},
		"a function not yet called": {"types.StringValue(siteURL(plan.Name))", "types.StringValue", false},
		"a type for a value":        {"types.StringValue(siteURL(plan.Name))", "types.String", false},
		"a field not yet chosen":    {"types.StringValue(siteURL(plan.Name))", "plan", false},
		"no assignment yet":         {" = types.StringValue(siteURL(plan.Name))", "", false},
		"no return yet":             {"return name.ValueString()", "", false},
		"no result yet":             {"return name.ValueString()", "return", false},
		"a half-typed method name":  {") Update(", ") Updat(", false},
		"an endless method":         {"return name.ValueString()", "for {}", false},
		"the mistake is cured":      {"siteURL(plan.Name)", "plan.URL.ValueString()", true},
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

func TestFinishedCodeIsNotTakenForUnfinished(t *testing.T) {
	m := open(t, `"name": schema.StringAttribute{Required: true}, //tfpf:ignore reserved-name it was count

type (
	body  struct{}
	alias = body
	flag  bool
)

func (alias) send()         {}
func (flag) on() bool       { return true }
func pair() (int, error)    { return 0, nil }
func take(int, error)       {}
func some(int, ...any)      {}
func named() (n int)        { return }
func never() int            { panic("never") }
func (thing) noop()         {}
func wait(d time.Duration)  { _ = d.Seconds() }

func (resource *thing) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	take(pair())
	some(pair())
	some(named())
	some(1, []any{2}...)
	body{}.send()
	flag(true).on()
	thing.noop(*resource)
	wait(2 * time.Second)
	var text strings.Builder
	text.Reset()
	_, _ = <-ctx.Done()
	<-ctx.Done()
	switch err := ctx.Err().(type) {
	case nil:
	case interface{ Timeout() bool }:
		err.Timeout()
		never()
	}
	var either any = body{}
	if time.Now().IsZero() {
		either = thing{}
	}
	switch moment := either.(type) {
	case time.Time:
		moment.Unix()
	}
}
`)
	m.finds(analysis.Options{Select: []string{"reserved-name", "unused-ignore"}}, "thing.go unused-ignore warning")
}
