package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "quoted-value",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "The String method of a framework string goes to the API or into the state, quotes and all.",
		Why:     "´String´ is for logs: it gives ´\"web\"´ with its quotes, or ´<null>´. ´ValueString´ gives the text itself.",
		Bad:     fmt.Sprintf(quotedExample, "String"),
		Good:    fmt.Sprintf(quotedExample, "ValueString"),
		Fix:     "Calls `ValueString`.",
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods() {
			for _, use := range m.Uses() {
				text, isQuoted := use.Quoted()
				if !isQuoted || !use.Site.Contains(use.NameSpan) || m.MayUnquote(text) {
					continue
				}
				if sink, goes := destinationOf(m, text); sink.IsValid() {
					p.ReportIf(m.Reaches(use), use.Site.FirstLine(), use.Input.Attribute, "String() puts quotes around the text, and the result %s", goes).
						Occurs(hints.Occurrence{Via: m.Name}).Relate(sink.FirstLine(), "it arrives here").Offer(fixes.UseValueString(use))
				}
			}
		}
	},
})

const quotedExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if _, err := r.client.Create(ctx, plan.Name.%s()); err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// destinationOf returns where a text leaves the provider, if it does, and how.
func destinationOf(m *flow.Method, text flow.Origin) (sink workspace.Span, goes string) {
	for _, call := range m.Calls() {
		if call.Takes.Meets(text) {
			return call.Site, "is sent to the API"
		}
	}
	for _, v := range m.Left() {
		if m.Phase != flow.Planning && v.Origin().Meets(text) {
			return v.Site(), fmt.Sprintf("is saved in %q", v.Attribute.Path())
		}
	}
	return workspace.Span{}, ""
}
