package flow

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells where a pointer in a reply may be nil. Most never are, so it takes other code of the type to show that.

// nilField returns the crash on a field of a reply.
func (c Crash) nilField(u *interp.Undetermined) []Crash {
	m, a := c.Method, c.Method.analysis
	if !u.Call.Remote || u.Pointee || u.IsElement() || !a.runs.Possible(mayBeNil(u), c.hazard.Reached) {
		return nil
	}
	if len(a.guardedFields()[u.Name]) == 0 && m.argumentsByPointer()[u] == nil || c.mayBeGuardedField(u) {
		return nil
	}
	for _, use := range a.guardedFields()[u.Name] {
		c.Evidence = use.site
		switch {
		case use.site == c.Site:
		case use.byStatus && use.method != m.Name && isBody(u) && !hasStatusRead(u.Whole()) && !m.asksAbout(u.Whole(), c.hazard.Reached) && a.mayBePointer(u):
			return c.because(NilBody, cond.True)
		case !use.byStatus && (use.value == u || a.sameField(use.value, u)) && c.isPointer(u):
			return c.because(NilField, mayBeNil(u))
		}
	}
	c.Argument, c.Evidence = m.argumentsByPointer()[u], workspace.Span{}
	if c.Argument == nil || !a.isSentOnlyIfSet(c.Argument, u) {
		return nil
	}
	return c.because(UnsentField, a.runs.And(mayBeNil(u), AllOf(Reached(c.Argument), Unset(c.Argument)).in(m)))
}

// HasWrongGuard reports whether the function has tested this very pointer before, and the operation is under the test
// of another one in the same struct, as when a branch has been copied.
func (c Crash) HasWrongGuard() bool {
	logic, u := c.Method.logic(), c.value.(*interp.Undetermined)
	if _, tested := u.TestedNil(); !tested || !c.Evidence.SameDecl(c.Site) {
		return false
	}
	for atom, holds := range logic.Atoms(c.hazard.Reached) {
		other, ok := atom.About.(*interp.Undetermined)
		if ok && other != u && other.Whole() == u.Whole() && interp.AsksIfNil(atom) && logic.Implies(c.hazard.Reached, holds) {
			return true
		}
	}
	return false
}

// A guardedUse is a use of a field of a reply that is made only after a test.
type guardedUse struct {
	value    *interp.Undetermined
	site     workspace.Span
	method   string
	byStatus bool // the test is of the reply's status, and not of the field for nil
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
			isNil, tested := u.TestedNil()
			byStatus := isBody(u) && hasStatusRead(u.Whole()) && m.followsStatus(h, u.Whole())
			if byStatus || tested && !a.runs.Possible(h.Reached, isNil) {
				guarded[u.Name], seen[h.Site] = append(guarded[u.Name], guardedUse{u, h.Site, m.Name, byStatus}), true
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

func (a *Analysis) mayBePointer(u *interp.Undetermined) bool {
	t := a.runs.DeclaredType(u)
	return t == nil || t.Kind() == interp.PointerKind
}

// isBody reports whether a value is a field of the result itself. Some clients give the body so, beside the status, and
// give no error when the server refuses.
func isBody(u *interp.Undetermined) bool { return u.Whole() != nil && !u.Whole().Part }

// isStatus knows a reply's status by net/http's name for it.
func isStatus(u *interp.Undetermined) bool { return strings.HasPrefix(u.Name, "StatusCode") }

// hasStatusRead reports whether any code has taken the status of a reply, or of the response in it.
func hasStatusRead(reply *interp.Undetermined) bool {
	return slices.ContainsFunc(reply.Selected(), func(part *interp.Undetermined) bool {
		return isStatus(part) || slices.ContainsFunc(part.Selected(), isStatus)
	})
}

// followsStatus reports whether an operation is made only for some statuses of a reply.
func (m *Method) followsStatus(h runner.Hazard, reply *interp.Undetermined) bool {
	for atom := range m.logic().Atoms(h.Reached) {
		if u, ok := atom.About.(*interp.Undetermined); ok && u.Call == reply.Call && isStatus(u) && m.isMadeFrom(u, reply) {
			return true
		}
	}
	return false
}

// asksAbout reports whether a condition has any test of a value, or of what is made from it.
func (m *Method) asksAbout(u *interp.Undetermined, c cond.Cond) bool {
	for atom := range m.logic().Atoms(c) {
		if m.isTestOf(u, atom) {
			return true
		}
	}
	return false
}

// argumentsByPointer returns the pointers in replies whose targets the method saves in optional arguments that the
// API is not expected to fill in.
func (m *Method) argumentsByPointer() map[*interp.Undetermined]*schemaindex.Attribute {
	if m.pointers != nil {
		return m.pointers
	}
	pointers := map[*interp.Undetermined]*schemaindex.Attribute{}
	for _, v := range m.Left() {
		if !v.IsOwn() || !v.Attribute.Optional.IsTrue() || !v.Attribute.Computed.IsFalse() || v.Element || v.Attribute.Type == nil || v.Attribute.Type.Kind.IsCollection() {
			continue
		}
		for _, part := range where(v.replyParts(), func(u *interp.Undetermined) bool { return u.Pointee }) {
			pointers[part.Whole()] = v.Attribute
		}
	}
	m.pointers = pointers
	return pointers
}

// isSentOnlyIfSet reports whether Create sends an argument in a pointer that stands for the same property as a field
// of a reply, and sends nothing there when the argument is not configured.
func (a *Analysis) isSentOnlyIfSet(attr *schemaindex.Attribute, u *interp.Undetermined) bool {
	member, _ := a.runs.MemberOf(u)
	if a.Create == nil || !slices.ContainsFunc(a.Create.SentIn(attr), func(f ClientField) bool { return f.Pointer && f.Matches(clientField(member)) }) {
		return false
	}
	unset := a.Create.Given(Unset(attr))
	for _, given := range a.Create.run.Given {
		for _, slot := range given.Slots {
			_, isNil := slot.Value.(interp.Nil)
			if slot.Name == member.Name && !isNil && !slot.IsUntouched() && unset.May(paths(given.When), paths(a.runs.Holds(slot))) {
				return false
			}
		}
	}
	return true
}
