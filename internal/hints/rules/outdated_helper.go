package rules

import "github.com/tfpf-ls/tfpf-ls/internal/hints"

var _ = register(Rule{
	Name:     "outdated-helper",
	Severity: hints.Hint,
	Doc: Doc{
		Summary: "A plan modifier that an earlier tfpf-ls generated has since been corrected.",
		Why: `The first ´UnknownIfChanged´ takes any difference in a watched argument for a change, even one that the argument's own plan
modifier suppresses, so the plan never becomes empty. The first ´PlanCheck´ takes a value that ´ignore_changes´ keeps for one that
is configured, so it rejects a move from one argument to another. Both still compile and work otherwise.`,
		Bad: `
"name": schema.StringAttribute{Required: true},
-- internal/planmodifiers/plan_check.go --
// As it was first generated, abridged.
type PlanCheck struct{}

func AtMostOneAtPlan() PlanCheck { return PlanCheck{} }

func (c PlanCheck) check() {}`,
		Good: `
"hours": schema.Int64Attribute{Optional: true},
"schedule": schema.StringAttribute{
	Optional:      true,
	Validators:    []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("hours"))},
	PlanModifiers: []planmodifier.String{planmodifiers.AtMostOneAtPlan(diag.SeverityError, path.MatchRoot("hours"))},
},`,
		Fix: `Generates the file again, and keeps any comment above its package clause. The calls stay as they are. A file that you have edited is
left alone: restore it, apply the fix, and make your change again.`,
	},
	CheckModule: func(p *Pass) {
		for _, h := range p.Fixes.OutdatedHelpers() {
			p.Report(h.Span, nil, "this %s is from an earlier tfpf-ls, and %s", h.Name, h.Fault).Offer(h.Update)
		}
	},
})
