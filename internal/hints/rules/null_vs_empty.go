package rules

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

var _ = register(Rule{
	Name:     "null-vs-empty",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "An optional collection comes back empty when it was null, or null when it was empty.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `To Terraform, ´tags = []´ and no ´tags´ at all are different values, and most APIs answer both alike. Code that always makes a
collection breaks the configuration that leaves it out, and code that turns every empty one into null breaks ´tags = []´.
In Read, either gives a plan that never becomes empty. ´[]T{}´, ´make´ and the ´Elements()´ of a null are all empty, and not nil.
Where the request's field is ´omitempty´, the API cannot tell the two apart, so code that saves the reply as it comes breaks one of them.`,
		Bad:  fmt.Sprintf(emptyExample, "len(reply.Tags) == 0"),
		Good: fmt.Sprintf(emptyExample, "len(reply.Tags) == 0 && plan.Tags.IsNull()"),
		Fix: `Keeps the prior value when both are empty: at the assignment, before the save, or after it by the argument's path, with a small function
that it adds to the package. Otherwise it leaves only one spelling, with an empty Default or ´SizeAtLeast(1)´. It forbids the empty value only if Create
fails on it today, and neither validation nor the [name or description](../guesses.md) suggests that it is meant to be allowed.`,
	},
	Check: func(p *Pass) { reportBreaches(p, confusionIn, p.Flow.Create, p.Flow.Update, p.Flow.Read) },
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

// confusionIn tells whether an optional collection comes back in the other spelling of "nothing".
func confusionIn(_ *Pass, trip flow.RoundTrip) breach {
	attr := trip.Attribute
	if !attr.Type.Kind.IsCollection() || attr.Block || !attr.Optional.IsTrue() {
		return breach{}
	}
	if mustStayNull(attr) {
		if d := trip.FillsUnset(); d.Holds() {
			return breach{d.Values, d.Verdict, neverNull, fixes.Filled}
		}
	}
	d := trip.NullsEmpty()
	if !d.Holds() && mustStayNull(attr) {
		if omitted := trip.LosesOmitted(); omitted.Holds() {
			return breach{omitted.Values, omitted.Verdict, "saves %q as the API returns it, although the request is the same for null and empty", fixes.Blanked}
		}
	}
	return breach{d.Values, d.Verdict, "turns an empty %q into null", fixes.Blanked}
}
