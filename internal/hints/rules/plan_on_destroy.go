package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "plan-on-destroy",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "ModifyPlan writes to the plan when the resource is being destroyed.",
		Error:   "Unexpected Planned Resource State on Destroy",
		Why: `Terraform calls ´ModifyPlan´ before a destroy too, with a null plan that must stay null. Setting any attribute makes an object
of it, and then the resource cannot be destroyed.`,
		Bad:  fmt.Sprintf(destroyExample, ""),
		Good: fmt.Sprintf(destroyExample, "\n\tif req.Plan.Raw.IsNull() {\n\t\treturn\n\t}"),
		Fix:  "Returns before the write when there is no plan. It is refused if that would skip an error or a warning about the destroy.",
	},
	Check: func(p *Pass) {
		modify := p.Flow.ModifyPlan
		if modify == nil {
			return
		}
		destroy := modify.Given(flow.Destroying, flow.Succeeds)
		for _, v := range destroy.Values(p.Type.Schema.Root) {
			if !v.IsOwn() || !v.Save.IsValid() {
				continue
			}
			// A test that is not understood was written for a plan that has values, and seldom passes on the zeros of a destroy.
			verdict := destroy.Shows(v, flow.Not(v.IsNull())).Replayed()
			if !verdict.SurerThan(flow.Advice) {
				continue
			}
			c := hints.Occurrence{Span: v.Save.FirstLine(), Message: "ModifyPlan writes to the plan of a destroy, which must stay null, so the resource cannot be destroyed"}
			if f, first := p.ReportCase(modify, verdict, nil, c); first {
				f.Offer(fixes.ReturnBeforePlanning(modify))
			}
		}
	},
})

const destroyExample = `
"tier": schema.StringAttribute{Computed: true},

func (r *thing) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {%s
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("tier"), "basic")...)
}`
