package explain

import (
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// This file blames what has a say in a plan: defaults, modifiers, ModifyPlan and custom types.

const promising = schemaindex.Keeping | schemaindex.MayChangePlan

// hasPromise reports whether the plan may have a value for an attribute that is not configured.
func hasPromise(attr *schemaindex.Attribute) bool {
	return attr.InLineage(func(at *schemaindex.Attribute) bool {
		return at.Default != nil || at.Modifier(promising) != nil || at.ModifyPlan.IsValid()
	})
}

// blamePromises blames what put a value into the plan that the apply then did not keep.
func (q *inquiry) blamePromises() {
	planned := q.problem.Before
	if q.attr.IsRoot() {
		return
	}
	if q.attr.Computed.IsFalse() && q.attr.Optional.IsTrue() && planned.Class == tfoutput.Null && q.problem.After.Class == tfoutput.Filled {
		q.suspect(leadsThere-nudge, q.declarationOf(q.attr), nil, "%s is not Computed, so the provider may not fill it in", nameOf(q.attr))
	}
	if q.attr.Computed.IsFalse() && !q.hidesAttribute() {
		return
	}
	w := leadsThere - nudge
	if q.attr.Configurable().IsFalse() || planned.Class == tfoutput.Null {
		w = possible - nudge // it cannot have come from the configuration
	}
	q.blamePlanners(w, planned)
}

// blamePlan explains a plan that is invalid, or that is another when it is made again during the apply.
func (q *inquiry) blamePlan() {
	q.blamePlanners(possible, q.problem.After)
	if q.problem.Kind == tfoutput.InconsistentFinalPlan {
		q.blamePlanners(possible, q.problem.Before)
	}
	for attr := range q.attr.Lineage() {
		q.Flow.Try(func() { q.blameCustomType(attr) })
	}
}

// blameReplanning blames what makes a plan differ from a state that is as it should be.
func (q *inquiry) blameReplanning() {
	planned := q.problem.After
	q.blamePlanners(possible-nudge, planned)
	attr := q.attr
	switch {
	case attr.IsRoot():
	case planned.Class == tfoutput.Unknown && attr.Computed.IsTrue() && attr.Modifier(schemaindex.Keeping) == nil:
		q.suspect(contributes, q.declarationOf(attr), nil, "%s is Computed and nothing keeps its value, so any other change makes it unknown", nameOf(attr))
	case planned.Class == tfoutput.Null && attr.Computed.IsFalse() && q.problem.Change == tfoutput.Replaced:
		q.suspect(leadsThere-nudge, q.declarationOf(attr), nil, "%s is not Computed, so every plan takes out what Read filled in", nameOf(attr))
	}
}

// blamePlanners blames whatever can plan a value for the attribute, or for one that the output hides.
func (q *inquiry) blamePlanners(w weight, planned tfoutput.Value) {
	if q.problem.Change != tfoutput.Replaced && q.problem.Change != tfoutput.Unstated || len(q.members) > 0 {
		planned = tfoutput.Value{}
	}
	for _, m := range q.Flow.Methods(flow.Planning) {
		q.Flow.Try(func() { q.blamePlanner(w, m, q.attr, planned) })
	}
	for owner := range q.attr.Lineage() {
		q.blameDeclared(w, owner, planned)
	}
	if q.problem.Change == tfoutput.Replaced && q.problem.Kind == tfoutput.InconsistentResult {
		return
	}
	for inner := range q.attr.Descendants() { // an error about a set, or about an object as a whole, names none of these
		first := len(q.leads)
		q.blameDeclared(w-2*nudge, inner, tfoutput.Value{})
		for _, m := range q.Flow.Methods(flow.Planning) {
			q.Flow.Try(func() { q.blamePlanner(w-nudge, m, inner, tfoutput.Value{}) })
		}
		q.attribute(first, inner)
	}
}

func (q *inquiry) blamePlanner(w weight, m *flow.Method, attr *schemaindex.Attribute, planned tfoutput.Value) {
	for _, v := range replanned(m, attr) {
		isExact := v.Attribute == attr
		if isExact && (!mayBe(m.Scenario, v, planned) || v.IsOwn() && v.Echoes(flow.Plan)) {
			continue
		}
		w := w
		switch {
		case isExact && mustBe(v, planned), q.problem.Kind == tfoutput.InconsistentFinalPlan && (v.Origin().HasClock() || v.Origin().HasReply()):
			w += 3 * nudge
		case !isExact:
			w -= 2 * nudge
		}
		q.suspect(w, q.statementOf(v), m, "%s", describeValue(v, attr))
		if m.Owner != nil {
			q.suspect(w-4*nudge, m.Span, nil, "this modifier can change the plan of %s", nameOf(attr))
		}
	}
}

// blameDeclared blames an attribute's default and its stock modifiers, and its own where their code tells nothing.
func (q *inquiry) blameDeclared(w weight, owner *schemaindex.Attribute, planned tfoutput.Value) {
	if owner != q.attr && q.attr.Within(owner) {
		w -= nudge
	}
	switch value := owner.DefaultScalar(); {
	case owner.Default == nil || planned.Class == tfoutput.Unknown:
	case value == nil || scalarOf(planned) == nil || value == scalarOf(planned):
		q.suspect(w, placeOf(owner.Default), nil, "this default is planned for %s when the configuration has none", nameOf(owner))
	}
	for _, modifier := range slices.Concat(owner.Modifiers.List, owner.ElementModifiers.List) {
		switch name := cmp.Or(modifier.Name, "this modifier"); {
		case modifier.Effect&schemaindex.Keeping != 0 && planned.Class != tfoutput.Unknown:
			q.suspect(w, placeOf(modifier), nil, "%s plans that %s stays as it is in the prior state", name, nameOf(owner))
		case modifier.Effect&schemaindex.MayChangePlan != 0:
			q.suspect(w-4*nudge, placeOf(modifier), nil, "%s can change the plan of %s", name, nameOf(owner))
		}
	}
}

// blameCustomType blames the methods through which the framework passes every planned value.
func (q *inquiry) blameCustomType(attr *schemaindex.Attribute) {
	if attr.Type == nil || attr.Type.Custom == nil {
		return
	}
	flaws := q.Flow.CustomFlaws(attr)
	loss, lost := flaws.Null, "a null"
	if q.problem.Before.Class == tfoutput.Unknown {
		loss, lost = flaws.Unknown, "an unknown"
	}
	if before := q.problem.Before.Class; before == tfoutput.Null || before == tfoutput.Unknown {
		q.suspect(evident, loss.FromBase.Or(loss.FromTerraform), nil, "the custom type of %s turns %s into a known value", nameOf(attr), lost)
	}
	q.suspect(leadsThere, attr.Field("CustomType").Span, nil, "every value of %s passes through this custom type", nameOf(attr))
}
