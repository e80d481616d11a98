package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "impossible-check",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A test for null and unknown always gives the same answer.",
		Why: `No value is both null and unknown, so ´x.IsNull() && x.IsUnknown()´ never holds and ´!x.IsNull() || !x.IsUnknown()´ always does.
Nothing in the state is ever unknown, so ´IsUnknown´ alone does not guard against a value that is missing there.

It is a hint where the answer is the right one all the same: the value is never null or unknown there, or the null that gets past
is only copied. So it is for a Computed attribute in the state, which may never be missing, unless an import leaves it null.`,
		Bad:  fmt.Sprintf(impossibleExample, "||"),
		Good: fmt.Sprintf(impossibleExample, "&&"),
		Fix:  "Swaps the operator, or tests for null.",
	},
	Check: func(p *Pass) {
		for _, test := range p.Flow.Tests() {
			if !checkBothAtOnce(p, test) && test.Name == "IsUnknown" && test.OnlyOfState {
				checkUnknownInState(p, test)
			}
		}
	},
})

const impossibleExample = `
"note": schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if !plan.Note.IsNull() %s !plan.Note.IsUnknown() {
		_ = r.client.Send(ctx, plan.Note.ValueString())
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// checkBothAtOnce finds a condition whose answer would differ only for a value that is both null and unknown.
func checkBothAtOnce(p *Pass, test *flow.Test) (found bool) {
	for _, c := range test.Conditions() {
		forRealValues := c.CommonAnswer(flow.NotNullAndKnown, flow.Null, flow.Unknown)
		forImpossibleValue := c.CommonAnswer(flow.NullAndUnknown)
		if forRealValues == schemaindex.Undetermined || forRealValues == forImpossibleValue {
			continue
		}
		nullIsHarmless := !test.MeetsNull() || forRealValues.IsTrue() && c.OnlyAdmits() && !test.LetsNullBecomeZero()
		verdict := test.Reached().AssumingIf(nullIsHarmless && !test.MeetsUnknown(), flow.Unintended)
		f, first := p.ReportCase(c.Span, verdict, test.Input.Attribute, hints.Occurrence{
			Span:    c.Span.FirstLine(),
			Message: fmt.Sprintf("no value is both null and unknown, so this test of %s is always %t", c.Value.Text(), forRealValues.IsTrue()),
		})
		if first {
			f.Offer(fixes.SwapOperator(c))
		}
		return true
	}
	return false
}

// checkUnknownInState finds an IsUnknown that is the only guard of a value from the state.
func checkUnknownInState(p *Pass, test *flow.Test) {
	attr := test.Input.Attribute
	switch {
	case attr.Required.IsTrue() || !test.Guards() || test.FunctionAlsoCalls("IsNull"):
		return // no null gets past it, so it does no harm
	case !test.InFunctionWithRequest():
		return // a helper may be written for values from the plan too
	}
	verdict := test.Reached().AssumingIf(!attr.Computed.IsFalse() && !test.NullAfterImport, flow.StateHasItNull).
		AssumingIf(!test.LetsNullBecomeZero(), flow.Unintended)
	p.ReportIf(verdict, test.Site, attr, "%q comes from the state, where it can be null but never unknown, so this test guards nothing", attr.Path()).
		Offer(fixes.TestIsNull(test.Use))
}
