package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var _ = register(Rule{
	Name:     "stale-computed",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "UseStateForUnknown promises that a value will not change, but Update computes it afresh.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `´UseStateForUnknown´ puts the prior value in the plan, and Terraform holds the provider to every known value in a plan. When Update
derives the attribute from an argument that has changed, or from the clock, the two differ.

For a value that Update takes from the API's reply, the first of these that applies decides:

1. It is fine if it can be configured, or was itself sent.
2. It is a warning if its name is that of a modification time or a version.
3. It is fine if it is an id or a creation time, or the call took nothing that changes in place.
4. It is a warning if it is the whole answer to a call that took one changed argument, and otherwise a hint.

In all but the second case, an assignment under a condition that may never hold is a hint.`,
		Bad:  fmt.Sprintf(staleExample, "PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}"),
		Good: fmt.Sprintf(staleExample, `PlanModifiers: []planmodifier.String{planmodifiers.UnknownIfChanged(path.MatchRoot("name"))}`),
		Fix: `Replaces ´UseStateForUnknown´ with ´UnknownIfChanged´ of the arguments that reach the value. The framework has no such modifier, so the
fix generates it into your module, once. A difference that an argument's own plan modifiers suppress is no change to it. To learn
that, it runs them once more, so they must be safe to repeat, also in what they write to the private state. It cannot see what ´ModifyPlan´
does, so the fix is refused when that may change the argument. For a value that changes in every update, it removes ´UseStateForUnknown´.`,
	},
	Check: func(p *Pass) {
		update := p.Flow.Update
		if update == nil {
			return
		}
		for attr := range p.Type.Attributes() {
			keeper := keeperOf(attr)
			if keeper == nil {
				continue
			}
			kept := update.Given(flow.Kept(attr), flow.Succeeds)
			var stale staleness
			for _, v := range kept.Values(attr) {
				stale.include(stalenessOf(v, kept), v.Site())
			}
			if stale.verdict.Holds() {
				reportStale(p, attr, keeper, stale)
			}
		}
	},
})

const staleExample = `
"name": schema.StringAttribute{Required: true},
"url": schema.StringAttribute{
	Computed:      true,
	%s,
},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	plan.URL = types.StringValue("https://" + plan.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// keeperOf returns the modifier that plans an attribute's prior value, if nothing else has a say in that plan.
func keeperOf(attr *schemaindex.Attribute) *schemaindex.Call {
	if lifecycle.CodeMayPlan(attr) || !attr.HasDefault.IsFalse() {
		return nil
	}
	return attr.Modifier(schemaindex.Keeping | schemaindex.UnknownIfChanged) // that one keeps it until what it watches changes
}

// staleness is why a value that the plan kept may change.
type staleness struct {
	verdict   flow.Verdict
	arguments []*schemaindex.Attribute // it changes with these
	always    bool                     // it changes in every update
	site      workspace.Span           // the first assignment that makes it so
}

// stalenessOf tells whether a value that Update saves differs from the one that the plan kept.
func stalenessOf(v flow.Value, kept flow.Scenario) staleness {
	if !v.IsOwn() || v.Origin().Has(v.Attribute) {
		return staleness{} // it is the kept value, or is made from it
	}
	if s := derivedByProvider(v, kept); s.verdict.Holds() {
		return s
	}
	return answeredByAPI(v, kept)
}

// derivedByProvider judges a value that Update works out from the clock, or from arguments that may have changed.
func derivedByProvider(v flow.Value, kept flow.Scenario) staleness {
	origin := v.Origin()
	used := changingIn(origin, v, kept)
	switch {
	case origin.HasClock():
		return staleness{verdict: kept.Forces(v), arguments: used, always: true}
	case len(used) == 0:
		return staleness{}
	case (origin.HasReply() || v.IsPartOfResult()) && flow.SeemsStable(v.Attribute):
		return staleness{} // the arguments may only serve to pick an id out of the reply
	}
	return staleness{verdict: savedOnChange(v, kept, used), arguments: used}
}

// answeredByAPI judges a value that Update takes from a reply.
func answeredByAPI(v flow.Value, kept flow.Scenario) staleness {
	attr, requests := v.Attribute, v.Origin().Requests()
	sent := changingIn(requests, v, kept)
	switch {
	case !v.Origin().HasReply():
		return staleness{}
	case requests.Has(attr) || !attr.Configurable().IsFalse():
		return staleness{} // the API only echoes what it is, or can be, told
	case flow.SeemsVolatile(attr):
		// The reply to an update has such a field, so a test for that does not make the assignment less sure.
		return staleness{verdict: kept.Reaches(v).Assuming(flow.NameIsTrue.Saying(v.Site(), "the API changes %q in every update", attr.Path())), arguments: sent, always: true}
	case flow.SeemsStable(attr) || len(sent) == 0:
		return staleness{}
	case v.IsWholeReply() && len(sent) == 1:
		return staleness{verdict: savedOnChange(v, kept, sent), arguments: sent} // the call is there to turn that argument into this value
	}
	return staleness{verdict: kept.Forces(v).Assuming(flow.APIDerivesIt), arguments: sent}
}

// savedOnChange tells whether an update that changes one of the arguments saves a value while the plan keeps another.
func savedOnChange(v flow.Value, kept flow.Scenario, arguments []*schemaindex.Attribute) flow.Verdict {
	return kept.Given(flow.Reached(v.Attribute), flow.Changed(arguments...)).Forces(v)
}

// changingIn returns the arguments in an origin that can change in an update which saves a value while the plan keeps another.
func changingIn(origin flow.Origin, v flow.Value, kept flow.Scenario) []*schemaindex.Attribute {
	return slices.DeleteFunc(origin.Arguments(), func(argument *schemaindex.Attribute) bool {
		return argument.Within(v.Attribute) || !kept.May(v, flow.Changed(argument))
	})
}

// include adds the staleness of one more assignment, since each of Update's branches may have its own.
func (s *staleness) include(other staleness, site workspace.Span) {
	other.verdict = other.verdict.Replayed()
	if !other.verdict.Holds() {
		return
	}
	if other.verdict.SurerThan(s.verdict) {
		s.verdict = other.verdict
	}
	s.always, s.site = s.always || other.always, s.site.Or(site)
	for _, argument := range other.arguments {
		if !slices.Contains(s.arguments, argument) {
			s.arguments = append(s.arguments, argument)
		}
	}
}

func reportStale(p *Pass, attr *schemaindex.Attribute, keeper *schemaindex.Call, s staleness) {
	const (
		derived = "%q keeps its prior value in the plan, but Update derives it from %s, so a change gives an inconsistent result"
		fresh   = "%q keeps its prior value in the plan, but changes in every update, so Terraform reports an inconsistent result"
	)
	var f *hints.Finding
	if at := keeper.Entry.FirstLine(); s.always {
		f = p.ReportIf(s.verdict, at, attr, fresh, attr.Path()).Occurs(hints.Occurrence{Span: at}).Offer(p.Fixes.PlanAsUnknown(attr, nil))
	} else {
		f = p.ReportIf(s.verdict, at, attr, derived, attr.Path(), schemaindex.Listed(s.arguments...)).Offer(p.Fixes.PlanAsUnknown(attr, s.arguments))
	}
	f.Relate(s.site, "Update assigns it here")
	for _, argument := range s.arguments {
		f.Occurs(hints.Occurrence{Span: s.site, Via: argument.Path(), Message: fmt.Sprintf(derived, attr.Path(), schemaindex.Listed(argument))})
	}
}
