package interp

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Hazard is an operation that panics on some values. Noting one asks no question and ends no path, so a run is the
// same whether or not anybody watches.
type Hazard struct {
	Kind    HazardKind
	Site    workspace.Span // the member's name, the index, or else the whole expression
	Operand Value
	Index   Value     // of an Indexing
	Unmet   cond.Cond // of a Precondition: where it does not hold
}

// A HazardKind is a kind of Hazard.
type HazardKind uint8

// The kinds.
const (
	Dereference  HazardKind = iota // of a pointer, also to select a field or to call a method of its target
	MapWrite                       // an assignment to an entry
	Indexing                       // of anything but a map
	Precondition                   // of a function that the caller models itself
)

// Risk tells of a hazard in the main module, unless its operand is plainly safe.
func (m *Machine) Risk(h Hazard) {
	if m.Risked == nil || !h.Site.IsValid() || !h.Site.File.Local || m.Path == cond.False {
		return
	}
	if slices.ContainsFunc(h.Values(), func(alt Alt) bool { return m.MayPanic(h, alt.Value) }) {
		m.Risked(h)
	}
}

// Values returns those that the operand may have.
func (h Hazard) Values() []Alt { return alternatives(h.Operand, h.Site) }

// MayPanic reports whether a value of a hazard's operand is one that needs a closer look.
func (m *Machine) MayPanic(h Hazard, value Value) bool {
	switch v := value.(type) {
	case Nil:
		kind := m.Underlying(v.Type).Kind()
		_, byPosition := AsInt(h.Index)
		return h.Kind == Dereference || h.Kind == MapWrite && kind == MapKind ||
			h.Kind == Indexing && (kind == SliceKind || kind == UndeterminedKind && byPosition)
	case *Undetermined:
		return v.Call != nil && (h.Kind == Indexing || h.Kind == Dereference && !v.NonNil)
	case *Slice:
		return h.Kind == Indexing
	}
	return h.Kind == Precondition
}

// TestedNil returns where u is nil, if any code has asked.
func (u *Undetermined) TestedNil() (cond.Cond, bool) {
	answer, asked := u.answers[isNil{}]
	return answer, asked
}

// AsksIfNil reports whether an atom tells whether something is nil.
func AsksIfNil(atom cond.Atom) bool { return atom.Asked == isNil{} }

// AsksIfEmpty reports whether an atom tells whether something has elements.
func AsksIfEmpty(atom cond.Atom) bool { return atom.Asked == isEmpty{} }

// AsksIfMatches reports whether an atom tells whether something is true, or has one particular value or type.
func AsksIfMatches(atom cond.Atom) bool {
	switch q := atom.Asked.(type) {
	case isTrue, equalTo, isExactly:
		return true
	case relatesTo:
		return q.op == "=="
	}
	return false
}

// Selected returns the parts of u that code has used, and has not replaced.
func (u *Undetermined) Selected() (parts []*Undetermined) {
	for _, p := range u.parts {
		if selected, ok := p.cell.value.(*Undetermined); ok {
			parts = append(parts, selected)
		}
	}
	return parts
}

// IsElement reports whether u was selected by an index or a key.
func (u *Undetermined) IsElement() bool { return strings.HasPrefix(u.step, "[") }

// IsInElement reports whether u is an element, or a part of one.
func (u *Undetermined) IsInElement() bool {
	for u != nil && !u.IsElement() {
		u = u.whole
	}
	return u != nil
}

// RangesOver returns the element that u is the index of in a range statement, or nil.
func (u *Undetermined) RangesOver() *Elem { return u.position }

// IsError reports whether a value may be an error that is undetermined.
func (m *Machine) IsError(v Value) bool { return m.isError(v) }
