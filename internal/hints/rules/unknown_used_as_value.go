package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "unknown-used-as-value",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A value that may be unknown in the plan is unwrapped, and its zero is sent or planned.",
		Why: `´ValueString´ and its relatives give the zero value for an unknown, without an error. In Update, an unconfigured Computed attribute
without ´UseStateForUnknown´ is unknown, so the API is asked about the object with the id ´""´. In a plan modifier, counting the
elements of an unknown set plans a number that apply then contradicts.`,
		Bad:  fmt.Sprintf(unwrapExample, "plan"),
		Good: fmt.Sprintf(unwrapExample, "state"),
		Fix:  "Adds `UseStateForUnknown` to an identifier. Otherwise read the value from the state, or test `IsUnknown` first.",
	},
	Check: func(p *Pass) {
		for _, m := range flow.Present(p.Flow.Create, p.Flow.Update) {
			for _, call := range m.Calls() {
				// A zero in a field of a request usually means "leave it out", so only the call's own arguments count.
				for _, argument := range call.Arguments {
					for _, blank := range argument.Blanks() {
						checkSentBlank(p, call, blank)
					}
				}
			}
		}
		for _, m := range p.Flow.Methods(flow.Planning) {
			if m.Owner != nil {
				checkPlannedFromUnknown(p, m)
			}
		}
	},
})

const unwrapExample = `
"id":   schema.StringAttribute{Computed: true},
"name": schema.StringAttribute{Required: true},

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	if _, err := r.client.Update(ctx, %s.ID.ValueString(), plan.Name.ValueString()); err != nil {
		resp.Diagnostics.AddError("Update failed", err.Error())
		return
	}
	plan.ID = state.ID
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// checkSentBlank finds the zero of an unknown value that only the API can choose, or that identifies the object.
func checkSentBlank(p *Pass, call flow.Call, blank flow.Blank) {
	m, attr := call.Method, blank.Attribute
	identifies := flow.SeemsIdentifier(attr) && m.Phase == flow.Updating
	if !blank.OfUnknown || lifecycle.CodeMayPlan(attr) || !attr.Configurable().IsFalse() && !identifies {
		return
	}
	i := slices.IndexFunc(m.Uses(), func(use flow.Use) bool {
		return use.Input == blank.Input && use.Unwraps() && use.Before(call.Event) && m.May(use, call, blank.IsUnknown())
	})
	if i < 0 {
		return
	}
	verdict := m.Given(call).Forces(m.Uses()[i], blank.IsUnknown())
	if !verdict.IsProven() {
		return
	}
	verdict = verdict.AssumingIf(m.Phase == flow.Creating, flow.APIRejectsIt) // an empty id may ask for a new object
	f := p.ReportIf(verdict, m.Uses()[i].Site.FirstLine(), attr, "%q is unknown in the plan that %s reads, so its zero value is sent to the API", attr.Path(), m.Name).
		Occurs(hints.Occurrence{Via: m.Name}).Relate(call.Site.FirstLine(), "it is sent here").Relate(attr.Key, "it is Computed, and nothing keeps its value")
	if identifies && attr.Modifier(schemaindex.Keeping|schemaindex.UnknownIfChanged) == nil {
		f.Offer(p.Fixes.AddOwnModifier(attr, "UseStateForUnknown"))
	}
}

// checkPlannedFromUnknown finds a modifier that plans a known value, which another attribute's value decides, while that is unknown.
func checkPlannedFromUnknown(p *Pass, m *flow.Method) {
	for _, use := range m.Uses() {
		in := use.Input
		if in.Attribute == nil || in.Attribute == m.Owner || !use.Unwraps() {
			continue
		}
		guess := func(v flow.Value) flow.Verdict { return m.Given(use).Shows(v, in.IsPending(), flow.Not(v.IsUnknown())) }
		guessed := slices.IndexFunc(m.Left(), func(v flow.Value) bool { return v.IsOwn() && v.Attribute == m.Owner && guess(v).IsProven() })
		derived := func(v flow.Value) bool { return v.IsOwn() && v.Origin().Has(in.Attribute, in.Source) }
		if guessed >= 0 && slices.ContainsFunc(m.Left(), derived) {
			message := fmt.Sprintf("%q is planned from the zero value of %q while that is unknown, so the plan changes at apply", m.Owner.Path(), in.Attribute.Path())
			f, _ := p.ReportCase(m, guess(m.Left()[guessed]), m.Owner, hints.Occurrence{Span: use.Site.FirstLine(), Via: in.Attribute.Path(), Message: message})
			f.Relate(m.Span, "the modifier is used here")
		}
	}
}
