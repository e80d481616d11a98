package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "validator-rejects-unknown",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Validation treats an unknown value as missing or empty, and raises an error.",
		Error:   "the validator's own error, for a configuration that is valid",
		Why: `Validation first runs while every variable and every other resource's attribute is unknown, and again once they are known. Code
that takes an unknown value for a missing one, or tests the zero that ´ValueString´ gives for it, rejects ´name = var.name´. An error
that is raised for an unknown value and for nothing else is taken to be meant.`,
		Bad:  fmt.Sprintf(validatorExample, ""),
		Good: fmt.Sprintf(validatorExample, "if config.Name.IsUnknown() {\n\t\treturn\n\t}\n\t"),
		Fix: `Skips the check while the value is unknown: by a return where the check ends the function, and otherwise by a condition, so that
later checks and later rounds of a loop still run. It is refused where the check cannot be parted from the others.`,
	},
	Check: func(p *Pass) {
		for _, m := range p.Flow.Methods(flow.Validating) {
			for _, err := range m.Errors() {
				for _, use := range lastUsesWhileUnknown(err) {
					if verdict := rejectsUnknown(err, use); verdict.Holds() {
						reportRejection(p, err, use, verdict)
					}
				}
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

// lastUsesWhileUnknown returns, for each argument that can be unknown when an error is raised, the last use before that.
// IsNull does not count, since it has the same answer for a value that is known.
func lastUsesWhileUnknown(err flow.Diagnostic) (last []flow.Use) {
	for _, use := range slices.Backward(err.Method.Uses()) {
		seen := slices.ContainsFunc(last, func(later flow.Use) bool { return later.Input == use.Input })
		if use.Input.Attribute != nil && !seen && use.Name != "IsNull" && !err.Before(use.Event) && err.Method.May(use, err, use.Input.IsPending()) {
			last = append(last, use)
		}
	}
	return last
}

// rejectsUnknown tells whether an error is raised because an unknown value is taken for a missing or an empty one.
func rejectsUnknown(err flow.Diagnostic, use flow.Use) flow.Verdict {
	m, in, attr := err.Method, use.Input, use.Input.Attribute
	rejected := m.Given(err, in.IsPending())
	acceptedOnceKnown := rejected.AllElseEqual(attr, m.Given(flow.Succeeds, in.IsSet()))
	if !err.IsDelivered() || !m.Given(err).DependsOn(attr) || !acceptedOnceKnown {
		return flow.Refuted
	}
	// A conflict check that counts an unknown value as set is neither of these.
	takenForEmpty := use.Unwraps()
	takenForMissing := !m.May(in.IsUnset()) || rejected.AllElseEqual(attr, m.Given(err, in.IsUnset()))
	if !takenForEmpty && (!takenForMissing || demandsKnown(err, use)) {
		return flow.Refuted
	}
	return m.Given(in.IsPending()).ShowsForBlank(attr, err)
}

// demandsKnown reports whether an error is for an unknown value alone, and the code would not raise it for a null.
func demandsKnown(err flow.Diagnostic, use flow.Use) bool {
	likeNull := func(c flow.Condition) bool { return c.Answer(flow.Null, flow.Unknown) != schemaindex.Undetermined }
	return testOf(use, err) == use.Site && !slices.ContainsFunc(use.Conditions(), likeNull) && err.Method.Given(err).Always(use.Input.IsPending())
}

// testOf returns where validation tests a value. That is the call of a general helper, such as IsDefined(x), rather
// than the test inside it.
func testOf(use flow.Use, err flow.Diagnostic) workspace.Span {
	if call := len(use.Callers) - 1; call >= 0 && !err.SiteIn(use.Site).SameDecl(use.Site) {
		return use.Callers[call]
	}
	return use.Site
}

func reportRejection(p *Pass, err flow.Diagnostic, use flow.Use, verdict flow.Verdict) {
	test, attr := testOf(use, err), use.Input.Attribute
	message := fmt.Sprintf("%s raises an error while %q is unknown, so it rejects a value from a variable or another resource", err.Method.Name, attr.Path())
	f, first := p.ReportCase(test.FirstLine(), verdict, attr, hints.Occurrence{Span: test.FirstLine(), Attribute: attr.Path(), Message: message})
	if first {
		f.Relate(err.SiteIn(test).FirstLine(), "the error").Offer(fixes.SkipWhileUnknown(use, test, err))
	}
}
