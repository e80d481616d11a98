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
	logic, results := c.Method.logic(), u.Call.Results
	if len(results) < 2 || !slices.Contains(results[:len(results)-1], interp.Value(u)) {
		return nil
	}
	err, _ := results[len(results)-1].(*interp.Undetermined)
	if err == nil || !err.Error || !c.isPointer(u) {
		return nil
	}
	failed, _ := err.Failed()
	if _, tested := err.Failed(); !tested {
		failed = cond.False
	}
	crashes := c.because(FailedResult, logic.And(failed, mayBeNil(u)))
	c.Evidence = logic.NilReturn(u)
	if c.Evidence.IsValid() {
		crashes = append(crashes, c.because(NilResult, logic.And(failed.Not(), mayBeNil(u)))...)
	}
	return crashes
}

// nilField returns the crash on a pointer in a reply, if the type's code elsewhere uses that field only after a test.
func (c Crash) nilField(u *interp.Undetermined) []Crash {
	if !u.Call.Remote || u.Pointee {
		return nil
	}
	guarded := c.Method.analysis.guardedFields()[u.Name]
	for _, g := range guarded {
		if field := c.Method.analysis.fieldOf(u); field.IsValid() && field == c.Method.analysis.fieldOf(g.value) && g.site != c.Site && c.isPointer(u) {
			c.Evidence = g.site
			return c.because(NilField, mayBeNil(u))
		}
	}
	return nil
}

func (c Crash) SameValueTested() bool {
	u, _ := c.value.(*interp.Undetermined)
	_, tested := u.TestedNil()
	return tested
}

func (c Crash) Debug() string {
	u, _ := c.value.(*interp.Undetermined)
	if u == nil {
		return ""
	}
	s := c.Method.logic().DeclaredType(u).String()
	if m, ok := c.Method.logic().MemberOf(u); ok && m.Field != nil {
		s += " " + m.Field.Tag.Get("json")
	}
	if u.Call.Remote {
		s += " remote"
	}
	if c.SameValueTested() {
		s += " same"
	}
	return s
}

func mayBeNil(u *interp.Undetermined) cond.Cond {
	if isNil, tested := u.TestedNil(); tested {
		return isNil
	}
	return cond.True
}

func (c Crash) isPointer(u *interp.Undetermined) bool {
	return c.Method.logic().DeclaredType(u).Kind() == interp.PointerKind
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

// fieldOf returns the declaration of the field that a value was selected from, or the zero Span.
func (a *Analysis) fieldOf(u *interp.Undetermined) workspace.Span {
	if member, ok := a.runs.MemberOf(u); ok && member.Field != nil {
		return member.Field.NameSpan
	}
	return workspace.Span{}
}

// IsFirstResult reports whether the value is the first that its call returns.
func (c Crash) IsFirstResult() bool {
	u, ok := c.value.(*interp.Undetermined)
	return ok && len(u.Call.Results) > 0 && u.Call.Results[0] == c.value
}
