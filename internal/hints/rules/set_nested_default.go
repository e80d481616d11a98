package rules

import (
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

var _ = register(Rule{
	Name:     "set-nested-default",
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "An attribute of a set's elements has UseStateForUnknown, or a Default beside another Computed attribute.",
		Error:   "Provider produced inconsistent result after apply",
		Why: `The framework finds an element's configuration by the element's value, which stops matching once a Computed attribute has
been filled in. With two defaults, the next plan turns a configured value into the default. With a default and another Computed
attribute, that one is planned as null. One default alone works, unless it sits in an inner collection.

´UseStateForUnknown´ pairs elements with prior ones by position, so a changed element inherits another's value. Unchanged
elements keep their Computed values without it.`,
		Bad: `
"rules": schema.SetNestedAttribute{
	Optional: true,
	NestedObject: schema.NestedAttributeObject{
		Attributes: map[string]schema.Attribute{
			"id":       schema.StringAttribute{Computed: true},
			"protocol": schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("tcp")},
		},
	},
},`,
		Good: `
"rules": schema.MapNestedAttribute{
	Optional: true,
	NestedObject: schema.NestedAttributeObject{
		Attributes: map[string]schema.Attribute{
			"id":       schema.StringAttribute{Computed: true},
			"protocol": schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("tcp")},
		},
	},
},`,
		Fix: `Removes ´UseStateForUnknown´. For a Default, it makes the set a list, unless code was written for the set, or a method fills it from
the API, whose order may differ. The editor also offers a map. By hand: apply the default in Create and Update instead.`,
	},
	Check: func(p *Pass) {
		for set := range p.Type.Attributes() {
			if set.Nesting == schemaindex.SetNested && set.HoldingSet() == nil && set.Configurable().IsTrue() {
				checkDefaultsInSet(p, set)
				checkKeepersInSet(p, set)
			}
		}
	},
})

// plannedMembers returns the attributes of a set's elements that the framework plans one by one: those whose parent
// a configuration can set.
func plannedMembers(set *schemaindex.Attribute, test func(*schemaindex.Attribute) bool) (members []*schemaindex.Attribute) {
	for attr := range set.Descendants() {
		if attr.Computed.IsTrue() && attr.Parent.Configurable().IsTrue() && test(attr) {
			members = append(members, attr)
		}
	}
	return members
}

func checkDefaultsInSet(p *Pass, set *schemaindex.Attribute) {
	defaulted := plannedMembers(set, func(a *schemaindex.Attribute) bool { return a.HasDefault.IsTrue() })
	if len(defaulted) == 0 {
		return
	}
	attr := defaulted[0]
	others := plannedMembers(set, func(a *schemaindex.Attribute) bool { return !a.Within(attr) && !attr.Within(a) })
	undefaulted := slices.IndexFunc(others, func(a *schemaindex.Attribute) bool { return !a.HasDefault.IsTrue() })
	report := func(verdict flow.Verdict, format string, other *schemaindex.Attribute) *hints.Finding {
		return p.ReportIf(verdict.AssumingIf(lifecycle.CodeMayPlan(attr), flow.CodeLeavesPlan), fieldSpan(attr, "Default"), attr, format, attr.Path(), other.Path())
	}
	var f *hints.Finding
	create := p.Flow.During(flow.Creating)
	switch overridden := setsOneOnly(create, defaulted); {
	case overridden.Holds():
		f = report(overridden, "%q is one of several defaults in the elements of the set %q, so a plan can replace a configured value with its default", set)
	case undefaulted >= 0:
		other := others[undefaulted]
		verdict := create.Reaches(leftOut(attr), leftOut(other)).Assuming(flow.APIFillsItIn.Saying(other.Key, "Create gives %q a value", other.Path())).
			AssumingIf(!mayFillIn(p.Flow.Create, other), flow.APIDerivesIt)
		f = report(verdict, "%q has a Default in the elements of a set, so the Computed %q beside it is planned as null, and the apply fails if it gets a value", other)
	case attr.HoldingCollection() != set:
		verdict := create.Reaches(flow.Reached(attr), flow.Set(attr)).Assuming(flow.BranchIsTaken.Saying(attr.Key, "another element of %q leaves it out", attr.Parent.Path()))
		f = report(verdict, "%q has a Default in a collection inside the set %q, so a plan can replace a configured value with its default", set)
	default:
		return
	}
	f.Occurs(hints.Occurrence{Span: f.Span}).Relate(set.Key, "the set").Offer(p.Fixes.OrderElements(set)).Offer(p.Fixes.SetToMap(set))
	for _, other := range others {
		message := fmt.Sprintf("%q is Computed beside a Default in the elements of the set %q, so it is planned as null or as its default whatever it should be", other.Path(), set.Path())
		f.Occurs(hints.Occurrence{Span: fieldSpan(other, "Default"), Attribute: other.Path(), Message: message})
		f.Relate(fieldSpan(other, "Default"), "%q is also Computed", other.Path())
	}
}

// mayFillIn reports whether a method may save a value of its own in an attribute that is left out.
func mayFillIn(m *flow.Method, attr *schemaindex.Attribute) bool {
	return m == nil || slices.ContainsFunc(m.Given(leftOut(attr)).Values(attr), mayBeOwnValue)
}

// setsOneOnly tells whether a configuration can set one of several attributes, and leave another to its default,
// while core still matches the element with the stored one.
func setsOneOnly(create *flow.Method, defaulted []*schemaindex.Attribute) flow.Verdict {
	for i := range defaulted {
		set, other := defaulted[i], defaulted[(i+1)%len(defaulted)]
		if other == set || lifecycle.DefaultSpoilsMatch(other) || bringsReadOnlyIntoInnerSet(set) {
			continue
		}
		configured := []flow.Circumstance{flow.Reached(set), flow.Set(set), leftOut(other)}
		for _, third := range defaulted {
			if lifecycle.DefaultSpoilsMatch(third) && (set.Within(third.Parent) || other.Within(third.Parent)) {
				configured = append(configured, flow.Set(third))
			}
		}
		if verdict := create.Reaches(configured...).Replayed(); verdict.Holds() {
			return verdict
		}
	}
	return flow.Verdict{}
}

// bringsReadOnlyIntoInnerSet reports whether setting an attribute needs an element of an inner set that the API adds to.
func bringsReadOnlyIntoInnerSet(attr *schemaindex.Attribute) bool {
	isReadOnly := func(a *schemaindex.Attribute) bool { return a.Configurable().IsFalse() }
	return lifecycle.InInnerSet(attr) && len(plannedMembers(attr.HoldingSet(), isReadOnly)) > 0
}

func checkKeepersInSet(p *Pass, set *schemaindex.Attribute) {
	kept := plannedMembers(set, func(a *schemaindex.Attribute) bool {
		return a.Modifier(schemaindex.Keeping) != nil && a.HasDefault.IsFalse()
	})
	if !slices.ContainsFunc(kept, func(a *schemaindex.Attribute) bool { return p.Shows(a.Modifier(schemaindex.Keeping).Entry) }) {
		return
	}
	kept = slices.DeleteFunc(kept, func(a *schemaindex.Attribute) bool { return !isEverUnknown(p, a) })
	if len(kept) == 0 || changesInPlace(set, nil).IsFalse() {
		return
	}
	attr, keeper := kept[0], kept[0].Modifier(schemaindex.Keeping)
	const message = "%q has %s in the elements of a set, so a changed element is planned with another element's value"
	verdict := p.Flow.During(flow.Updating).Reaches(leftOut(attr), flow.Changed(set)).
		AssumingIf(lifecycle.CodeMayPlan(attr) || !changesInPlace(set, nil).IsTrue(), flow.CodeLeavesPlan).
		Assuming(flow.APIFillsItIn.Saying(attr.Key, "Update gives the changed element another %q", attr.Path()))
	f := p.ReportIf(verdict, keeper.Entry, attr, message, attr.Path(), keeper.Name).Occurs(hints.Occurrence{Span: keeper.Entry}).
		Relate(set.Key, "the set").Offer(p.Fixes.StopKeeping(kept...)).Offer(p.Fixes.SetToMap(set))
	for _, other := range kept[1:] {
		m := other.Modifier(schemaindex.Keeping)
		f.Occurs(hints.Occurrence{Span: m.Entry, Attribute: other.Path(), Message: fmt.Sprintf(message, other.Path(), m.Name)}).
			Relate(m.Entry, "%q has it too", other.Path())
	}
}

// isEverUnknown reports whether the framework may mark an attribute in a new element unknown, which is all that a keeper acts on.
func isEverUnknown(p *Pass, attr *schemaindex.Attribute) bool {
	creation := lifecycle.Situation{Creating: true}.With(attr, lifecycle.Given{Config: lifecycle.Unset})
	return !lifecycle.Of(p.Type, p.View.FrameworkVersion()).Plan(creation).IsUnknown(attr).IsFalse()
}
