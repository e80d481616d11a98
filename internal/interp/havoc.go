package interp

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// change stands in for what a method without source does to its receiver.
func (m *Machine) change(receiver Value, by *Undetermined) {
	if p, ok := receiver.(Pointer); ok && is[*Undetermined](p.Cell.value) {
		m.havocCell(p.Cell, &Undetermined{Site: by.Site, Call: by.Call})
	} else {
		m.havoc(receiver, by)
	}
	m.absorb(receiver, by.Taint)
}

// absorb lets an object without source remember what its methods were given. A reply may be decoded into any of its
// fields, but a setter changes one, and there is no telling which.
func (m *Machine) absorb(receiver Value, t Taint) {
	if p, ok := receiver.(Pointer); ok {
		receiver = p.Cell.value
	}
	for _, alt := range alternatives(receiver, workspace.Span{}) {
		if u, ok := alt.Value.(*Undetermined); ok && !u.Client && !IsContext(u) {
			u.Taint, u.kept, u.absorbed = u.Taint.Union(m.replies(t)), u.kept.Union(t), true
			m.havocFields(u, &Undetermined{Site: u.Site})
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
	case *Undetermined:
		v.Text = nil
	case mirror:
		if v.cell != nil {
			m.havocCell(v.cell, by)
		}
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
			m.havocPointees(v, by)
			m.havocEntries(v, by)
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
			m.havocCell(m.cell(old, i), by.writtenTo(Member{old.Type, old.fields[i].Name, old.fields[i]}))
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
	fresh := &Undetermined{Type: either(c.Type, old.GoType()), Taint: by.Taint, Site: by.Site, Call: by.Call, Part: true, decoded: by.decoded}
	if u, ok := old.(*Undetermined); ok {
		fresh.parts, fresh.written, fresh.kept, fresh.Taint = u.parts, u.written, u.kept, fresh.Taint.Union(u.Taint)
		m.havocFields(u, by)
	}
	m.Store(c, fresh, by.Site)
}

// writtenTo returns what stands for a call's writing, for one field.
func (u *Undetermined) writtenTo(field Member) *Undetermined {
	return &Undetermined{Taint: u.Taint, Site: u.Site, Call: u.Call, decoded: &field}
}

// havocFields forgets the known values in the fields of an object without source.
func (m *Machine) havocFields(u *Undetermined, by *Undetermined) {
	for _, p := range u.parts {
		m.havocPlain(p.cell, by)
	}
}

// havocPointees overwrites what the values of a map point at.
func (m *Machine) havocPointees(dict *Map, by *Undetermined) {
	for _, e := range dict.Elems {
		if p, ok := e.Cell.value.(Pointer); ok {
			m.havocCell(p.Cell, by)
		}
	}
}

// havocEntries lets each known value in a map be overwritten, or not.
func (m *Machine) havocEntries(dict *Map, by *Undetermined) {
	if m.Optimistic || !slices.ContainsFunc(dict.Elems, func(e *Elem) bool { return isPlain(m.Load(e.Cell)) }) {
		return
	}
	m.Under(m.Atom(cond.Opaque, nil), func() {
		for _, e := range dict.Elems {
			m.havocPlain(e.Cell, by)
		}
	})
}

// havocPlain overwrites a cell that holds a known value without parts.
func (m *Machine) havocPlain(c *Cell, by *Undetermined) {
	if old := m.Load(c); isPlain(old) {
		fresh := &Undetermined{Type: old.GoType(), Taint: m.replies(by.Taint), Site: by.Site, Call: by.Call, Part: true}
		m.gather(old, &fresh.Taint)
		m.Store(c, fresh, by.Site)
	}
}
