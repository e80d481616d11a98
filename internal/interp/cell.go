package interp

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Cell is a variable, a field or an element.
type Cell struct {
	Type *Type          // as declared; nil when undetermined
	Site workspace.Span // the last assignment, or `Key: value`; invalid if it was never written
	Expr workspace.Span // the value in it

	value     Value
	born      cond.Cond // the paths on which it exists
	addressed bool
	visit     int
}

// NewCell returns a cell that holds v.
func (m *Machine) NewCell(t *Type, v Value) *Cell {
	c := &Cell{Type: t, born: m.Path}
	m.Store(c, v, workspace.Span{})
	return c
}

// Load returns what a cell holds on the current paths.
func (m *Machine) Load(c *Cell) Value {
	if c.value == nil {
		return &Undetermined{Type: c.Type}
	}
	return m.Narrow(c.value)
}

// Held returns what a cell may hold on the current paths, each value with the assignment that stored it.
func (m *Machine) Held(c *Cell) []Alt {
	if _, ok := c.value.(*Choice); ok {
		return m.Alts(c.value)
	}
	return []Alt{{cond.True, m.Load(c), c.Site}}
}

// Store assigns to a cell on the current paths.
func (m *Machine) Store(c *Cell, v Value, site workspace.Span) {
	if m.Path == cond.False {
		return
	}
	if m.Replaced != nil && c.value != nil {
		m.Replaced(c.value, site)
	}
	v = m.coerce(v, c.Type)
	if c.value == nil || m.Path == c.born && !m.pointedInto(c.value) {
		c.value, c.Site = m.own(v, c.born, site), site
		return
	}
	if old, ok := c.value.(*Struct); ok && m.storeFields(old, v) {
		c.Site = site
		return
	}
	alts := make([]Alt, 0, fewAlts)
	if v == nil {
		v = &Undetermined{}
	}
	for _, alt := range m.possible(alternatives(m.own(v, c.born, site), site)) {
		alts = append(alts, Alt{m.And(m.Path, alt.When), alt.Value, alt.Site})
	}
	elsewhere := m.And(c.born, m.Path.Not())
	for _, alt := range alternatives(c.value, c.Site) {
		alts = append(alts, Alt{m.And(elsewhere, alt.When), alt.Value, alt.Site})
	}
	c.value, c.Site = m.Merge(alts), site
}

// pointedInto reports whether the program has taken the address of a field of v, which must then stay where it is.
func (m *Machine) pointedInto(v Value) bool {
	s, ok := v.(*Struct)
	if !ok {
		return false
	}
	defer m.Descend().Ascend()
	return slices.ContainsFunc(s.cells, func(c *Cell) bool { return c != nil && (c.addressed || m.pointedInto(c.value)) })
}

// storeFields assigns a struct field by field, which keeps one struct where there would be a choice of two.
func (m *Machine) storeFields(to *Struct, v Value) bool {
	defer m.Descend().Ascend()
	from, ok := v.(*Struct)
	if !ok || !from.Type.Identical(to.Type) || len(from.cells) != len(to.cells) {
		return false
	}
	for i := range to.cells {
		if from == to || from.cells[i] == nil && to.cells[i] == nil {
			continue
		}
		source, target := m.cell(from, i), m.cell(to, i)
		for _, alt := range m.Held(source) {
			m.Under(alt.When, func() { m.Store(target, alt.Value, alt.Site) })
		}
		target.Expr = source.Expr.Or(target.Expr)
	}
	return true
}

// own returns v as a cell may keep it: structs are copied, as Go's assignment does.
func (m *Machine) own(v Value, born cond.Cond, site workspace.Span) Value {
	switch v := v.(type) {
	case *Struct:
		if v.unowned && v.born == born {
			v.unowned = false
			return v
		}
		defer m.Descend().Ascend()
		copied := m.blankCopy(v, born)
		block := make([]Cell, 0, v.countWritten())
		for i, c := range v.cells {
			if c != nil {
				block = append(block, m.cellLike(c, born))
				copied.cells[i] = &block[len(block)-1]
			}
		}
		return copied
	case *Choice:
		if !site.IsValid() && !slices.ContainsFunc(v.Alts, func(alt Alt) bool { return is[*Struct](alt.Value) }) {
			return v
		}
		alts := slices.Clone(v.Alts)
		for i, alt := range alts {
			alts[i].Value, alts[i].Site = m.own(alt.Value, born, site), site.Or(alt.Site)
		}
		return &Choice{alts}
	}
	return v
}

// retained returns v for keeping outside a cell, as a map's key is. It may be used again, so a cell must copy it.
func retained(v Value) Value {
	if s, ok := v.(*Struct); ok {
		s.unowned = false
	}
	return v
}

// blankCopy returns a copy of a struct whose fields have yet to be copied.
func (m *Machine) blankCopy(s *Struct, born cond.Cond) *Struct {
	m.Spend(1 + len(s.cells)/8)
	copied := *s
	copied.born, copied.unowned, copied.cells = born, false, make([]*Cell, len(s.cells))
	return &copied
}

// copyCell copies a field, which is nil if it still has its zero value.
func (m *Machine) copyCell(c *Cell, born cond.Cond) *Cell {
	if c == nil {
		return nil
	}
	return new(m.cellLike(c, born))
}

func (m *Machine) cellLike(c *Cell, born cond.Cond) Cell {
	return Cell{Type: c.Type, Site: c.Site, Expr: c.Expr, born: born, value: m.own(c.value, born, workspace.Span{})}
}

// countWritten returns how many fields have a cell.
func (s *Struct) countWritten() (n int) {
	for _, c := range s.cells {
		if c != nil {
			n++
		}
	}
	return n
}
