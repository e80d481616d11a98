package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "attribute-not-sent",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "Create sends an argument to the API, but Update never looks at it.",
		Why: `The argument can change in place, so Terraform plans an update and the provider reports success, while the remote object stays
as it was. The state then says one thing and the API another, or the apply fails as inconsistent. An argument that no method looks at
is a hint.`,
		Bad:  fmt.Sprintf(notSentExample, ""),
		Good: fmt.Sprintf(notSentExample, ", plan.Zone.ValueString()"),
		Fix:  "Adds `RequiresReplace`, unless other schemas share the declaration. If the API can change the argument, send it in Update instead.",
	},
	Check: func(p *Pass) {
		a := p.Flow
		create, update := a.Create, a.Update
		if create == nil || update == nil || update.Succeeds() == cond.False || len(a.Abandoned) > 0 {
			return
		}
		sent, unsaved := a.Inputs(create.Sent()), unsaved(p)
		var neglected []*schemaindex.Attribute
		for attr := range p.Type.Attributes() {
			if attr.Nesting != schemaindex.NotNested || !runner.InPlace(attr).IsTrue() || attr.PlanUndetermined() || attr.Deprecation != (schemaindex.Text{}) ||
				slices.ContainsFunc(unsaved, attr.Within) || update.Considers(attr, runner.Plan, runner.Config) || a.ChecksAtPlan(attr) || !attr.Literal.File.Local {
				continue
			}
			considers := func(r *runner.Run) bool { return r.Considers(attr, runner.Plan, runner.Config, runner.State) }
			if slices.ContainsFunc(sent, func(in *runner.Input) bool { return in.Attribute == attr }) && !hasOneValue(attr) {
				neglected = append(neglected, attr)
			} else if len(sent) > 0 && !slices.ContainsFunc(a.Runs, considers) {
				p.Report(nameSpan(attr), attr, "no method looks at %q, so setting it does nothing", attr.Path()).AtMost(hints.Hint)
			}
		}
		for len(neglected) > 0 {
			// The children of one object are one omission.
			top, n := slices.Collect(neglected[0].Lineage()), 1
			for n < len(neglected) && neglected[n].Within(top[len(top)-1]) {
				n++
			}
			reportNeglected(p, neglected[:n])
			neglected = neglected[n:]
		}
	},
})

const notSentExample = `
"name": schema.StringAttribute{Required: true},
"zone": schema.StringAttribute{Required: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	_ = r.client.Send(ctx, plan.Name.ValueString(), plan.Zone.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

func (r *thing) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	_ = r.client.Send(ctx, plan.Name.ValueString()%s)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

func reportNeglected(p *Pass, attrs []*schemaindex.Attribute) {
	f := p.ReportEach(nameSpan(attrs[0]), attrs, "Create sends %s but Update never does, so a change does not reach the API").
		Relate(p.Flow.Update.Span, "Update").Fix("Add RequiresReplace", hints.Unsafe, func() *edit.Change { return replaceOnChange(p, attrs...) })
	for _, attr := range attrs {
		f.Relate(attr.Key, "%q is not sent either", attr.Path())
	}
}
