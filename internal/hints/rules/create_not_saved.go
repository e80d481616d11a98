package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "create-not-saved",
	Severity: hints.Error,
	Doc: Doc{
		Summary: "Create ends without an error and without a state.",
		Error:   "Missing Resource State After Create",
		Why: `Create starts with no state in its response. If it returns so and reports no error, the apply fails, and Terraform does not track
the object that may have been made. Writing to ´req.Plan´ saves nothing.`,
		Bad:  fmt.Sprintf(createExample, ""),
		Good: fmt.Sprintf(createExample, "\n\tresp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)"),
		Fix:  "Saves the plan's model at the end of a Create that saves nothing at all. Where one path skips the save, report an error there.",
	},
	Check: func(p *Pass) {
		create := p.Flow.Create
		if create == nil || !create.May(flow.Succeeds, flow.SavesNothing) {
			return
		}
		writes := create.Writes()
		removals := slices.DeleteFunc(slices.Clone(writes), func(w flow.Write) bool { return w.Function != "RemoveResource" })
		saves := slices.DeleteFunc(slices.Clone(writes), func(w flow.Write) bool { return w.Target != "resp.State" })
		misdirected := slices.IndexFunc(writes, func(w flow.Write) bool { return w.Target == "req.Plan" && w.Function == "Set" })
		// An error that is raised and lost is for dropped-diagnostics, and a removal needs an object that vanishes at once.
		skips := []flow.Circumstance{flow.Succeeds, flow.SavesNothing, flow.Not(flow.AnyOf(create.Errors()...)), flow.Not(flow.AnyOf(removals...))}
		switch {
		case len(saves) > 0:
			if verdict := create.Shows(skips...); verdict.IsProven() {
				p.ReportIf(verdict, create.Span, nil, "Create can return with neither a state nor an error, so the apply fails and the object is not tracked").
					Relate(saves[len(saves)-1].Site.FirstLine(), "this save is skipped, is given a nil model, or is made on a copy")
			}
		case misdirected >= 0:
			w := writes[misdirected]
			p.ReportIf(create.Reaches(skips...), w.Site.FirstLine(), nil, "Create writes to the request's plan and never saves a state, so the apply fails").
				Offer(fixes.WriteToResponse(w))
		case create.Given(flow.Succeeds).Always(flow.SavesNothing):
			p.ReportIf(create.Given(flow.NoCallFails).Reaches(skips...), create.Span, nil, "Create never saves a state, so the apply fails and the object is not tracked").
				Relate(create.LastStatement().FirstLine(), "Create ends here").Offer(fixes.SaveCreated(create))
		}
	},
})

const createExample = `
"name": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if _, err := r.client.Create(ctx, plan.Name.ValueString()); err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}%s
}`
