package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

var _ = register(Rule{
	Name:     "dropped-diagnostics",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Diagnostics are discarded, overwritten, or added to a copy.",
		Why: `An error that never reaches the response lets the method go on with a zero value, and Terraform reports success. A failed
´ElementsAs´ sends an empty list; a failed ´State.Set´ shows up as missing state. A ´diag.Diagnostics´ parameter is a copy, so what is
added to it is lost.

The rule leaves alone a warning, a conversion that cannot fail, code in a dependency, and a call whose diagnostics any method delivers,
tests or logs. It is a hint where the result is assigned to ´_´, where the function has no diagnostics to add it to, and
where the call fails only on another mistake, such as a wrong path.`,
		Bad:  fmt.Sprintf(droppedExample, "plan.Tags.ElementsAs(ctx, &tags, false)"),
		Good: fmt.Sprintf(droppedExample, "resp.Diagnostics.Append(plan.Tags.ElementsAs(ctx, &tags, false)...)"),
		Fix:  "Appends them to the response, and returns if they hold an error. It is refused where that would reject a valid configuration.",
	},
	Check: func(p *Pass) {
		for d, fate := range p.Flow.Fates {
			if fate == flow.Noticed {
				continue
			}
			verdict := flow.Proven.AssumingIf(fate == flow.Discarded, flow.Unintended).AssumingIf(fate == flow.Unreportable, flow.NeedsReporting)
			if d.Raised {
				reportDroppedError(p, d, verdict)
			} else {
				reportDroppedConversion(p, d, verdict)
			}
		}
	},
})

const droppedExample = `
"tags": schema.ListAttribute{Required: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	var tags []string
	%s
	if resp.Diagnostics.HasError() {
		return
	}
	_ = r.client.Send(ctx, tags)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func reportDroppedError(p *Pass, d flow.Diagnostic, verdict flow.Verdict) {
	f := p.ReportIf(verdict, d.Site.FirstLine(), nil, "this error never reaches the response, so Terraform reports success")
	for _, caller := range slices.Backward(d.Callers) {
		f.Relate(caller.FirstLine(), "it is called from here")
	}
}

func reportDroppedConversion(p *Pass, d flow.Diagnostic, verdict flow.Verdict) {
	// Some calls fail only on another mistake. Create has no state, so reading it always fails: reporting that would break Create.
	verdict = verdict.Assuming(flow.ConversionFails).
		AssumingIf(d.NeedsWrongSchema() || d.RepeatsCheckedConversion() || d.ReadsAbsentState(), flow.AnotherMistake)
	f := p.ReportIf(verdict, d.Site.FirstLine(), nil, "the diagnostics of %s are dropped, so a failed conversion goes unnoticed", d.Function)
	if !d.ReadsAbsentState() {
		f.Offer(p.Fixes.AppendDiagnostics(d))
	}
}
