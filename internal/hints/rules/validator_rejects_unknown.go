package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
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
		Fix: `Skips the check while the value is unknown: by a return where the check ends the function, and otherwise by a condition, so that
later checks and later rounds of a loop still run. It is refused where the check cannot be parted from the others.`,
	},
	Check: func(p *Pass) {
		for r := range p.reachable {
			for _, d := range r.Diags {
				if r.Phase == runner.Validating && d.Raised && d.Error && r.Delivers(d) && !speaksOfUnknown(d) {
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
func speaksOfUnknown(d *framework.Diag) bool {
	return strings.Contains(strings.ToLower(d.Call.Site.Text()), "known")
}

func checkRejection(p *Pass, r *runner.Run, d *framework.Diag) {
	a := p.Flow
	checked := map[*runner.Input]bool{}
	for _, use := range slices.Backward(r.Uses) {
		in := runner.InputOf(use.Value)
		if in == nil || use.Time > d.Time || checked[in] || use.Method == "IsNull" || !a.Possible(use.When, d.When, in.Pending()) {
			continue
		}
		checked[in] = true
		site := testOf(use, d)
		// With all else equal, the unknown value is rejected and some known one is accepted.
		own := a.Owns(in.Attribute)
		rejected := a.Forget(a.And(d.When, in.Pending()), own)
		accepted := a.Forget(a.All(r.Succeeds(), in.Pending().Not(), in.Unset().Not()), own)
		if !a.Possible(rejected, accepted) || !a.DependsOn(d.When, in.Attribute) || !treatsAsMissing(a, d, in, use) {
			continue
		}
		here := hints.Occurrence{Span: site.FirstLine(), Attribute: in.Attribute.Path(), Severity: p.Rule.Severity}
		here.Message = fmt.Sprintf("%s raises an error while %q is unknown, so it rejects a value from a variable or another resource", r.Method, here.Attribute)
		if !a.Possible(a.Forced(d.When, in.Pending(), func(atom cond.Atom) bool { return own(atom) && mayAcceptZero(atom) })) {
			here.Severity = hints.Hint
		}
		if i := slices.IndexFunc(p.Findings, func(f *hints.Finding) bool { return f.Span == here.Span }); i >= 0 {
			p.Findings[i].Occurs(here)
			continue
		}
		f := p.Report(here.Span, in.Attribute, "%s", here.Message).Occurs(here).AtMost(here.Severity).Relate(d.SiteIn(site).FirstLine(), "the error")
		f.Fix("Skip the check while it is unknown", hints.Unsafe, rejection{r, use, d, site}.skipWhileUnknown)
	}
}

// testOf returns where validation tests a value. That is the call of a general helper, such as IsDefined(x), rather
// than the test inside it.
func testOf(use framework.Use, d *framework.Diag) workspace.Span {
	if call := len(use.Callers) - 1; call >= 0 && !sameDecl(d.SiteIn(use.Site), use.Site) {
		return use.Callers[call]
	}
	return use.Site
}

var parsing = regexp.MustCompile(`^(Parse|Match|Unmarshal|Atoi|Valid$)`)

// mayAcceptZero reports whether an atom is the verdict of unfamiliar code. A parser or a pattern seldom accepts "".
func mayAcceptZero(atom cond.Atom) bool {
	u, ok := atom.About.(*interp.Undetermined)
	return ok && atom.Class != cond.Input && (u.Call == nil || u.Call.Pkg == "net/url" && u.Call.Name == "Parse" || !parsing.MatchString(u.Call.Name))
}

// treatsAsMissing tells this mistake from a conflict check that counts an unknown value as set.
func treatsAsMissing(a *runner.Analysis, d *framework.Diag, in *runner.Input, use framework.Use) bool {
	if in.Unset() == cond.False || use.Unwraps() {
		return true
	}
	own := a.Owns(in.Attribute)
	return a.Possible(a.Forget(a.And(d.When, in.Pending()), own), a.Forget(a.And(d.When, in.Unset()), own))
}
