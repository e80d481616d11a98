package flow

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells where a pointer may be nil that comes from code without source.

// nilResults returns the crashes on a result that comes with an error.
func (c Crash) nilResults(u *interp.Undetermined) []Crash {
	logic, err := c.Method.logic(), c.callError()
	if err == nil || !u.Call.Remote {
		return nil
	}
	failed, tested := err.Failed()
	afterFailure := logic.And(failed, mayBeNil(u))
	if tested && logic.Possible(afterFailure, c.hazard.Reached) && c.isNilAfterFailure(u) {
		return c.because(FailedResult, afterFailure)
	}
	if !c.IsFirstResult() || !logic.Possible(mayBeNil(u), c.hazard.Reached) || !c.isPointer(u) {
		return nil
	}
	c.Evidence = logic.NilReturn(u)
	return c.because(NilResult, logic.And(cond.Of(c.Evidence.IsValid()), mayBeNil(u)))
}

// callError returns the error that comes with the value, or nil.
func (c Crash) callError() *interp.Undetermined {
	u, ok := c.value.(*interp.Undetermined)
	if !ok || u.Call == nil || !slices.Contains(u.Call.Results, c.value) {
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

// nilField returns the crash on a pointer in a reply, if the type's code elsewhere uses that field only after a test.
func (c Crash) nilField(u *interp.Undetermined) []Crash {
	a := c.Method.analysis
	if !u.Call.Remote || u.Pointee || u.IsElement() || len(a.guardedFields()[u.Name]) == 0 || !a.runs.Possible(mayBeNil(u), c.hazard.Reached) {
		return nil
	}
	for _, use := range a.guardedFields()[u.Name] {
		if use.site != c.Site && (use.value == u || a.sameField(use.value, u)) && c.isPointer(u) {
			c.Evidence = use.site
			return c.because(NilField, mayBeNil(u))
		}
	}
	return nil
}

// IsTestedElsewhere reports whether the method asks of this very value, and not only of the same field, if it is nil.
func (c Crash) IsTestedElsewhere() bool {
	u, ok := c.value.(*interp.Undetermined)
	if ok {
		_, ok = u.TestedNil()
	}
	return ok
}

func mayBeNil(u *interp.Undetermined) cond.Cond {
	if isNil, tested := u.TestedNil(); tested {
		return isNil
	}
	return cond.True
}

// A guardedUse is a use of a pointer in a reply that is made only where that is not nil.
type guardedUse struct {
	value *interp.Undetermined
	site  workspace.Span
}

// guardedFields returns the guarded uses in all methods, by the name of the field.
func (a *Analysis) guardedFields() map[string][]guardedUse {
	if a.guarded != nil {
		return a.guarded
	}
	guarded, seen := map[string][]guardedUse{}, map[workspace.Span]bool{}
	for _, m := range a.methods {
		for _, h := range m.run.Hazards {
			u, ok := h.Operand.(*interp.Undetermined)
			if !ok || h.Kind != interp.Dereference || !u.Part || seen[h.Site] {
				continue
			}
			if isNil, tested := u.TestedNil(); tested && !a.runs.Possible(h.Reached, isNil) {
				guarded[u.Name], seen[h.Site] = append(guarded[u.Name], guardedUse{u, h.Site}), true
			}
		}
	}
	a.guarded = guarded
	return guarded
}

// sameField reports whether two values were selected by one field of one declared struct.
func (a *Analysis) sameField(u, other *interp.Undetermined) bool {
	x, _ := a.runs.MemberOf(u)
	y, _ := a.runs.MemberOf(other)
	return x.Field != nil && y.Field != nil && x.Field.NameSpan == y.Field.NameSpan
}
