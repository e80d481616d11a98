package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "config-overwritten",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A method replaces what the configuration set, or fills in what it left null.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `What the configuration says of an argument must come out of apply unchanged, and for one that is not Computed, that includes null.
Read may store any value, but one that no configuration gives makes a plan that never becomes empty. The API is taken to return what it was sent.

| The argument is | And is saved as |
|---|---|
| Left out | ´""´, ´0´ or ´false´, as by ´types.StringValue(reply.Note)´; a default that the code makes up; an empty collection, by ImportState |
| Left out, and Create or Update puts it back to null | What the API gives it, by a Read that does not |
| ´""´, ´0´ or ´false´ | Null, or its object is gone |
| Set | Null, as in a fresh model that leaves it out; a constant; another argument's value; a lower-cased or trimmed copy |
| JSON | Encoded anew, without a custom type that has semantic equality |

Echoing a configured value from the reply is fine, and so is a constant that the code chooses by the value that it replaces, or by the
reply. It is a hint where the API may refuse the configuration: a nested attribute that it may demand anyway, a value other than
the constant, or a zero that [nothing shows to be valid](../guesses.md).`,
		Bad:  fmt.Sprintf(overwriteExample, "types.StringValue(reply.Endpoint)"),
		Good: fmt.Sprintf(overwriteExample, "types.StringPointerValue(reply.Note)"),
		Fix: `Keeps the prior value where both it and the reply are null, empty or zero, so that Read still sees an import and a change made outside Terraform.
Otherwise it keeps the configured value if some method uses that, makes the argument Optional and Computed, or forbids ´""´
where [null-vs-empty](null-vs-empty.md) would forbid an empty collection.
Optional and Computed comes first where [the API seems to have a default](../guesses.md), with ´UseStateForUnknown´ if the argument cannot change in place.
ImportState gets a null in the place of its empty collection.`,
	},
	Check: func(p *Pass) {
		reportBreaches(p, overwriteIn, p.Flow.Create, p.Flow.Update, p.Flow.Read, p.Flow.ModifyPlan, p.Flow.Import)
	},
})

const overwriteExample = `
"note": schema.StringAttribute{Optional: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	reply, err := r.client.Create(ctx, plan.Note.ValueString())
	if err != nil {
		resp.Diagnostics.AddError("Create failed", err.Error())
		return
	}
	plan.Note = %s
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}`

// overwriteIn tells how an argument comes back other than it was configured, if it does. Whether a collection is null
// or empty is a matter for null-vs-empty.
func overwriteIn(p *Pass, trip flow.RoundTrip) breach {
	attr := trip.Attribute
	if trip.Method == p.Flow.Import {
		return importedEmpty(p, trip) // any other value comes from its ID, and is meant
	}
	if mustStayNull(attr) && !attr.Type.Kind.HasParts() {
		if d := trip.FillsUnset(); d.Holds() {
			mayBeDemanded := apiMayDemand(p, attr) || filledWithSibling(trip, d)
			return breach{d.Values, d.AssumingIf(mayBeDemanded, flow.APIAcceptsIt), neverNull, fixes.Filled}
		}
	}
	if mustStayNull(attr) {
		if d := trip.FillsWithheld(); d.Holds() {
			return breach{d.Values, d.Verdict, "fills in %q when it is not configured, although an apply puts it back to null", fixes.Filled}
		}
	}
	for _, v := range trip.Values() {
		if b := replacedBy(v); b.verdict.Holds() {
			return b
		}
	}
	if d := trip.LosesZero(); d.Holds() && (attr.Optional.IsTrue() || zeroIsMeaningful(attr)) {
		problem := fmt.Sprintf("loses %%q when it is configured as %#v", attr.Type.Kind.Zero())
		return breach{d.Values, d.AssumingIf(!zeroIsMeaningful(attr), flow.APIAcceptsIt), problem, fixes.Blanked}
	}
	return breach{}
}

const neverNull = "never leaves %q null, even when it is not configured"

// filledWithSibling reports whether a nested argument is one of several in its object that are all copied from the reply
// alike. The author would have met such a failure at once, unless the API demands them. It never demands a flag or a note.
func filledWithSibling(trip flow.RoundTrip, filled flow.Deviation) bool {
	mayBeDemanded := func(attr *schemaindex.Attribute) bool {
		return mustStayNull(attr) && !attr.Type.Kind.HasParts() && attr.Type.Kind != schemaindex.Bool && !flow.SeemsFreeText(attr)
	}
	attr := trip.Attribute
	if attr.Parent.IsRoot() || !mayBeDemanded(attr) || slices.ContainsFunc(filled.Values, flow.Value.IsMadeUp) {
		return false
	}
	return slices.ContainsFunc(attr.Parent.Children, func(sibling *schemaindex.Attribute) bool {
		return sibling != attr && sibling.Type != nil && mayBeDemanded(sibling) && flow.RoundTrip{Method: trip.Method, Attribute: sibling}.FillsUnset().Holds()
	})
}

// importedEmpty tells whether an import makes a collection that must stay null empty, and Read keeps it so.
func importedEmpty(p *Pass, trip flow.RoundTrip) breach {
	attr, read := trip.Attribute, p.Flow.ReadAfterImport
	for _, v := range trip.Values() {
		if read != nil && v.Kind().HasParts() && v.AlwaysEmpty() && mustStayNull(attr) && slices.ContainsFunc(read.Values(attr), v.SameAs) {
			verdict := trip.Method.Given(flow.Unset(attr), flow.Succeeds).Forces(v, flow.Not(v.IsNull()))
			return breach{[]flow.Value{v}, verdict.AssumingIf(apiMayDemand(p, attr), flow.APIAcceptsIt), neverNull, fixes.Filled}
		}
	}
	return breach{}
}

// replacedBy tells whether a value takes the place of the configured one, whatever that is.
func replacedBy(v flow.Value) breach {
	attr, values := v.Attribute, []flow.Value{v}
	switch {
	case v.AlwaysNull() && replacesWithConstant(v):
		return breach{values, v.ReplacesSet(), "sets %q to null, even when it is configured", fixes.Dropped}
	case v.AlwaysNull() || v.Method.Phase == flow.Reading && lifecycle.CodeMayPlan(attr):
		return breach{} // the plan may hide a difference between two values that are not null
	case replacesWithConstant(v):
		// If the API is sent the configured value, the constant may be the only one that it takes.
		verdict := v.ReplacesSet().AssumingIf(v.Method.Phase == flow.Reading || v.Method.Sent().Has(attr), flow.APIAcceptsIt)
		return breach{values, verdict, "replaces the configured %q with a constant", fixes.Replaced}
	case attr.Type.Custom != nil:
		return breach{} // it may hold the two equal
	case replacesWithCopy(v):
		// An identifier is often Optional only because SDKv2 made it so.
		verdict := v.ReplacesSet().AssumingIf(attr.Computed.IsTrue() && flow.SeemsIdentifier(attr), flow.APIAcceptsIt)
		return breach{values, verdict, fmt.Sprintf("replaces the configured %%q with the value of %q", v.CopyOf().Path()), fixes.Replaced}
	case v.Normalizer() != "" && !hasOwnValidators(attr) && v.ReplacesSet().IsProven(): // they may allow only what it leaves alone
		return breach{values, v.ReplacesSet(), "replaces the configured %q with the result of " + v.Normalizer(), fixes.Respelled}
	}
	return breach{values, v.ReformatsJSON(), "encodes the JSON in %q anew, without the spaces and the order of keys that were configured", fixes.Respelled}
}

// replacesWithConstant reports whether a literal or a null takes the place of a configured value.
func replacesWithConstant(v flow.Value) bool {
	return v.IsConstant() && !hasOwnValidators(v.Attribute) && replacesBlindly(v) // they may allow no other value
}

// replacesWithCopy reports whether another argument's value takes the place of a configured one.
func replacesWithCopy(v flow.Value) bool { return v.CopyOf() != nil && replacesBlindly(v) }

// replacesBlindly reports whether a value takes the place of a configured one, and nothing chose it to match.
func replacesBlindly(v flow.Value) bool {
	// Code that picks one of several values by the reply may pick the one that was configured.
	isOtherValue := func(other flow.Value) bool {
		return !other.SameAs(v) && !other.AlwaysNull() && other.Save.IsValid() && !v.DisplacesObjectOf(other)
	}
	return !v.Method.Given(flow.Set(v.Attribute)).HasValue(v.Attribute, isOtherValue) &&
		v.ReplacesSet().IsProven() && !v.Method.Given(v).DependsOnValue(v.Attribute)
}

// zeroIsMeaningful reports whether there is reason to think that the API takes "", 0 or false for an argument.
func zeroIsMeaningful(attr *schemaindex.Attribute) bool {
	zero, constraints := attr.Type.Kind.Zero(), attr.Constraints()
	least, _ := constraints.Range(schemaindex.Magnitude)
	switch {
	case !constraints.Accepts(zero).IsTrue():
		return false
	case attr.Type.Kind == schemaindex.Bool || attr.DefaultScalar() == zero:
		return true
	case attr.Type.Kind.IsNumber():
		return least <= 0 && !math.IsInf(least, 0) // the author has set a limit, and let 0 pass
	}
	return attr.Optional.IsTrue() && (flow.SeemsFreeText(attr) || constraints.Has(schemaindex.OneOf))
}
