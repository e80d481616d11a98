package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "validator-rejects-unknown",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Validation treats an unknown value as missing or empty, and raises an error.",
		Error:   "the validator's own error, for a configuration that is valid",
		Why: `Validation first runs while every variable and every other resource's attribute is unknown, and again once they are known. Code
that takes an unknown value for a missing one, or tests the zero that ´ValueString´ gives for it, rejects ´name = var.name´.`,
		Bad:  fmt.Sprintf(validatorExample, ""),
		Good: fmt.Sprintf(validatorExample, "if config.Name.IsUnknown() {\n\t\treturn\n\t}\n\t"),
		Fix:  "Returns early while the value is unknown.",
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			for _, d := range r.Diags {
				if r.Phase == flow.Validating && d.Raised && d.Error && r.Delivers(d) && !speaksOfUnknown(d) {
					checkRejection(p, r, d)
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

// speaksOfUnknown reports whether an error's own words show that it is meant for unknown values.
func speaksOfUnknown(d *sdk.Diag) bool {
	return strings.Contains(strings.ToLower(d.Call.Site.Text()), "known")
}

func checkRejection(p *Pass, r *flow.Run, d *sdk.Diag) {
	a := p.Flow
	checked := map[*flow.Input]bool{}
	for _, use := range slices.Backward(r.Uses) {
		in := flow.InputOf(use.Value)
		if in == nil || use.Time > d.Time || checked[in] || use.Method == "IsNull" || !a.Possible(use.When, d.When, in.Pending()) {
			continue
		}
		checked[in] = true
		// With all else equal, the unknown value is rejected and some known one is accepted.
		own := a.Concerns(in.Attribute)
		rejected := a.Forget(a.And(d.When, in.Pending()), own)
		accepted := a.Forget(a.All(r.Succeeds(), in.Pending().Not(), in.Unset().Not()), own)
		if !a.Possible(rejected, accepted) || !a.DependsOn(d.When, in.Attribute) || !treatsAsMissing(a, d, in, use) {
			continue
		}
		c, value := new(edit.Change), receiverOf(use.Site)
		f := p.Report(use.Site.FirstLine(), in.Attribute, "%s raises an error while %q is unknown, so it rejects a value from a variable or another resource", r.Method, in.Attribute.Path()).
			Relate(d.Site.FirstLine(), "the error")
		if variableIn(value) != "" && !declaredInStatement(value) {
			f.Fix("Return while it is unknown", hints.Unsafe,
				c.InsertBefore(use.Site, fmt.Sprintf("if %s.IsUnknown() {\n%s\n}", value.Text(), functionAround(use.Site).bareReturn(c))))
		}
	}
}

// treatsAsMissing tells this mistake from a conflict check that counts an unknown value as set.
func treatsAsMissing(a *flow.Analysis, d *sdk.Diag, in *flow.Input, use sdk.Use) bool {
	if in.Unset() == cond.False || use.Unwraps() {
		return true
	}
	own := a.Concerns(in.Attribute)
	return a.Possible(a.Forget(a.And(d.When, in.Pending()), own), a.Forget(a.And(d.When, in.Unset()), own))
}

// declaredInStatement reports whether a guard before the statement that holds a value might not see it, or
// might follow a nil pointer that the statement tests first.
func declaredInStatement(value workspace.Span) bool {
	statement := edit.StatementAt(value)
	if !statement.IsValid() {
		return true
	}
	before := statement.Text()[:value.Start-statement.Start]
	return strings.Contains(before, "nil") || strings.Contains(before, ";") || strings.Contains(before, "{")
}
