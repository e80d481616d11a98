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
elements of an unknown set plans a number that apply then contradicts.

´ValueStringPointer´ and its relatives give nil for a null, but point at a zero for an unknown. So an Optional and Computed argument that
is left out is sent as ´""´, ´0´ or ´false´. That is a warning if the argument's own validators refuse that value, if it is Update that
sends it after Create left the field out, or if the same function tests ´IsUnknown´ for another field of the request. Else it is a hint.`,
		Bad:  fmt.Sprintf(unwrapExample, "plan"),
		Good: fmt.Sprintf(unwrapExample, "state"),
		Fix:  "Adds `UseStateForUnknown` to an identifier, and tests `IsUnknown` before it takes a pointer. Otherwise read the value from the state.",
	},
	Check: func(p *Pass) {
		for _, m := range flow.Present(p.Flow.Create, p.Flow.Update) {
			checkPointersToZero(p, m)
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

// checkPointersToZero finds a pointer that is nil for a null, and so is meant to leave a field out of a request, but
// points at a zero for the unknown that an unset Computed argument is planned as.
func checkPointersToZero(p *Pass, m *flow.Method) {
	for _, use := range m.Uses() {
		attr := use.Input.Attribute
		if !use.Unwraps() || !use.SeesNull() || use.Input.Source != flow.Plan || !attr.Configurable().IsTrue() || lifecycle.CodeMayPlan(attr) || !m.May(use, use.Input.IsUnknown()) {
			continue
		}
		for _, s := range m.SendingsOf(attr) {
			if !s.IsIndirect() || !s.Site.Contains(use.Site) || !slices.Contains(s.Takes.Blanks(), flow.Blank{Input: use.Input, OfUnknown: true}) {
				continue
			}
			sent := m.Reaches(s, use.Input.IsUnknown(), flow.Reached(attr), flow.Succeeds).Assuming(harmOfZero(p, s, attr)).
				AssumingIf(slices.ContainsFunc(attr.Constraints(), isForeign), flow.ValidatorsAllow)
			message := fmt.Sprintf("%q is unknown when it is not configured, so %s sends a zero for it in the place of nothing", attr.Path(), m.Name)
			f, first := p.ReportCase(attr, sent, attr, hints.Occurrence{Span: use.Site.FirstLine(), Via: m.Name, Message: message})
			if first {
				f.Relate(attr.Key, "it is Optional and Computed").Offer(p.Fixes.SendOnlyIfKnown(attr))
			}
		}
	}
}

// harmOfZero returns what must be assumed for the zero value of an argument to do harm in a request.
func harmOfZero(p *Pass, s flow.Sending, attr *schemaindex.Attribute) flow.Assumption {
	var zero any = ""
	if attr.Type != nil && attr.Type.Kind.IsNumber() {
		zero = int64(0)
	}
	if attr.Constraints().Accepts(zero).IsFalse() {
		return flow.ZeroIsInvalid
	}
	if flow.SeemsFreeText(attr) {
		return flow.APIRejectsIt
	}
	if create := p.Flow.Create; create != nil && s.Method != create && len(create.SentIn(attr)) > 0 &&
		!create.May(flow.AnyOf(create.SendingsOf(attr)...), create.Input(flow.Plan, attr).IsUnknown()) {
		return flow.ZeroIsAValue.Saying(s.Site.FirstLine(), "the zero replaces the value that the API chose when Create left the field out")
	}
	if evidence, ok := s.Method.SparesUnknown(s); ok && attr.Type != nil && attr.Type.Kind != schemaindex.Bool {
		return flow.ZeroIsAValue.Saying(evidence.Site.FirstLine(), "the API tells a zero from a field that is left out, as %s expects here", s.Method.Name)
	}
	return flow.APIRejectsIt
}

func isForeign(c schemaindex.Constraint) bool { return c.Kind == schemaindex.Opaque }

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
