package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "validator-rejects-unknown",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Validation treats an unknown value as missing or empty, and raises an error.",
		Error:   "the validator's own error, for a configuration that is valid",
		Why: `Validation first runs while every variable and every other resource's attribute is unknown, and again once they are known. Code
that takes an unknown value for a missing one, or tests the zero that ´ValueString´ gives for it, rejects ´name = var.name´. An error
that a test of ´IsUnknown´ alone raises is taken to be meant. It is a hint where the zero goes to unfamiliar code,
which may accept it.`,
		Bad:  fmt.Sprintf(validatorExample, ""),
		Good: fmt.Sprintf(validatorExample, "if config.Name.IsUnknown() {\n\t\treturn\n\t}\n\t"),
		Fix: `Skips the check while the value is unknown: by a return where the check ends the function, and otherwise by a condition, so that
later checks and later rounds of a loop still run. Where the check cannot be parted from the others, it withholds only the error,
unless later code counts on that error. As a last resort it passes over the element or returns, which puts the later checks off until the value is known.
Where it can, one patch guards every check that rejects the value, and the other values of the same test.`,
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods(flow.Validating) {
			mistakes := slices.DeleteFunc(m.Rejections(), func(r flow.Rejection) bool { return !r.IsMistaken() })
			for _, r := range mistakes {
				reportRejection(p, m, r, mistakes)
			}
		}
	},
})

const validatorExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config thingModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	%sif config.Name.ValueString() == "" {
		resp.Diagnostics.AddAttributeError(path.Root("name"), "Empty name", "Give it a name.")
	}
}`

func reportRejection(p *Pass, m *flow.Method, r flow.Rejection, mistakes []flow.Rejection) {
	at, attr := r.Test().FirstLine(), r.Attribute()
	message := fmt.Sprintf("%s raises an error while %q is unknown, so it rejects a value from a variable or another resource", m.Name, attr.Path())
	f, first := p.ReportCase(at, r.Verdict(), attr, hints.Occurrence{Span: at, Attribute: attr.Path(), Message: message})
	if first {
		f.Relate(r.Error.SiteIn(at).FirstLine(), "the error").
			Offer(fixes.SkipWhileUnknown(r, mistakes)).Offer(fixes.WithholdError(r, mistakes)).Offer(p.Fixes.WaitToCheck(r, mistakes))
	}
}
