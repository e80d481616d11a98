package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "provider-data-mismatch",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A type's Configure expects data that the provider never sets, or sets with another Go type.",
		Error:   "Plugin did not respond, or Configure's own error",
		Why: `The provider's ´Configure´ has a field for each kind: ´ResourceData´, ´DataSourceData´, ´EphemeralResourceData´, ´ActionData´ and
´ListResourceData´. All are ´any´, so the compiler checks neither that one is set nor what it holds. A type whose assertion fails panics, reports an
error, or goes on without its client.`,
		Bad:  fmt.Sprintf(providerDataExample, "api.Client{}"),
		Good: fmt.Sprintf(providerDataExample, "&api.Client{}"),
		Fix:  "Sets the field to what another kind gets. Where only a `*` differs, asserts what the provider sets.",
	},
	CheckModule: func(p *Pass) {
		provides := map[*schemaindex.Provider]map[schemaindex.Kind]schemaindex.Provided{}
		for _, t := range p.Types {
			if t.Kind == schemaindex.ProviderBlock && t.Registered.IsTrue() {
				provides[t.Provider] = t.Provides
			}
		}
		for _, t := range p.Types {
			if t.Registered.IsTrue() && len(t.Expects.Asserts) > 0 {
				checkProviderData(p, t, provides[t.Provider])
			}
		}
	},
})

const providerDataExample = `
"name": schema.StringAttribute{Required: true},

func (p *exampleProvider) Configure(_ context.Context, _ provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	resp.ResourceData = %s
}

func (r *thing) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if req.ProviderData != nil {
		r.client = req.ProviderData.(*api.Client)
	}
}`

func checkProviderData(p *Pass, t *schemaindex.Type, provides map[schemaindex.Kind]schemaindex.Provided) {
	given, expects, field := provides[t.Kind], t.Expects, t.Kind.DataField()
	wanted := expects.Asserts[0]
	mayAccept := func(asserted schemaindex.DataShape) bool { return !flow.IsStruct(p.View, asserted.GoType) }
	goesWithout := func() flow.Verdict {
		if !expects.Needed.IsValid() || expects.FallsBack {
			return flow.Verdict{}
		}
		return flow.InAnyUse(t, flow.ClientIsNeeded.Saying(expects.Needed, "this call needs what Configure should have stored"))
	}
	var f *hints.Finding
	switch {
	case given.Unset:
		f = p.ReportIf(goesWithout(), wanted.Span, nil, "the provider never sets %s, so this gets no data and the %s has no client", field, t.Kind).
			Relate(expects.Needed.FirstLine(), "it is needed here").Offer(fixes.ProvideData(t, provides))
		f.Cause = t.Provider.Registers[t.Kind]
	case slices.ContainsFunc(expects.Asserts, given.Is) || mayAccept(given.DataShape) || slices.ContainsFunc(expects.Asserts, mayAccept):
		return
	default:
		verdict := goesWithout()
		if expects.Refuses {
			verdict = flow.InAnyUse(t)
		}
		f = p.ReportIf(verdict, wanted.Span, nil, "the provider sets %s to %s, so asserting %s fails", field, given, wanted).
			Relate(given.Span.FirstLine(), "it is set here").Offer(fixes.AssertProvided(wanted, given.DataShape))
	}
	f.Type, f.Subject = t.Address(), t.NameSpan.Or(t.Decl)
}
