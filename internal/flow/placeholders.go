package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// A trigger's values are made up. This file keeps a verdict from resting on those that nobody can configure.

var (
	otherValuesPass = usually("the provider accepts these arguments with some other values")
	apiTakesValue   = usually("the API accepts the trigger's value for an argument that the code tests")
	otherKindExists = perhaps("an argument can have a value besides those that the code has cases for")
)

// despitePlaceholders returns what is left of the verdict on a candidate once its made-up values are doubted. The exact
// replay had those values in every call, and the verdict is from one with some slack.
func (c *claim) despitePlaceholders(v Verdict, candidate runner.Candidate, exact runner.Replay, slack runner.Slack) Verdict {
	m := c.scenario.method
	if slack == runner.InEarlierCalls && v.SurerThan(Advice) { // the method still had the values that do not get to it
		if loose := c.judge(candidate.Replay(runner.Everywhere)); v.SurerThan(loose) {
			v = loose.or(Advice)
		}
	}
	if !v.SurerThan(Advice) {
		return v
	}
	config := candidate.Configs[trigger.After]
	// What goes wrong while a value is pending does so whether or not that is refused once it is known.
	if exact.Refused && !config.HasPending() && !m.logic().RefusesSimplest(exact.StoppedAt) {
		v = v.Assuming(otherValuesPass.Saying(exact.StoppedAt.Or(m.Span), "%s", otherValuesPass.clause))
	}
	return v.AssumingIf(c.needsUnlistedKind(config), otherKindExists).AssumingIf(v.IsProven() && c.needsOddValue(config), apiTakesValue)
}

// needsOddValue reports whether the method succeeds as claimed only because of how a made-up value fares in a test, as
// one without a prefix does, or a blank. Nothing shows that the API takes such a value.
func (c *claim) needsOddValue(config trigger.Config) bool {
	m := c.scenario.method
	logic, given, outcome := m.logic(), c.scenario.paths(), AllOf(c.outcome...).in(m)
	isOdd := func(atom cond.Atom) bool {
		attr := m.testedArgument(atom)
		if attr == nil || !config.Has(attr) || attr.Constraints().Has(schemaindex.OneOf) {
			return false
		}
		_, _, withConstant := interp.Comparison(atom)
		u := atom.About.(*interp.Undetermined)
		return !withConstant || u.Tag == nil || interp.IsZero(config.Value(attr))
	}
	return m.Phase > Planning && logic.Possible(given, outcome, m.run.Succeeds()) && !logic.CanForce(outcome, given, isOdd)
}

// testedArgument returns the string or number whose configured value is all that an atom is about, or nil.
func (m *Method) testedArgument(atom cond.Atom) *schemaindex.Attribute {
	u, isValue := atom.About.(*interp.Undetermined)
	if !isValue || atom.Class == cond.Failure {
		return nil
	}
	origin := m.origin(u.Taint)
	inputs := origin.Inputs()
	if len(inputs) != 1 || inputs[0].Source > Plan && m.Phase != Reading || origin.HasReply() {
		return nil
	}
	if attr := inputs[0].Attribute; attr.Type != nil && (attr.Type.Kind == schemaindex.String || attr.Type.Kind.IsNumber()) {
		return attr
	}
	return nil
}

// needsUnlistedKind reports whether the claim holds only if an argument has none of the several strings that the method
// has cases for, while the API or a validator that is not understood may know of no other.
func (c *claim) needsUnlistedKind(config trigger.Config) bool {
	m := c.scenario.method
	logic, claimed := m.logic(), c.scenario.Given(c.outcome...)
	needed := claimed.paths()
	for attr, cases := range m.casesIn(needed) {
		value := config.Value(attr)
		if len(cases) < 2 || value == nil || claimed.May(Set(attr), AnyOf(cases...)) {
			continue
		}
		constraints := attr.Constraints()
		apiMayRefuse := m.Phase > Planning && !constraints.Has(schemaindex.OneOf) && logic.Possible(needed, m.run.Succeeds())
		if apiMayRefuse || !constraints.Accepts(value).IsTrue() {
			return true
		}
	}
	return false
}

// casesIn returns, for each argument, the tests in a condition of whether it is some string other than "".
func (m *Method) casesIn(c cond.Cond) map[*schemaindex.Attribute][]paths {
	type test struct {
		attr *schemaindex.Attribute
		text string
	}
	cases, seen := map[*schemaindex.Attribute][]paths{}, map[test]bool{}
	for atom, holds := range m.logic().Atoms(c) {
		op, operand, _ := interp.Comparison(atom)
		text, _ := operand.(string)
		if op != "==" || text == "" {
			continue
		}
		if attr := m.testedArgument(atom); attr != nil && !seen[test{attr, text}] {
			seen[test{attr, text}], cases[attr] = true, append(cases[attr], paths(holds))
		}
	}
	return cases
}
