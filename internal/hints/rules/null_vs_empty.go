package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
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
		for _, m := range flow.Present(p.Flow.Create, p.Flow.Update) {
			for _, v := range m.Left() {
				attr := v.Attribute
				report := func(verdict flow.Verdict, problem string) {
					message := fmt.Sprintf("%s "+problem+" gives an inconsistent result", m.Name, attr.Path())
					f, _ := p.ReportCase(attr, verdict, attr, hints.Occurrence{Span: v.Site(), Via: m.Name, Message: message})
					f.Relate(attr.Key, "the attribute")
				}
				switch {
				case !v.IsOwn() || v.Element || !isOptionalCollection(attr):
				case mustStayNull(attr) && v.FillsUnset().IsProven():
					report(v.FillsUnset(), "never leaves %q null, so leaving it out")
				case nullsEmpty(v):
					report(m.Given(flow.Reached(attr), flow.Empty(attr), flow.Succeeds).Reaches(v), "turns an empty %q into null, so configuring it empty")
				}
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

func isOptionalCollection(attr *schemaindex.Attribute) bool {
	return attr.Type != nil && attr.Type.Kind.IsCollection() && !attr.Block &&
		attr.Optional.IsTrue() && attr.Configurable().IsTrue() && attr.WriteOnly.IsFalse()
}

// nullsEmpty reports whether a value is null when the collection is configured empty, and none of the collections
// that the method makes on other paths can be the empty one.
func nullsEmpty(v flow.Value) bool {
	attr := v.Attribute
	if !v.AlwaysNull() {
		return false
	}
	empty := v.Method.Given(flow.Empty(attr), flow.Succeeds)
	collections := slices.DeleteFunc(slices.Clone(v.Method.Left()), func(other flow.Value) bool {
		return other.Attribute != attr || other.Element || other.AlwaysNull()
	})
	mayBeEmpty := func(other flow.Value) bool { return other.MayBeEmpty(empty) }
	return empty.May(v) && len(collections) > 0 && !slices.ContainsFunc(collections, mayBeEmpty)
}
