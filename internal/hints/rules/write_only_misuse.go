package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "write-only-misuse",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A write-only attribute is read from the plan or the state, or declared where it may not be.",
		Error:   "Invalid Attribute Definition, Invalid Schema Implementation, or nothing at all",
		Why: `A write-only value is only in the configuration. The plan and the state always have it null, so code that reads it there sends
an empty secret. It may not be Computed, lie in a set or under a Computed parent, or hold attributes that are not write-only.
Only in an action may a single object hold such attributes.`,
		Bad:  fmt.Sprintf(writeOnlyExample, "Plan"),
		Good: fmt.Sprintf(writeOnlyExample, "Config"),
		Fix:  "Tops the model up from the configuration, or corrects the schema.",
	},
	Check: func(p *Pass) {
		writeOnlySchemaMisuse(p)
		for attr := range p.Type.Attributes() {
			if attr.WriteOnly.IsTrue() && attr.Nesting == schemaindex.NotNested {
				checkWriteOnlyReads(p, attr)
			}
		}
	},
})

const writeOnlyExample = `
"password_wo": schema.StringAttribute{Required: true, WriteOnly: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var data thingModel
	resp.Diagnostics.Append(req.%s.Get(ctx, &data)...)
	_ = r.client.Send(ctx, data.PasswordWo.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &data)...)
}`

// checkWriteOnlyReads finds the uses of a write-only attribute in a method that never takes it from the configuration.
func checkWriteOnlyReads(p *Pass, attr *schemaindex.Attribute) {
	var f *hints.Finding
	var readers []*flow.Method
	// Its own RequiresReplace never fires, but says as much.
	onlyForCreate := lifecycle.ForcesReplacement(attr).IsTrue() || attr.Modifier(schemaindex.Replacing) != nil
	for _, m := range flow.Present(p.Flow.Create, p.Flow.Update) {
		if m.Considers(attr, flow.Config) || m == p.Flow.Update && onlyForCreate {
			continue
		}
		sent := m.Sent().Has(attr, flow.Plan, flow.State)
		for _, use := range m.UsesOf(attr) {
			if use.Input.Source == flow.Config {
				continue
			}
			// A test for null is as wrong as a read, since whatever it guards never runs.
			verdict := m.Reaches(use, flow.Reached(attr), flow.Set(attr)).AssumingIf(!sent || !use.Unwraps(),
				flow.FailureMatters.Saying(use.Site.FirstLine(), "%s needs the configured value here", m.Name))
			message := fmt.Sprintf("%q is write-only, so it is always null in the %s that %s reads: take it from the configuration", attr.Path(), use.Input.Source, m.Name)
			verdict = verdict.Replayed()
			if !verdict.Holds() {
				continue
			}
			f, _ = p.ReportCase(attr, verdict, attr, hints.Occurrence{Span: use.Site.FirstLine(), Via: m.Name, Message: message})
			if !slices.Contains(readers, m) {
				f.Relate(attr.Key, "the attribute").Relate(use.Site.FirstLine(), "%s reads it here too", m.Name)
				readers = append(readers, m)
			}
		}
	}
	if f != nil {
		f.Offer(fixes.ReadFromConfig(attr, readers))
	}
}
