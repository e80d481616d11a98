package interp

import (
	"slices"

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
	mayPanic := func(alt Alt) bool {
		switch v := alt.Value.(type) {
		case Nil:
			kind := m.Underlying(v.Type).Kind()
			_, byPosition := AsInt(h.Index)
			return h.Kind == MapWrite && kind == MapKind || h.Kind == Dereference ||
				h.Kind == Indexing && (kind == SliceKind || kind == UndeterminedKind && byPosition)
		case *Undetermined:
			return v.Call != nil && (h.Kind == Indexing || h.Kind == Dereference && !v.NonNil)
		case *Slice:
			return h.Kind == Indexing
		}
		return false
	}
	if h.Kind == Precondition || slices.ContainsFunc(alternatives(h.Operand, h.Site), mayPanic) {
		m.Risked(h)
	}
}

// TestedNil returns where u is nil, if any code has asked.
func (u *Undetermined) TestedNil() (cond.Cond, bool) {
	answer, asked := u.answers[isNil{}]
	return answer, asked
}

// TestedEmpty returns where u has no elements, if any code has asked.
func (u *Undetermined) TestedEmpty() (cond.Cond, bool) {
	answer, asked := u.answers[isEmpty{}]
	return answer, asked
}

// RangesOver returns the element that u is the index of in a range statement, or nil.
func (u *Undetermined) RangesOver() *Elem { return u.position }
