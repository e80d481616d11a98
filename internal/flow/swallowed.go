package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Where a method refuses a configuration, a path that swallows an error may be the only one to succeed. That does not
// make the configuration its cause. This file tells such an error from one that the method expects, as it does when it
// looks a name up to see that it is free.

// SucceedsAsExpected is that the method succeeds, and that no error but those which it expects decides this.
var SucceedsAsExpected Circumstance = question(func(m *Method) cond.Cond {
	logic, succeeds := m.logic(), m.run.Succeeds()
	for atom, fails := range logic.Atoms(succeeds) {
		if call := failingCall(atom); call != nil && logic.Possible(succeeds, call.When, fails.Not()) {
			succeeds = logic.And(succeeds, fails.Not())
		}
	}
	return succeeds
})

// failingCall returns the call whose error an atom tests, or nil.
func failingCall(atom cond.Atom) *interp.External {
	if u, isValue := atom.About.(*interp.Undetermined); isValue && u.Error {
		return u.Call
	}
	return nil
}

// expectsFailure reports whether the method cannot succeed once the call at the place of another has gone well.
func (m *Method) expectsFailure(other *interp.External) bool {
	logic, succeeds := m.logic(), m.run.Succeeds()
	for atom, fails := range logic.Atoms(succeeds) {
		if call := failingCall(atom); call != nil && call.Site == other.Site && !logic.Possible(succeeds, call.When, fails.Not()) {
			return true
		}
	}
	return false
}

// swallowedErrors returns the calls that must fail for a replay to succeed, and to end as claimed, although the
// method does not expect them to. A scenario that takes success for granted hides them from its other assumptions.
func (c *claim) swallowedErrors(replay *Method, given, outcome cond.Cond) (all []Assumption) {
	logic, succeeds := replay.logic(), replay.run.Succeeds()
	errors, noneFails := map[cond.Atom]bool{}, cond.True
	for atom, fails := range logic.Atoms(succeeds) {
		if atom.Class != cond.Failure && failingCall(atom) != nil {
			errors[atom], noneFails = true, logic.And(noneFails, fails.Not())
		}
	}
	if len(errors) == 0 || logic.Possible(succeeds, noneFails) || logic.Possible(given, outcome, noneFails) {
		return nil
	}
	fewestErrors := func(atom cond.Atom, holds bool) int {
		if holds && errors[atom] {
			return 1
		}
		return 0
	}
	for _, l := range logic.Cheapest(logic.And(given, outcome), fewestErrors) {
		if l.Holds && errors[l.Atom] && !c.scenario.method.expectsFailure(failingCall(l.Atom)) {
			all = append(all, replay.assumptionOf(l))
		}
	}
	return all
}
