package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// IsDefensive reports whether a scenario is only there in case of what should not happen: no call to the API fails, and
// yet one gives nil for its whole result, or the method fails over something other than its configuration.
func (s Scenario) IsDefensive() bool {
	m := s.method
	logic, callFails, resultsAreThere := m.logic(), cond.False, cond.True
	for atom, holds := range logic.Atoms(s.paths()) {
		u, isValue := atom.About.(*interp.Undetermined)
		if !isValue || u.Call == nil {
			continue
		}
		present, asks := interp.Presence(atom, holds)
		switch {
		case atom.Class == cond.Failure:
			callFails = logic.Or(callFails, logic.And(holds, u.Call.When))
		case asks && u.Call.Remote && !u.Part:
			resultsAreThere = logic.And(resultsAreThere, present)
		}
	}
	byConfiguration := logic.Forced(s.paths(), resultsAreThere, func(atom cond.Atom) bool { return atom.Class == cond.Opaque && m.testedArgument(atom) == nil })
	return !s.May(paths(callFails)) && !s.May(Succeeds, paths(resultsAreThere)) && byConfiguration == cond.False
}
