package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file reports the arguments that do not survive an apply or a refresh.

// A breach is how one method changes one argument. The zero breach does not hold.
type breach struct {
	values  []flow.Value // that take the argument's place, or that of its object
	verdict flow.Verdict
	problem string // a format for the argument's path
	kind    fixes.Breach
}

// site returns where the breach is made. A field that some paths leave out has no place of its own, so the assignment
// that they skip stands for it.
func (b breach) site() workspace.Span {
	v := b.values[0]
	if b.kind == fixes.Blanked && !v.Assigned.IsValid() {
		for _, other := range v.Method.Values(v.Attribute) {
			if other.IsOwn() && other.Assigned.IsValid() {
				return other.Site()
			}
		}
	}
	return v.Site()
}

// isInvalidPlan reports whether the breach is ModifyPlan's, and invalid-plan has a warning or an error for it.
func (b breach) isInvalidPlan() bool {
	v := b.values[0]
	if v.Method.Phase != flow.Planning || v.Echoes(flow.Plan) {
		return false
	}
	whenUnset, whenSet := invalidity(v)
	return whenUnset.SurerThan(flow.Advice) || whenSet.SurerThan(flow.Advice)
}

var breachConsequences = map[flow.Phase]string{
	flow.Creating:  "Terraform reports an inconsistent result",
	flow.Updating:  "Terraform reports an inconsistent result",
	flow.Planning:  "Terraform rejects the plan",
	flow.Reading:   "the next plan shows a change",
	flow.Importing: "the next plan shows a change",
}

var symptoms = map[fixes.Breach]hints.Symptom{
	fixes.Filled:    hints.FillsNull,
	fixes.Blanked:   hints.LosesBlank,
	fixes.Dropped:   hints.LosesValue,
	fixes.Replaced:  hints.ChangesValue,
	fixes.Respelled: hints.ChangesValue,
}

// reportBreaches makes one finding for each argument of a resource in whose round trips judge finds a breach.
func reportBreaches(p *Pass, judge func(*Pass, flow.RoundTrip) breach, methods ...*flow.Method) {
	if p.Type.Kind != schemaindex.Resource {
		return
	}
	var attrs []*schemaindex.Attribute
	breaches := map[*schemaindex.Attribute][]breach{}
	for _, m := range flow.Present(methods...) {
		for _, trip := range m.RoundTrips() {
			if b := judge(p, trip); b.verdict.Holds() && !b.isInvalidPlan() {
				if breaches[trip.Attribute] == nil {
					attrs = append(attrs, trip.Attribute)
				}
				breaches[trip.Attribute] = append(breaches[trip.Attribute], b)
			}
		}
	}
	// Code that serves attributes of one name in several objects makes one mistake, and one trigger is enough for it.
	// Validation or a replacement may still keep one of them from that code.
	type mistake struct {
		name string
		site workspace.Span
	}
	shownFor := map[mistake]*schemaindex.Attribute{}
	for _, attr := range attrs {
		all := breaches[attr]
		slices.SortStableFunc(all, func(a, b breach) int { return cmp.Compare(b.verdict.Certainty, a.verdict.Certainty) })
		leader := shownFor[mistake{attr.Name, all[0].site()}]
		if leader == nil || p.mayAddTo(p.byKey[leader], all[0].verdict) || !all[0].verdict.HasCandidate() {
			leader = attr
		}
		reportBreachesOf(p, attr, leader, all)
		if f := p.byKey[leader]; f != nil && f.Trigger != nil {
			shownFor[mistake{attr.Name, f.Span}] = leader
		}
	}
}

// reportBreachesOf adds an attribute's breaches to the finding about a leader, which is usually that attribute. The first
// of a finding's breaches heads it, and chooses the fixes. They mend all that are like it.
func reportBreachesOf(p *Pass, attr, leader *schemaindex.Attribute, all []breach) {
	if leader != attr {
		p.byKey[leader].Relate(attr.Key, "the attribute")
	}
	for _, b := range all {
		method, site := b.values[0].Method, b.site()
		message := fmt.Sprintf("%s "+b.problem+", so %s", method.Name, attr.Path(), breachConsequences[method.Phase])
		f, first := p.ReportCase(leader, b.verdict, attr, hints.Occurrence{Span: site, Attribute: attr.Path(), Via: method.Name, Message: message})
		if !first {
			f.Relate(site, "%s does so too", method.Name)
			continue
		}
		f.Symptom = symptoms[b.kind]
		var alike []flow.Value
		for _, other := range all {
			if other.kind == b.kind {
				alike = append(alike, other.values...)
			}
		}
		f.Relate(attr.Key, "the attribute").Offer(p.Fixes.MendRoundTrip(b.kind, attr, alike))
	}
}

// apiMayDemand reports whether a nested attribute may be Optional only in name. Code that leaves it out of a request
// shows that the API can do without it, and so does an object in which the author has made others Required.
func apiMayDemand(p *Pass, attr *schemaindex.Attribute) bool {
	parent := attr.Parent
	if parent.IsRoot() || slices.ContainsFunc(parent.Children, func(sibling *schemaindex.Attribute) bool { return sibling.Required.IsTrue() }) {
		return false
	}
	inSingleBlock := parent.Block && parent.Nesting == schemaindex.SingleNested // where Required makes the block required too
	createTestsForNull := p.Flow.Create != nil && slices.ContainsFunc(p.Flow.Create.UsesOf(attr), flow.Use.SeesNull)
	return inSingleBlock || !createTestsForNull
}
