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
	return v.AssumingIf(c.needsUnlistedKind(config), otherKindExists)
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
		u, isValue := atom.About.(*interp.Undetermined)
		if !isValue || op != "==" || text == "" {
			continue
		}
		if in, isInput := u.Tag.(*runner.Input); isInput && !seen[test{in.Attribute, text}] {
			seen[test{in.Attribute, text}] = true
			cases[in.Attribute] = append(cases[in.Attribute], paths(holds))
		}
	}
	return cases
}
