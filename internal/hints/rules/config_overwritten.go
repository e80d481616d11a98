package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "config-overwritten",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A method replaces what the configuration set, or fills in what it left null.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `What the configuration says of an argument must come out of apply unchanged, and for one that is not Computed, that includes null.
´types.StringValue(reply.Note)´ is never null, so it turns a missing ´note´ into ´""´. A constant, or a lower-cased copy, replaces a
configured value. Read may store any value, but filling in a null there, or an empty collection in ImportState, gives a plan that
never becomes empty.

Echoing a configured value from the reply is fine, and so is a constant that the code chooses by the value that it replaces, or by the
reply. Filling in a nested attribute is a hint where the API may demand it anyway: in a single block, or if Create never tests it for null.
A constant is a hint where the API is sent the configured value, since it may accept no other.`,
		Bad:  fmt.Sprintf(overwriteExample, "types.StringValue(reply.Endpoint)"),
		Good: fmt.Sprintf(overwriteExample, "types.StringPointerValue(reply.Note)"),
		Fix: `Guards the assignment, so that it leaves a null or a configured value alone. It is refused in the Read of a resource that can
be imported, where null may also mean that nothing has been read yet. There, turn the API's empty value into null by hand.`,
	},
	Check: func(p *Pass) {
		if p.Type.Kind != schemaindex.Resource {
			return
		}
		var all []overwrite
		for _, m := range flow.Present(p.Flow.Create, p.Flow.Update, p.Flow.Read, p.Flow.ModifyPlan, p.Flow.Import) {
			for _, v := range m.Left() {
				if !v.IsOwn() || v.Element || !isStoredArgument(v.Attribute) {
					continue // an element is judged by its attributes
				}
				if o := overwriteBy(p, v); o.verdict.Holds() {
					all = append(all, o)
				}
			}
		}
		// The surest case of an attribute heads its finding, and chooses the fix.
		slices.SortStableFunc(all, func(a, b overwrite) int { return cmp.Compare(b.verdict.Certainty, a.verdict.Certainty) })
		for _, o := range all {
			reportOverwrite(p, o, all)
		}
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

// An overwrite is a value that goes against the configuration.
type overwrite struct {
	flow.Value
	verdict flow.Verdict
	problem string      // a format for the attribute's path
	guard   fixes.Guard // that would stop it, if any
}

// overwriteBy tells how a value goes against the configuration, if it does.
func overwriteBy(p *Pass, v flow.Value) overwrite {
	const neverNull = "never leaves %q null, even when it is not configured"
	attr, m := v.Attribute, v.Method
	owesConfigured := m != p.Flow.Read && m != p.Flow.Import // those two tell what the API has
	switch fills := fillsScalar(v); {
	case fills.IsProven():
		return overwrite{v, fills.AssumingIf(apiMayDemand(p, attr), flow.APIAcceptsIt), neverNull, fixes.UnlessNull}
	case importsEmptyCollection(p, v):
		return overwrite{v, m.Given(flow.Unset(attr), flow.Succeeds).Forces(v, flow.Not(v.IsNull())).AssumingIf(apiMayDemand(p, attr), flow.APIAcceptsIt), neverNull, fixes.UnlessNull}
	case owesConfigured && v.AlwaysNull() && replacesWithConstant(v):
		return overwrite{v, v.ReplacesSet(), "sets %q to null, even when it is configured", guardOfComputed(attr)}
	case owesConfigured && !v.AlwaysNull() && replacesWithConstant(v):
		// If the API is sent the configured value, the constant may be the only one that it takes.
		verdict := v.ReplacesSet().AssumingIf(m.Sent().Has(attr), flow.APIAcceptsIt)
		return overwrite{v, verdict, "replaces the configured %q with a constant", guardOfComputed(attr)}
	case owesConfigured && replacesWithNormalized(v):
		return overwrite{v, v.ReplacesSet(), "replaces the configured %q with the result of " + v.Normalizer(), ""}
	}
	return overwrite{}
}

// isStoredArgument reports whether an attribute is certainly one that a configuration sets and the state keeps.
func isStoredArgument(attr *schemaindex.Attribute) bool {
	return !attr.IsRoot() && attr.Configurable().IsTrue() && attr.WriteOnly.IsFalse() && attr.Gap == nil
}

// fillsScalar tells whether a string, number or bool that must stay null gets a value. Collections are a matter for
// null-vs-empty, and what an import takes from its ID is meant.
func fillsScalar(v flow.Value) flow.Verdict {
	if v.Method.Phase == flow.Importing || v.Kind().HasParts() || !mustStayNull(v.Attribute) {
		return flow.Verdict{}
	}
	return v.FillsUnset()
}

// importsEmptyCollection reports whether an import makes a collection that must stay null empty, and Read keeps it so.
func importsEmptyCollection(p *Pass, v flow.Value) bool {
	read := p.Flow.ReadAfterImport
	keptByRead := v.Method.Phase == flow.Importing && read != nil && slices.ContainsFunc(read.Values(v.Attribute), v.SameAs)
	return keptByRead && v.Kind().HasParts() && v.AlwaysEmpty() && mustStayNull(v.Attribute)
}

// replacesWithConstant reports whether a literal or a null takes the place of a configured value.
func replacesWithConstant(v flow.Value) bool {
	switch attr := v.Attribute; {
	case !v.IsConstant() || !v.ReplacesSet().IsProven():
		return false
	case hasOwnValidators(attr):
		return false // it may be the only valid value
	case v.Method.Given(v).DependsOnValue(attr):
		return false // the code has looked at what it replaces
	}
	// Code that picks one of several values by the reply may pick the one that was configured.
	isOtherValue := func(other flow.Value) bool { return !other.SameAs(v) && !other.AlwaysNull() }
	return !slices.ContainsFunc(v.Method.Given(flow.Set(v.Attribute)).Values(v.Attribute), isOtherValue)
}

// replacesWithNormalized reports whether a lower-cased copy of a configured value, or the like, takes its place.
func replacesWithNormalized(v flow.Value) bool {
	switch attr := v.Attribute; {
	case attr.Type == nil || attr.Type.Custom != nil:
		return false // a custom type may hold the two equal
	case hasOwnValidators(attr):
		return false // they may allow only what the function leaves alone
	}
	return v.Normalizer() != "" && v.ReplacesSet().IsProven()
}

// guardOfComputed returns the guard that leaves a configured value alone. Only a Computed attribute has one.
func guardOfComputed(attr *schemaindex.Attribute) fixes.Guard {
	if attr.Computed.IsTrue() {
		return fixes.IfUnknown
	}
	return ""
}

// apiMayDemand reports whether a nested attribute may be Optional only in name. Code that leaves it out of a request
// shows that the API can do without it.
func apiMayDemand(p *Pass, attr *schemaindex.Attribute) bool {
	inSingleBlock := attr.Parent.Block && attr.Parent.Nesting == schemaindex.SingleNested // where nothing can be Required
	createTestsForNull := p.Flow.Create != nil && slices.ContainsFunc(p.Flow.Create.UsesOf(attr), flow.Use.SeesNull)
	return !attr.Parent.IsRoot() && (inSingleBlock || !createTestsForNull)
}

var overwriteConsequences = map[flow.Phase]string{
	flow.Creating:  "Terraform reports an inconsistent result",
	flow.Updating:  "Terraform reports an inconsistent result",
	flow.Planning:  "Terraform rejects the plan",
	flow.Reading:   "the next plan shows a change",
	flow.Importing: "the next plan shows a change",
}

func reportOverwrite(p *Pass, o overwrite, all []overwrite) {
	attr, method := o.Attribute, o.Method
	message := fmt.Sprintf("%s "+o.problem+", so %s", method.Name, attr.Path(), overwriteConsequences[method.Phase])
	f, first := p.ReportCase(attr, o.verdict, attr, hints.Occurrence{Span: o.Site(), Via: method.Name, Message: message})
	if !first {
		f.Relate(o.Site(), "%s does so too", method.Name)
		return
	}
	var alike []flow.Value
	for _, other := range all {
		if other.Attribute == attr && other.guard == o.guard && o.guard != "" {
			alike = append(alike, other.Value)
		}
	}
	f.Relate(attr.Key, "the attribute").Offer(p.Fixes.GuardAssignments(o.guard, alike))
}
