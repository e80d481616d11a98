package interp

import (
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// absorb lets an object without source remember what its methods were given.
func (m *Machine) absorb(receiver Value, t Taint) {
	if p, ok := receiver.(Pointer); ok {
		receiver = p.Cell.value
	}
	for _, alt := range alternatives(receiver, workspace.Span{}) {
		if u, ok := alt.Value.(*Undetermined); ok && !u.Client && !IsContext(u) {
			u.Taint, u.absorbed = u.Taint.Union(t), true
		}
	}
}

// Overwrite marks all that can be written through v as overwritten by code that is not understood.
func (m *Machine) Overwrite(v Value, site workspace.Span, from Taint) {
	m.visit++
	m.havoc(v, &Undetermined{Site: site, Taint: from})
}

// havoc overwrites all that can be reached from v through a pointer, and opens each map on the way.
func (m *Machine) havoc(v Value, by *Undetermined) {
	defer m.Descend().Ascend()
	switch v := v.(type) {
	case Pointer:
		m.havocCell(v.Cell, by)
	case mirror:
		m.havocCell(v.cell, by)
	case Tuple:
		for _, part := range v {
			m.havoc(part, by)
		}
	case *Choice:
		for _, alt := range m.Alts(v) {
			m.Under(alt.When, func() { m.havoc(alt.Value, by) })
		}
	case *Struct:
		for _, c := range v.cells {
			if c != nil && (m.Optimistic || !m.inert(v.Type)) {
				m.havoc(c.value, by)
			}
		}
	case *Slice:
		for _, e := range v.Elems {
			if e.visit != m.visit {
				e.visit = m.visit
				m.havoc(e.Cell.value, by)
			}
		}
	case *Map:
		if v.visit != m.visit && v.index[nil] == nil {
			v.visit = m.visit
			m.Put(v, &Undetermined{Site: by.Site}, &Undetermined{Site: by.Site, Taint: by.Taint}, by.Site)
		}
	}
}

func (m *Machine) havocCell(c *Cell, by *Undetermined) {
	defer m.Descend().Ascend()
	if c.visit == m.visit {
		return
	}
	c.visit = m.visit
	m.Spend(1)
	old := m.Load(c)
	switch old := old.(type) {
	case *Struct:
		for i := range old.cells {
			m.havocCell(m.cell(old, i), by)
		}
		return
	case Pointer, *Map:
		m.havoc(old, by)
		return
	case *Func:
		return
	case *Undetermined:
		if old.Client {
			return
		}
	}
	m.havoc(old, by)
	fresh := &Undetermined{Type: either(c.Type, old.GoType()), Taint: by.Taint, Site: by.Site, Call: by.Call, Part: true}
	if u, ok := old.(*Undetermined); ok {
		fresh.parts, fresh.written, fresh.Taint = u.parts, u.written, fresh.Taint.Union(u.Taint)
	}
	m.Store(c, fresh, by.Site)
}
