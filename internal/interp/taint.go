package interp

import (
	"iter"
	"math/bits"
	"slices"
)

// A Taint is the set of sources that a value is derived from. It is immutable.
type Taint []uint64

// NewSource returns the taint of a new source, which stands for anything the caller likes.
func (m *Machine) NewSource(source any) Taint {
	id := len(m.sources)
	m.sources = append(m.sources, source)
	t := make(Taint, id/64+1)
	t[id/64] = 1 << (id % 64)
	return t
}

// Sources yields the sources in a taint, oldest first.
func (m *Machine) Sources(t Taint) iter.Seq[any] {
	return func(yield func(any) bool) {
		for i, word := range t {
			for ; word != 0; word &= word - 1 {
				if !yield(m.sources[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

// Union returns the sources in either taint.
func (t Taint) Union(other Taint) Taint {
	if len(t) < len(other) {
		t, other = other, t
	}
	shared := true
	for i, word := range other {
		if t[i]|word != t[i] {
			if shared {
				t, shared = slices.Clone(t), false
			}
			t[i] |= word
		}
	}
	return t
}

// replies returns the part of a taint that comes from calls to the API.
func (m *Machine) replies(t Taint) (only Taint) {
	for source := range m.Sources(t) {
		if x, ok := source.(*External); ok && x.Remote {
			only = only.Union(x.reply)
		}
	}
	return only
}

// Meets reports whether the taints have a source in common.
func (t Taint) Meets(other Taint) bool {
	for i := range min(len(t), len(other)) {
		if t[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// TaintOf returns the sources of all that can be reached from values on the current paths.
func (m *Machine) TaintOf(values ...Value) Taint {
	// A schema's run has no inputs, which become sources only when they are walked. It may fill a registry of thousands.
	if m.Optimistic && len(m.sources) == 0 {
		return nil
	}
	m.visit++
	var t Taint
	for _, v := range values {
		m.gather(v, &t)
	}
	return t
}

func (m *Machine) gather(v Value, t *Taint) {
	defer m.Descend().Ascend()
	switch v := v.(type) {
	case *Const:
		*t = t.Union(v.Taint)
	case Bool:
		*t = t.Union(v.Taint)
	case *Undetermined:
		*t = t.Union(v.Taint).Union(v.kept)
		if v.written {
			for _, c := range v.parts {
				m.gatherCell(c.cell, t)
			}
		}
	case Pointer:
		m.gatherCell(v.Cell, t)
	case *Struct:
		if !m.inert(v.Type) {
			for _, c := range v.cells {
				m.gatherCell(c, t)
			}
		}
	case *Slice:
		m.gatherElems(v.Elems, t)
	case *Map:
		m.gatherElems(v.Elems, t)
	case *Choice:
		for _, alt := range m.Alts(v) {
			m.gather(alt.Value, t)
		}
	case Tuple:
		for _, part := range v {
			m.gather(part, t)
		}
	case Native:
		own, parts := v.Parts()
		*t = t.Union(own)
		for _, part := range parts {
			m.gather(part, t)
		}
	}
}

func (m *Machine) gatherElems(elems []*Elem, t *Taint) {
	for _, e := range elems {
		if m.Can(e.When) {
			m.gather(e.Key, t)
			m.gatherCell(e.Cell, t)
		}
	}
}

func (m *Machine) gatherCell(c *Cell, t *Taint) {
	if c != nil && c.visit != m.visit {
		c.visit = m.visit
		m.Spend(1)
		m.gather(c.value, t)
	}
}

func (m *Machine) inert(t *Type) bool { return m.Inert != nil && m.Inert(t) }
