package interp

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Each conditional append leaves one more slice that a variable may hold, and each of those is longer than the last.
// So that hundreds of appends do not cost their number cubed, long slices are joined early, and kept short.

// maxLongSlices is how many long slices a Choice keeps apart.
const maxLongSlices = 2

func areLongSlices(alts []Alt) bool {
	long := 0
	for _, alt := range alts {
		s, ok := alt.Value.(*Slice)
		if !ok {
			return false
		}
		if len(s.Elems) > maxAlternatives && slices.ContainsFunc(s.Elems, func(e *Elem) bool { return e.When != cond.True }) {
			long++
		}
	}
	return long > maxLongSlices
}

// summarize returns one element that stands for many, if they are too many and none has parts to tell it by.
func (m *Machine) summarize(elems []*Elem) []*Elem {
	hasParts := func(e *Elem) bool {
		u, undetermined := e.Cell.value.(*Undetermined)
		return e.Marker || !is[*Const](e.Cell.value) && (!undetermined || u.written)
	}
	if len(elems) <= maxAlternatives || slices.ContainsFunc(elems, hasParts) {
		return elems
	}
	whole := &Slice{Elems: elems}
	one := m.NewElem(elems[0].Cell.Type, m.Derive(elems[0].Cell.Type, m.Site(), whole), m.Site())
	one.Many, one.When = true, m.Bounded(func() cond.Cond { return m.IsEmpty(whole).Not() })
	return []*Elem{one}
}
