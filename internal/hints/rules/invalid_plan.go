package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "invalid-plan",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "A plan modifier or ModifyPlan plans a value for an attribute that is not Computed, or against the configuration.",
		Error:   "Provider produced invalid plan",
		Why: `A provider chooses a planned value only where the attribute is Computed and the configuration leaves it out. An argument that is
not Computed must stay null while it is unset, even if the state has a value. One that is set must be planned as it is written, or as it
is stored. It is a warning if only ´""´ or ´0´ shows it, and a hint if a later modifier or ´ModifyPlan´ may put the value right.`,
		Bad:  fmt.Sprintf(invalidPlanExample, ""),
		Good: fmt.Sprintf(invalidPlanExample, ", Computed: true"),
		Fix:  "Makes the attribute Computed, or lets a modifier plan its value only when there is none in the configuration.",
	},
	Check: func(p *Pass) {
		for m, v := range p.Flow.Replanned {
			attr := v.Attribute
			report := func(verdict flow.Verdict, unset bool, format string, fix hints.Offer) {
				c := hints.Occurrence{Span: v.Site(), Message: fmt.Sprintf(format, planner(m), attr.Path())}
				if f, first := p.ReportCase([2]any{attr, unset}, verdict, attr, c); first {
					f.Relate(nameSpan(attr), "the attribute").Offer(fix)
				}
			}
			whenUnset, whenSet := invalidity(v)
			if whenUnset.Holds() {
				report(whenUnset, true, "%s plans a value for %q when it is not configured, but it is not Computed, so the plan is invalid", p.Fixes.LetProviderPlan(m, attr))
			}
			if whenSet.Holds() {
				report(whenSet, false, "%s plans another value for %q than the configured one, so the plan is invalid", fixes.PlanOnlyIfUnset(v))
			}
		}
	},
})

const invalidPlanExample = `
"paused": schema.BoolAttribute{Optional: true%s},

func (r *thing) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var paused types.Bool
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("paused"), &paused)...)
	if !req.Plan.Raw.IsNull() && paused.IsNull() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("paused"), false)...)
	}
}`

// invalidity tells whether a planned value makes the plan invalid while its argument is unset, and while it is set.
func invalidity(v flow.Value) (whenUnset, whenSet flow.Verdict) {
	attr := v.Attribute
	if !attr.Configurable().IsTrue() || !attr.WriteOnly.IsFalse() || attr.Block || v.From(flow.Config) {
		return whenUnset, whenSet
	}
	if attr.Computed.IsFalse() && (v.IsOwn() || v.From(flow.State)) {
		whenUnset = judgePlanned(v, func(s flow.Scenario) flow.Verdict { return s.Given(flow.Unset(attr)).Shows(v, flow.Not(v.IsNull())) })
	}
	if v.IsOwn() {
		whenSet = judgePlanned(v, func(s flow.Scenario) flow.Verdict { return contradicts(v, s.Given(flow.Set(attr))) })
	}
	return whenUnset, whenSet
}

// judgePlanned replays a claim about a planned value, which it is given the successful plans to make.
func judgePlanned(v flow.Value, claim func(flow.Scenario) flow.Verdict) flow.Verdict {
	m, attr := v.Method, v.Attribute
	planning := m.Given(flow.Not(flow.Destroying), flow.Reached(attr), flow.Succeeds)
	verdict := claim(planning).AssumingIf(!m.HasLastWord(attr), flow.CodeLeavesPlan).Replayed()
	if verdict.IsProven() && !claim(planning.Given(flow.Not(flow.HasBlank(attr)))).Replayed().IsProven() {
		verdict = claim(planning).Assuming(flow.BlankIsConfigured).Replayed()
	}
	if verdict.TrustsValidation() && m.Given(v).DependsOnOthers(attr) {
		return flow.Advice // validation often rules out the very combination
	}
	return verdict
}

// contradicts tells whether a planned value is neither the configured one nor the stored one.
func contradicts(v flow.Value, configured flow.Scenario) flow.Verdict {
	switch {
	case v.AlwaysNull() || v.AlwaysUnknown():
		return configured.Shows(v)
	case v.Kind().HasParts() || v.Origin().Has(v.Attribute, flow.State):
		return flow.Verdict{}
	}
	nothingStored := flow.AnyOf(flow.Stateless, v.Method.Input(flow.State, v.Attribute).IsNull())
	return configured.Shows(v.DiffersFrom(flow.Config), flow.AnyOf(nothingStored, v.DiffersFrom(flow.State)))
}

// planner names a method that plans, as the subject of a message.
func planner(m *flow.Method) string {
	if m.Owner == nil {
		return m.Name
	}
	return "a plan modifier"
}
