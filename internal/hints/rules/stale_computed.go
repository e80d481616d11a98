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

An id or a creation time echoed from the reply is fine, and so is a value derived only from arguments that force replacement. Any other
field of the reply to a call that took a changed argument is a hint, unless its name is that of a modification time or a version.`,
		Bad:  fmt.Sprintf(staleExample, "PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}"),
		Good: fmt.Sprintf(staleExample, `PlanModifiers: []planmodifier.String{planmodifiers.UnknownIfChanged(path.MatchRoot("name"))}`),
		Fix: `Replaces ´UseStateForUnknown´ with ´UnknownIfChanged´ of the arguments that reach the value. The framework has no such modifier, so the
fix generates it into your module, once. For a value that changes in every update, it removes ´UseStateForUnknown´.`,
	},
	Check: func(p *Pass) {
		update := p.Flow.Update
		if update == nil {
			return
		}
		for attr := range p.Type.Attributes() {
			keeper := attr.Modifier(schemaindex.Keeping | schemaindex.UnknownIfChanged)
			if keeper == nil || lifecycle.CodeMayPlan(attr) || !attr.HasDefault.IsFalse() {
				continue
			}
			kept := update.Given(flow.Kept(attr), flow.Succeeds)
			var stale staleness
			for _, v := range kept.Values(attr) {
				stale.join(stalenessOf(v, kept), v.Site())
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

// staleness is why a value that the plan kept may change.
type staleness struct {
	verdict   flow.Verdict
	arguments []*schemaindex.Attribute // it changes with these
	always    bool                     // it changes in every update
	site      workspace.Span           // the first assignment that makes it so
}

// stalenessOf tells whether Update's value for an attribute differs from the one that the plan kept.
func stalenessOf(v flow.Value, kept flow.Scenario) staleness {
	attr, origin := v.Attribute, v.Origin()
	if !v.IsOwn() || origin.Has(attr) {
		return staleness{}
	}
	changing := func(o flow.Origin) []*schemaindex.Attribute {
		return slices.DeleteFunc(o.Arguments(), func(argument *schemaindex.Attribute) bool {
			return argument.Within(attr) || !kept.May(v, flow.Changed(argument))
		})
	}
	assigned := kept.Forces(v)

	// The provider works it out. Even an id goes stale so, unless the API has a part in it.
	used := changing(origin)
	if origin.HasClock() || len(used) > 0 && (!origin.HasReply() || !flow.SeemsStable(attr)) {
		return staleness{verdict: assigned, arguments: used, always: origin.HasClock()}
	}

	// The API answers with it. One that it was sent, or that a configuration can set, it only echoes.
	sent := changing(origin.Requests())
	switch {
	case !origin.HasReply() || origin.Requests().Has(attr) || !attr.Configurable().IsFalse():
		return staleness{}
	case flow.SeemsVolatile(attr):
		return staleness{verdict: flow.Proven.Assuming(flow.NameIsTrue), arguments: sent, always: true}
	case flow.SeemsStable(attr) || len(sent) == 0:
		return staleness{}
	}
	answersOneArgument := v.IsWholeReply() && len(sent) == 1
	return staleness{verdict: assigned.AssumingIf(!answersOneArgument, flow.APIDerivesIt), arguments: sent}
}

// join adds what another assignment does.
func (s *staleness) join(other staleness, site workspace.Span) {
	if !other.verdict.Holds() {
		return
	}
	s.verdict, s.always, s.site = max(s.verdict, other.verdict), s.always || other.always, s.site.Or(site)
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
