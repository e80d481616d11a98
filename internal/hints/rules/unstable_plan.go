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
	Name:     "unstable-plan",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "The plan holds a random value or the time, or a plan modifier starts an update in which Computed attributes stay known.",
		Error:   "Provider produced inconsistent final plan",
		Why: `Terraform plans again just before it applies, and what was known the first time must not change. So a random value or the time
belongs in Create or Update, with an unknown in the plan. A bool that is worked out from the time seldom changes, and is a hint.

The framework makes Computed attributes unknown only if the plan differs from the state before any modifier runs. When a modifier or
´ModifyPlan´ makes the only difference, they keep their stored values, and Update fails with "Provider produced inconsistent result after
apply" if it changes one. That is a warning if the value changes in every update, or if the modifier is there to undo drift in a
read-only attribute. Otherwise it is a hint.`,
		Bad:  fmt.Sprintf(unstableExample, "types.StringValue(time.Now().String())"),
		Good: fmt.Sprintf(unstableExample, "types.StringUnknown()"),
		Fix: `Plans an unknown where Create and Update make the value anyway, or else moves it from the modifier into Create. For an update that a
modifier starts, it adds a ´ModifyPlan´ that makes the other attributes unknown.`,
	},
	Check: func(p *Pass) {
		for m, v := range p.Flow.Replanned {
			switch {
			case !v.IsOwn() || v.Attribute.Computed.IsFalse():
			case v.Origin().HasClock():
				checkFreshValue(p, m, v)
			case v.Literal() != nil && p.Flow.Update != nil && p.Flow.Read != nil:
				checkStartedUpdate(p, m, v)
			}
		}
	},
})

const unstableExample = `
"stamp": schema.StringAttribute{Computed: true},

func (r *thing) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("stamp"), %s)...)
	}
}`

// checkFreshValue looks at a planned value that is new each time.
func checkFreshValue(p *Pass, m *flow.Method, v flow.Value) {
	attr, what := v.Attribute, "a random value"
	verdict := m.Given(flow.Not(flow.Destroying), leftOut(attr)).Reaches(v, flow.Succeeds).AssumingIf(!m.HasLastWord(attr), flow.CodeLeavesPlan)
	if !v.Origin().IsRandom() {
		what, verdict = "the time", verdict.Assuming(flow.TimePasses).AssumingIf(v.Kind() == schemaindex.Bool, flow.DeadlinePasses)
	}
	c := hints.Occurrence{Span: v.Site(), Message: fmt.Sprintf("%s plans %s for %q, so the final plan differs from the first and the apply fails", planner(m), what, attr.Path())}
	if f, first := p.ReportCase(attr, verdict, attr, c); first {
		f.Relate(nameSpan(attr), "the attribute").Offer(p.Fixes.MakeAtApply(v))
	}
}

// checkStartedUpdate looks at a constant that is planned whatever the state has, and so may be a plan's only change.
func checkStartedUpdate(p *Pass, m *flow.Method, v flow.Value) {
	attr := v.Attribute
	if !m.HasLastWord(attr) || !attr.HasDefault.IsFalse() || mayReplace(attr) || !slices.ContainsFunc(p.Flow.Read.Values(attr), flow.Value.IsOwn) {
		return
	}
	changed, surely := changedThoughKnown(p, attr)
	if len(changed) == 0 {
		return
	}
	drifted := m.Given(flow.Unedited, leftOut(attr), flow.Not(m.Input(flow.State, attr).IsNull()), flow.Succeeds)
	verdict := drifted.Forces(v).Assuming(flow.ObjectDrifts.Saying(attr.Key, "Read finds %q to be other than %#v", attr.Path(), v.Literal()))
	if !verdict.SurerThan(flow.Advice) {
		return
	}
	verdict = verdict.Assuming(flow.APIFillsItIn.Saying(changed[0].Key, "Update gives %q another value", changed[0].Path())).AssumingIf(!surely, flow.APIDerivesIt)
	f := p.ReportIf(verdict, v.Site(), attr, "%s can start an update by changing %q alone; the plan then keeps %s, so Update gives an inconsistent result",
		planner(m), attr.Path(), schemaindex.Listed(changed...)).Offer(p.Fixes.UnknownInEveryUpdate(changed))
	for _, other := range changed {
		f.Relate(nameSpan(other), "%q stays known, and Update assigns it", other.Path())
	}
}

func mayReplace(attr *schemaindex.Attribute) bool {
	return attr.InLineage(func(at *schemaindex.Attribute) bool {
		return at.Modifier(schemaindex.Replacing) != nil || at.MayReplace.IsValid()
	})
}

// changedThoughKnown returns the read-only attributes that Update gives new values unasked, and that only the framework's
// marking makes unknown. It also reports whether they are likely to change in an update that is started for one other attribute.
func changedThoughKnown(p *Pass, started *schemaindex.Attribute) (changed []*schemaindex.Attribute, surely bool) {
	var possibly []*schemaindex.Attribute
	marked := lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(lifecycle.Situation{OtherChange: true})
	for _, attr := range p.Type.Schema.Root.Children {
		sparesKnown := slices.ContainsFunc(p.Flow.Update.UsesOf(attr), func(use flow.Use) bool { return use.Name == "IsUnknown" })
		if !attr.Configurable().IsFalse() || marked.Value(attr) != lifecycle.Unknown || sparesKnown {
			continue
		}
		values := p.Flow.Update.Values(attr)
		isFresh := func(v flow.Value) bool { return v.IsOwn() && v.Origin().HasClock() }
		isAnswered := func(v flow.Value) bool { return v.IsOwn() && v.Origin().HasReply() && !flow.SeemsStable(attr) }
		switch answered := slices.ContainsFunc(values, isAnswered); {
		case slices.ContainsFunc(values, isFresh), answered && (flow.SeemsVolatile(attr) || started.Configurable().IsFalse()):
			changed = append(changed, attr)
		case answered:
			possibly = append(possibly, attr)
		}
	}
	if len(changed) == 0 {
		return possibly, false
	}
	return changed, true
}
