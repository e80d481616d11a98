package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells what a resource's methods do about an object that has been deleted elsewhere.

// Removals returns the calls with which the method removes the resource from the state.
func (m *Method) Removals() []Write {
	return where(m.Writes(), func(w Write) bool { return w.Function == "RemoveResource" && w.Target == "resp.State" })
}

// SinglesOutAnswer reports whether a removal is made only for some particular answers of the API, or after a search, and
// not for just any failure or status.
func (w Write) SinglesOutAnswer() bool {
	m, logic := w.Method, w.Method.logic()
	ordinary, byStatus := w.when, false
	for atom, holds := range logic.Atoms(w.when) {
		u, ok := atom.About.(*interp.Undetermined)
		if !ok || atom.Class != cond.Opaque {
			continue
		}
		byStatus = byStatus || isStatus(u)
		if interp.AsksIfMatches(atom) {
			ordinary = logic.And(ordinary, holds.Not())
		}
	}
	fails := AnyOf(each(m.Calls(), Call.Failing)...)
	return ordinary == cond.False || !byStatus && !m.May(paths(ordinary), fails)
}

// Lookup returns the method's first call to the API that is given any of the request's values, and whose error is tested.
func (m *Method) Lookup() (Call, bool) {
	for _, call := range m.Calls() {
		if len(call.Takes.Inputs()) > 0 && m.May(call, call.Failing()) {
			return call, true
		}
	}
	return Call{}, false
}

// PastClient returns the call itself, unless it only gives a client. Then it is the first call on that client whose
// error is tested.
func (c Call) PastClient() Call {
	m := c.Method
	for _, x := range m.run.Remote() {
		receiver, undetermined := x.Receiver.(*interp.Undetermined)
		if !undetermined || x.Site == c.Site || !m.comesFrom(receiver, c) {
			continue
		}
		for _, later := range m.Calls() {
			if later.Site == x.Site && c.Before(later.Event) && m.May(later, later.Failing()) {
				return later.PastClient()
			}
		}
	}
	return c
}

// Failing is that the call is made and returns an error. It never holds for one whose error is not tested.
func (c Call) Failing() Circumstance {
	return question(func(m *Method) cond.Cond {
		some := cond.False
		for atom, holds := range m.logic().Atoms(m.run.Failures) {
			if x := atom.About.(*interp.Undetermined).Call; x.Site == c.Site {
				some = m.logic().Or(some, m.logic().And(x.When, holds))
			}
		}
		return some
	})
}

// Forgiven returns a call to the API of whose failures the method picks some out, and then succeeds without trying
// again. In Delete, that is how code knows an object that is not there.
func (m *Method) Forgiven() workspace.Span {
	logic, calls := m.logic(), m.Calls()
	for _, call := range calls {
		again := where(calls, func(later Call) bool { return later.Site == call.Site && call.Before(later.Event) })
		forgiven := m.Given(paths(call.when), call.Failing(), Succeeds, Not(AnyOf(again...))).paths()
		ordinary := forgiven
		for atom, holds := range logic.Atoms(forgiven) {
			if u, ok := atom.About.(*interp.Undetermined); ok && atom.Class == cond.Opaque && m.comesFrom(u, call) {
				ordinary = logic.And(ordinary, holds.Not())
			}
		}
		if forgiven != cond.False && ordinary == cond.False && len(call.Takes.Inputs()) > 0 {
			return call.Site
		}
	}
	return workspace.Span{}
}

// comesFrom reports whether a value is derived from a result of a call.
func (m *Method) comesFrom(u *interp.Undetermined, call Call) bool {
	return slices.ContainsFunc(m.logic().Replies(u.Taint), func(x *interp.External) bool { return x.Site == call.Site })
}

// DeletesObject reports whether Delete tells the API of the object with a call that neither Create, Read nor Update makes.
// One that only resets some settings uses theirs.
func (a *Analysis) DeletesObject() bool {
	if a.Delete == nil {
		return false
	}
	used := map[string]bool{}
	for _, m := range Present(a.Create, a.Read, a.Update) {
		for _, x := range m.run.Remote() {
			used[x.Name] = true
		}
	}
	return slices.ContainsFunc(a.Delete.run.Remote(), func(x *interp.External) bool {
		return !used[x.Name] && len(a.runs.Inputs(x.Takes)) > 0
	})
}
