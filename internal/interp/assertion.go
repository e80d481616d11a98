package interp

import (
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// hasType returns where a type assertion succeeds.
func (m *Machine) hasType(v Value, t *Type) cond.Cond {
	return m.Where(m.Force(v), func(v Value) cond.Cond {
		if m.Foreign != nil && m.Foreign(v, t) {
			return cond.False
		}
		if is[Nil](v) && (v.GoType() == nil || m.Underlying(v.GoType()).Kind() == InterfaceKind) {
			return cond.False
		}
		if answer, sure := m.assertion(v, t); sure {
			return cond.Of(answer)
		}
		u, ok := v.(*Undetermined)
		if !ok {
			u = m.Derive(nil, m.Site(), v)
		}
		var question any = hasType(t.String())
		if t != nil && !m.mayBeInterface(t) || t.Kind() == PointerKind {
			question = isExactly(t.String())
		}
		if u.Error {
			return m.And(m.IsNil(u).Not(), m.Ask(u, question))
		}
		return m.Ask(u, question)
	})
}

func (m *Machine) assertion(v Value, t *Type) (answer, sure bool) {
	dynamic, want := v.GoType(), m.Underlying(t)
	if dynamic.Identical(t) {
		return true, true
	}
	if t == nil || dynamic.Deref() == nil || is[*Undetermined](v) && m.mayBeInterface(dynamic) {
		return false, false
	}
	if want == nil {
		return false, t.Kind() != Named // an interface without source, perhaps
	}
	if want.Kind() != InterfaceKind {
		return false, true
	}
	names, _ := m.methodNames(want)
	sure = true
	for _, name := range names {
		s := m.find(dynamic, name)
		if !m.hasMethod(dynamic, s) {
			return false, true
		}
		sure = sure && !s.unsure
	}
	return true, sure
}

// hasMethod reports whether a selection is in the method set of a type.
func (m *Machine) hasMethod(t *Type, s *selection) bool {
	if s == nil || s.field != nil || t.Kind() == PointerKind && m.Underlying(t.Elem).Kind() == InterfaceKind {
		return false
	}
	addressable := t.Kind() == PointerKind
	for _, embedded := range s.via {
		addressable = addressable || embedded.Type.Kind() == PointerKind
	}
	return addressable || s.method == nil || !m.traitsOf(s.method).pointerReceiver
}

func (m *Machine) mayBeInterface(t *Type) bool {
	kind := m.Underlying(t).Kind()
	return kind == InterfaceKind || kind == UndeterminedKind
}

// passesAssertions reports whether v.(T) is taken not to panic. In a schema that also goes for one of the caller's values
// that does not tell its type, since all later paths would otherwise carry the condition that it was a T.
func (m *Machine) passesAssertions(v Value) bool {
	return is[*Undetermined](v) || m.Optimistic && is[Native](v) && v.GoType() == nil
}

// asserted returns v after a type assertion has succeeded.
func (m *Machine) asserted(v Value, t *Type) Value {
	if u, ok := v.(*Undetermined); ok && t != nil && (u.Type == nil || m.Underlying(t).Kind() != InterfaceKind) {
		return u.retyped(t)
	}
	return v
}
