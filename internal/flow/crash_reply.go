package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// This file tells where a result of code without source may be nil.

// nilResults returns the crashes on a result that comes with an error.
func (c Crash) nilResults(u *interp.Undetermined) []Crash {
	logic, err := c.Method.logic(), c.callError()
	if err == nil || !u.Call.Remote || !slices.Contains(u.Call.Results, c.value) {
		return nil
	}
	failed, tested := err.Failed()
	afterFailure := logic.And(failed, mayBeNil(u))
	if tested && logic.Possible(afterFailure, c.hazard.Reached) && c.isNilAfterFailure(u) && !logic.IsNeverNil(u) {
		return c.because(FailedResult, afterFailure)
	}
	if !c.IsFirstResult() || !logic.Possible(mayBeNil(u), c.hazard.Reached) || !c.isPointer(u) || c.mayBeGuardedResult(u) {
		return nil
	}
	c.Evidence = logic.NilReturn(u)
	return c.because(NilResult, logic.And(cond.Of(c.Evidence.IsValid()), mayBeNil(u)))
}

// callError returns the error of the call that gave the value, or nil.
func (c Crash) callError() *interp.Undetermined {
	u, ok := c.value.(*interp.Undetermined)
	if !ok || u.Call == nil || len(u.Call.Results) == 0 {
		return nil
	}
	if err, ok := u.Call.Results[len(u.Call.Results)-1].(*interp.Undetermined); ok && err.Error && err != u {
		return err
	}
	return nil
}

// IsFirstResult reports whether the value is the first that its call returns.
func (c Crash) IsFirstResult() bool {
	u, ok := c.value.(*interp.Undetermined)
	return ok && u.Call != nil && len(u.Call.Results) > 0 && u.Call.Results[0] == c.value
}

// isNilAfterFailure knows that a failed call has no data to give, and no HTTP response unless the server has answered.
// Where the client's source is missing, a response is known by net/http's name for its status.
func (c Crash) isNilAfterFailure(u *interp.Undetermined) bool {
	t := c.Method.logic().DeclaredType(u)
	if t == nil && c.Site.Text() == "StatusCode" {
		return true
	}
	return c.isPointer(u) && (c.IsFirstResult() || t.Deref().Is("net/http", "Response"))
}

// isPointer goes by the declaration, and for want of one by a test for nil.
func (c Crash) isPointer(u *interp.Undetermined) bool {
	t := c.Method.logic().DeclaredType(u)
	_, tested := u.TestedNil()
	return t.Kind() == interp.PointerKind || t == nil && tested
}

// isFoundNil reports whether the operation is made only where a test has found the value to be nil.
func (c Crash) isFoundNil(u *interp.Undetermined) bool {
	isNil, tested := u.TestedNil()
	return tested && c.Method.logic().Implies(c.hazard.Reached, isNil)
}

// encoders give some text for any value.
var encoders = library{"encoding/json": {"Marshal", "MarshalIndent"}}

// nilError returns the crash on calling the Error method of a nil error.
func (c Crash) nilError(err *interp.Undetermined) []Crash {
	switch isNil, tested := err.TestedNil(); {
	case !tested || !c.Method.logic().Possible(isNil, c.hazard.Reached):
		return nil
	case c.isFoundNil(err):
		return c.because(TestedNil, c.withoutSurprises(err))
	case !err.Call.Remote && !dependsOn(c.Method.logic(), c.hazard.Reached, err):
		return nil // a library may tell of a failure by another result too, as by a short count
	}
	logic, when := c.Method.logic(), c.withoutSurprises(err)
	for atom, holds := range logic.Atoms(c.hazard.Reached) {
		u, ok := atom.About.(*interp.Undetermined)
		switch {
		case !ok || u.Call != err.Call || u.Error:
		case interp.AsksIfNil(atom):
			when = logic.And(when, holds) // a call that succeeds gives its result
		case interp.AsksIfEmpty(atom) && encoders.has(err.Call):
			when = logic.And(when, holds.Not())
		}
	}
	return c.because(NilError, when)
}

// withoutSurprises returns where a value is nil, and so passes no test on the way to the operation.
func (c Crash) withoutSurprises(u *interp.Undetermined) cond.Cond {
	return c.Method.logic().And(mayBeNil(u), c.Method.passesNoTest(u, c.hazard.Reached))
}

// passesNoTest returns where the answer is no to all that a condition asks about a value, or about what a function
// without source makes of it. So it is with an error that is nil, and with one that the code does not expect.
func (m *Method) passesNoTest(u *interp.Undetermined, asking cond.Cond) cond.Cond {
	none := cond.True
	for atom, holds := range m.logic().Atoms(asking) {
		if m.isTestOf(u, atom) {
			none = m.logic().And(none, holds.Not())
		}
	}
	return none
}

// isTestOf reports whether an atom asks more about a value than whether it is nil.
func (m *Method) isTestOf(u *interp.Undetermined, atom cond.Atom) bool {
	about, ok := atom.About.(*interp.Undetermined)
	if !ok || about == u {
		return ok && !interp.AsksIfNil(atom)
	}
	return atom.Class == cond.Opaque && m.isMadeFrom(about, u)
}

// maxDerivations is how many calls may lie between a value and what is made from it.
const maxDerivations = 3

// isMadeFrom reports whether a value is a part of another, or comes from calls that stay local and are given it.
func (m *Method) isMadeFrom(made, from *interp.Undetermined) bool {
	var visit func(v interp.Value, depth int) bool
	visit = func(v interp.Value, depth int) bool {
		return v != nil && slices.ContainsFunc(m.logic().Alts(v), func(alt interp.Alt) bool {
			u, ok := alt.Value.(*interp.Undetermined)
			for part := u; part != nil; part = part.Whole() {
				if part == from {
					return true
				}
			}
			deeper := func(given interp.Value) bool { return visit(given, depth+1) }
			return ok && depth < maxDerivations && u.Call != nil && !u.Call.Remote && (deeper(u.Call.Receiver) || slices.ContainsFunc(u.Call.Args, deeper))
		})
	}
	return visit(made, 0)
}

func mayBeNil(u *interp.Undetermined) cond.Cond {
	if isNil, tested := u.TestedNil(); tested {
		return isNil
	}
	return cond.True
}
