package rules

import (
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
configured value. In Read and ImportState, the same mistakes give a plan that never becomes empty.

Echoing a configured value from the reply is fine, and so is any assignment that first looks at the value that it replaces.`,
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
				if o := overwriteBy(p, v); o.verdict.Holds() {
					all = append(all, o)
				}
			}
		}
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

func overwriteBy(p *Pass, v flow.Value) overwrite {
	attr, phase := v.Attribute, v.Method.Phase
	if !v.IsOwn() || v.Element || attr.IsRoot() || !attr.Configurable().IsTrue() || !attr.WriteOnly.IsFalse() || attr.Gap != nil {
		return overwrite{}
	}
	// A collection that apply fills in is a matter for null-vs-empty.
	if phase == flow.Importing && importsEmpty(p, v) || phase != flow.Importing && !v.Kind().HasParts() && fillsNull(v) {
		verdict := flow.Proven.AssumingIf(apiMayDemand(p, attr), flow.APIAcceptsIt)
		return overwrite{v, verdict, "never leaves %q null, even when it is not configured", fixes.UnlessNull}
	}
	if phase == flow.Reading || phase == flow.Importing || !replacesConfigured(v) {
		return overwrite{}
	}
	var guard fixes.Guard
	if attr.Computed.IsTrue() {
		guard = fixes.IfUnknown
	}
	switch {
	case v.AlwaysNull():
		return overwrite{v, flow.Proven, "sets %q to null, even when it is configured", guard}
	case v.IsConstant():
		return overwrite{v, flow.Proven, "replaces the configured %q with a constant", guard}
	}
	return overwrite{v, flow.Proven, "replaces the configured %q with the result of " + v.Normalizer(), ""}
}

// fillsNull reports whether an argument that must stay null when it is left out gets a method's own value then.
func fillsNull(v flow.Value) bool {
	attr := v.Attribute
	if !mustStayNull(attr) || v.AlwaysNull() || v.Method.May(v.IsUnknown()) || requiredByParent(attr) {
		return false
	}
	if v.IsOptionalInReply() {
		return false // the API can leave it out, and the code has made sure that it did not
	}
	leftOut := v.Method.Given(flow.Unset(attr), flow.Succeeds)
	// An object may be built in several ways, one for each kind of reply.
	staysNull := func(other flow.Value) bool { return other.Undetermined() || leftOut.May(other, other.IsNull()) }
	if !attr.Parent.IsRoot() && slices.ContainsFunc(leftOut.Values(attr), staysNull) {
		return false
	}
	return leftOut.Given(v.HasPlace()).Forces(v, flow.Not(v.IsNull())) == flow.Proven
}

// importsEmpty reports whether an import gives such an argument an empty collection, which Read then keeps. Any other
// value is taken from the ID, and is meant.
func importsEmpty(p *Pass, v flow.Value) bool {
	read := p.Flow.ReadAfterImport
	return mustStayNull(v.Attribute) && v.Kind().HasParts() && !v.AlwaysNull() && !v.Method.May(v.IsUnknown()) &&
		v.AlwaysEmpty() && read != nil && slices.ContainsFunc(read.Left(), v.Is)
}

// replacesConfigured reports whether a constant or a normalized copy takes the place of a configured value.
func replacesConfigured(v flow.Value) bool {
	attr := v.Attribute
	if !v.IsConstant() && !changedByNormalizer(v) || attr.Nesting != schemaindex.NotNested && !v.AlwaysNull() || v.Echoes(flow.Plan) {
		return false
	}
	configured := v.Method.Given(flow.Set(attr), flow.Succeeds)
	if configured.Given(v.HasPlace()).Forces(v) != flow.Proven {
		return false
	}
	// A constant may be the configured value itself: the only valid one, or one of several that the code picks from.
	isAlternative := func(other flow.Value) bool { return !other.IsOwn() || !other.AlwaysNull() && !other.Is(v) }
	return !v.IsConstant() || !attr.HasOneValue() && !hasOwnValidators(attr) &&
		!v.Method.Given(v).DependsOnValue(attr) && !slices.ContainsFunc(configured.Values(attr), isAlternative)
}

// changedByNormalizer leaves out a custom type, which may hold the two values equal, and an attribute with validators,
// which may allow only what the function leaves alone.
func changedByNormalizer(v flow.Value) bool {
	attr := v.Attribute
	return attr.Type != nil && attr.Type.Custom == nil && len(attr.Validators.List) == 0 && v.Normalizer() != ""
}

// apiMayDemand reports whether a nested attribute may be Optional only in name. Code that leaves it out of a request
// shows that the API can do without it.
func apiMayDemand(p *Pass, attr *schemaindex.Attribute) bool {
	inSingleBlock := attr.Parent.Block && attr.Parent.Nesting == schemaindex.SingleNested // where nothing can be Required
	omitted := p.Flow.Create != nil && slices.ContainsFunc(p.Flow.Create.UsesOf(attr), flow.Use.SeesNull)
	return !attr.Parent.IsRoot() && (inSingleBlock || !omitted)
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
