package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "null-vs-empty",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "An optional collection comes back empty when it was null, or null when it was empty.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `To Terraform, ´tags = []´ and no ´tags´ at all are different values, and most APIs answer both alike. Code that always makes a
collection breaks the configuration that leaves it out, and code that turns every empty one into null breaks ´tags = []´.`,
		Bad:  fmt.Sprintf(emptyExample, "len(reply.Tags) == 0"),
		Good: fmt.Sprintf(emptyExample, "len(reply.Tags) == 0 && plan.Tags.IsNull()"),
		Fix:  "Keep the prior value when both are empty, or forbid one spelling with `SizeAtLeast(1)` or an empty Default.",
	},
	Check: func(p *Pass) {
		reported := map[*schemaindex.Attribute]*hints.Finding{}
		for _, r := range p.applies() {
			for _, o := range r.Saved() {
				attr := o.Attribute
				if !o.IsOwn() || o.Element || attr.Type == nil || !attr.Type.Kind.IsCollection() || attr.Block ||
					!attr.Optional.IsTrue() || !attr.Configurable().IsTrue() || !attr.WriteOnly.IsFalse() {
					continue
				}
				problem := ""
				if fillsNull(p, r, o) {
					problem = "never leaves %q null, so leaving it out"
				} else if nullsEmpty(p, r, o) {
					problem = "turns an empty %q into null, so configuring it empty"
				}
				if problem == "" {
					continue
				}
				message := fmt.Sprintf("%s "+problem+" gives an inconsistent result", r.Method, attr.Path())
				if reported[attr] == nil {
					reported[attr] = p.Report(o.Site(), attr, "%s", message).Relate(attr.Key, "the attribute")
				}
				reported[attr].Occurs(hints.Occurrence{Span: o.Site(), Via: r.Method, Message: message})
			}
		}
	},
})

const emptyExample = `
"tags": schema.ListAttribute{Optional: true, ElementType: types.StringType},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	reply, err := r.client.Create(ctx, "one")
	if err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}
	tags, diags := types.ListValueFrom(ctx, types.StringType, reply.Tags)
	resp.Diagnostics.Append(diags...)
	if %s {
		tags = types.ListNull(types.StringType)
	}
	plan.Tags = tags
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// nullsEmpty reports whether an outcome is null, and no other can be the empty collection that was configured.
func nullsEmpty(p *Pass, r *runner.Run, o runner.Outcome) bool {
	a, attr := p.Flow, o.Attribute
	if o.Value.Null() != cond.True || hasOwnValidators(attr) {
		return false
	}
	config := r.Input(runner.Config, attr)
	given := a.All(config.Unset().Not(), config.Empty(), r.Succeeds())
	if !a.Possible(o.When, given) {
		return false
	}
	filled := false
	for _, other := range r.Saved() {
		if other.Attribute != attr || other.Element || other.Value != nil && other.Value.Null() == cond.True {
			continue
		}
		mayBeEmpty := false
		a.Under(a.And(other.When, given), func() {
			mayBeEmpty = !other.IsOwn() || other.Value.Content() == nil || a.Can(a.And(other.Value.Null().Not(), a.IsEmpty(other.Value.Content())))
		})
		if filled = true; mayBeEmpty {
			return false
		}
	}
	return filled
}
