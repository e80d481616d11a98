package rules

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "nested-state-null",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "UseStateForUnknown is on an attribute of an object that an update can add.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `Since framework v1.15.1, ´UseStateForUnknown´ keeps the prior value even when that is null. An element that is added to a list
or map, or an optional object that is set later, has no prior values. So its attribute is planned as null, and the apply fails
when Update gives it a value. For an Optional attribute, which Update may well leave null, this is a hint.`,
		Bad: `
"rule": schema.SingleNestedAttribute{
	Optional: true,
	Attributes: map[string]schema.Attribute{
		"port": schema.Int64Attribute{Required: true},
		"id": schema.StringAttribute{
			Computed:      true,
			PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
		},
	},
},`,
		Good: `
"rule": schema.SingleNestedAttribute{
	Optional: true,
	Attributes: map[string]schema.Attribute{
		"port": schema.Int64Attribute{Required: true},
		"id": schema.StringAttribute{
			Computed:      true,
			PlanModifiers: []planmodifier.String{stringplanmodifier.UseNonNullStateForUnknown()},
		},
	},
},`,
		Fix: `Uses ´UseNonNullStateForUnknown´, which the framework has since v1.17.0, also for the object's other attributes that only the provider sets.
In a list that mends appending only: an element inserted before others still gets its neighbour's value, which a map avoids.`,
	},
	Check: func(p *Pass) {
		together := map[*schemaindex.Attribute][]*schemaindex.Attribute{} // by what is added, since each of them fails that update
		for attr := range p.Type.Attributes() {
			keeper := attr.Modifier(schemaindex.KeepsState)
			if keeper == nil || attr.HoldingSet() != nil || attr.Modifiers.Open || attr.Modifier(schemaindex.MayChangePlan|schemaindex.UnknownIfChanged) != nil {
				continue
			}
			if !attr.Computed.IsTrue() || !attr.HasDefault.IsFalse() || !p.Shows(keeper.Entry) {
				continue
			}
			parent, verdict := addedParent(p, attr)
			if !verdict.Holds() || !planAddition(p, parent, attr).IsNull(attr).IsTrue() || !getsValue(p, attr) {
				continue
			}
			// An argument is often Computed only for import, and stays null when it is not configured.
			verdict = verdict.Assuming(flow.APIFillsItIn.Saying(attr.Key, "Update gives %q a value", attr.Path())).
				AssumingIf(lifecycle.CodeMayPlan(attr), flow.CodeLeavesPlan).AssumingIf(!attr.Optional.IsFalse(), flow.APIDerivesIt)
			f := p.ReportIf(verdict, keeper.Entry, attr, "%q is planned as null when an update adds %s, so the apply fails if it gets a value", attr.Path(), describeAddition(parent)).
				Relate(attr.Key, "the attribute").Relate(parent.Key, "this can be added in place")
			if p.Fixes.HasFramework(lifecycle.KeepsNonNullSince) {
				together[parent] = append(together[parent], attr)
				f.Offer(func(r *hints.Remedies) { fixes.KeepNonNull(attr, together[parent])(r) })
			}
		}
	},
})

func describeAddition(parent *schemaindex.Attribute) string {
	if parent.IsCollection() {
		return `an element to "` + parent.Path() + `"`
	}
	return `"` + parent.Path() + `"`
}

// planAddition plans an update that sets an object which was null, or adds an element to a collection, and leaves
// out an attribute within it.
func planAddition(p *Pass, parent, attr *schemaindex.Attribute) *lifecycle.Plan {
	addition := lifecycle.Addition
	if holdsMany(parent) {
		addition.Stored = lifecycle.ElementAdded
	}
	situation := lifecycle.Situation{WithoutCode: true}.With(parent, addition).With(attr, lifecycle.Given{Config: lifecycle.Unset})
	return lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(situation)
}

func holdsMany(attr *schemaindex.Attribute) bool {
	return attr.IsCollection() && !attr.AtMostOneElement()
}

// addedParent returns the object or collection above attr to which an update can most surely add one of attr.
func addedParent(p *Pass, attr *schemaindex.Attribute) (parent *schemaindex.Attribute, verdict flow.Verdict) {
	if !attr.Parent.Configurable().IsTrue() {
		return nil, flow.Verdict{} // the framework skips the modifiers below an unknown parent
	}
	for at := range attr.Parent.Lineage() {
		if v := addedInPlace(p, at, attr); v.SurerThan(verdict) {
			parent, verdict = at, v
		}
	}
	return parent, verdict
}

// addedInPlace tells whether an update can set an object that was null, or add an element to a collection,
// and leave out an attribute within it.
func addedInPlace(p *Pass, parent, attr *schemaindex.Attribute) flow.Verdict {
	if (parent.MustBeSet() || parent.HasDefault.IsTrue()) && !holdsMany(parent) {
		return flow.Verdict{}
	}

	update := p.Flow.During(flow.Updating)
	addition := []flow.Circumstance{flow.Added(parent), leftOut(attr)}
	if !holdsMany(parent) {
		addition = append(addition, update.Input(flow.State, parent).IsNull())
	}
	verdict := update.Reaches(addition...)
	for _, added := range append([]*schemaindex.Attribute{parent}, parent.Children...) {
		switch {
		case added != parent && !added.Required.IsTrue() && !added.HasDefault.IsTrue():
		case lifecycle.ForcesReplacement(added).IsTrue():
			return flow.Verdict{}
		case !setFreely(p, added):
			verdict = verdict.Assuming(flow.CodeLeavesPlan)
		}
	}
	return verdict
}

// setFreely reports whether giving a value to an attribute that was null certainly forces no replacement.
func setFreely(p *Pass, attr *schemaindex.Attribute) bool {
	for at := range attr.Lineage() {
		replaces := func(m *schemaindex.Call) bool {
			return m.Effect&schemaindex.Replacing != 0 && !p.Flow.SparesNull(at, m)
		}
		if at.Gap != nil || at.MayReplace.IsValid() || at.Modifiers.Open || at.ElementModifiers.Open ||
			slices.ContainsFunc(slices.Concat(at.Modifiers.List, at.ElementModifiers.List), replaces) {
			return false
		}
	}
	return true
}

// getsValue reports whether Update may give a value to an attribute that is planned as null.
func getsValue(p *Pass, attr *schemaindex.Attribute) bool {
	update := p.Flow.Update
	if update == nil || lifecycle.CodeMayPlan(attr) {
		return true
	}
	added := update.Given(update.Input(flow.Plan, attr).IsNull())
	for parent := range attr.Parent.Lineage() {
		added = added.Given(flow.Set(parent))
	}
	return slices.ContainsFunc(added.Values(attr), mayBeOwnValue)
}
