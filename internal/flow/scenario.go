package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A Scenario is some of the paths through one method.
type Scenario struct {
	method *Method
	given  []cond.Cond    // all hold. They are kept apart, since most questions are quicker to answer so.
	terms  []Circumstance // the same, as a replay can be asked about them
}

// Given narrows the scenario to where all the circumstances hold.
func (s Scenario) Given(all ...Circumstance) Scenario {
	s.given, s.terms = slices.Grow(slices.Clip(s.given), len(all)), slices.Concat(s.terms, all)
	for _, c := range all {
		s.given = append(s.given, c.in(s.method))
	}
	return s
}

func (s Scenario) paths() cond.Cond { return s.method.logic().All(s.given...) }

// May reports whether the circumstances can all hold at once in the scenario.
func (s Scenario) May(all ...Circumstance) bool {
	conds := append(make([]cond.Cond, 0, 8), s.given...)
	for _, c := range all {
		conds = append(conds, c.in(s.method))
	}
	return len(conds) == 0 || s.method.logic().Possible(conds[0], conds[1:]...)
}

// Always reports whether a circumstance holds on every path of the scenario.
func (s Scenario) Always(c Circumstance) bool { return !s.May(Not(c)) }

// Shows tells whether the circumstances come about. It is Proven if some configuration, with some calls failing,
// brings them about whichever way the code that is not understood goes.
func (s Scenario) Shows(all ...Circumstance) Verdict {
	return s.judge(claim{outcome: all, beyondControl: cond.Opaque.Has, otherwise: Doubtful})
}

// Forces is like Shows, but the configuration alone must bring them about, whichever calls fail.
func (s Scenario) Forces(all ...Circumstance) Verdict {
	return s.judge(claim{outcome: all, beyondControl: (cond.Opaque | cond.Failure).Has, otherwise: Doubtful})
}

// Reaches is like Shows, for code that is wrong whenever it runs. While no call fails, a path on which the method
// objects to something else does not count against it. One that hangs on a reply is Likely: the author wrote that
// branch to be taken.
func (s Scenario) Reaches(all ...Circumstance) Verdict {
	return s.Given(AnyOf(Succeeds, someCallFails, AllOf(all...))).judge(claim{outcome: all, beyondControl: cond.Opaque.Has, otherwise: Likely})
}

// judge gives the verdict of the run on all paths, and keeps the claim for a replay.
func (s Scenario) judge(c claim) Verdict {
	c.scenario = s
	return Verdict{Certainty: c.certainty(s.paths(), s.method), claim: &c}
}

// Values returns what the method may leave in an attribute when it succeeds in the scenario. An undetermined object
// that may hold the attribute stands in for it.
func (s Scenario) Values(attr *schemaindex.Attribute) []Value {
	s = s.Given(Succeeds)
	return where(s.method.standingFor(attr), func(v Value) bool { return s.May(v) })
}

// HasValue reports whether any of Values passes a test. It spares asking on which paths the others are left.
func (s Scenario) HasValue(attr *schemaindex.Attribute, test func(Value) bool) bool {
	return slices.ContainsFunc(s.method.standingFor(attr), func(v Value) bool { return test(v) && s.May(Succeeds, v) })
}

// DependsOn reports whether an attribute has any part in deciding that the scenario comes about.
func (s Scenario) DependsOn(attr *schemaindex.Attribute) bool {
	return s.method.logic().DependsOn(s.paths(), attr)
}

// DependsOnValue is like DependsOn, but asks about more than whether the attribute is null, unknown or changed.
func (s Scenario) DependsOnValue(attr *schemaindex.Attribute) bool {
	concerns := s.method.logic().Concerns(attr)
	for atom := range s.method.logic().Atoms(s.paths()) {
		if concerns(atom) && !runner.IsPresence(atom) {
			return true
		}
	}
	return false
}

// allElseEqual reports whether the scenarios can each come about with nothing changed between them but one attribute.
func (s Scenario) allElseEqual(attr *schemaindex.Attribute, others ...Scenario) bool {
	logic := s.method.logic()
	rest := func(s Scenario) cond.Cond { return logic.Forget(s.paths(), logic.Owns(attr)) }
	return logic.Possible(rest(s), each(others, rest)...)
}
