package interp

import (
	"fmt"
	"go/ast"
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A place is the cells that an expression may denote, each on some of the paths. Paths that would panic have none.
type place []location

type location struct {
	when cond.Cond
	cell *Cell
}

func at(c *Cell) place { return place{{cond.True, c}} }

// temporary returns a place for a value that has none. It does not copy the value.
func (m *Machine) temporary(v Value) place {
	both := &struct {
		cell  Cell
		place [1]location
	}{cell: Cell{value: v, born: m.Path}}
	both.place[0] = location{cond.True, &both.cell}
	return both.place[:]
}

func (f *frame) place(e ast.Expr) place {
	m := f.m
	defer m.Descend().Ascend()
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if s := f.scope.find(e.Name); s != nil && s.cell != nil {
			return at(s.cell)
		} else if d := f.packageLevel(e.Name); s == nil && d != nil && d.Kind == token.VAR {
			return at(m.global(d, e.Name))
		}
	case *ast.SelectorExpr:
		pkg := f.imported(e.X)
		if pkg == "" {
			return m.field(f.place(e.X), e.Sel.Name, f.span(e.Sel))
		}
		if d := m.lookup(pkg, "", e.Sel.Name); d != nil && d.Kind == token.VAR {
			return at(m.global(d, e.Sel.Name))
		}
	case *ast.StarExpr:
		return m.targets(f.eval(e.X), f.span(e))
	case *ast.IndexExpr:
		return m.elements(f.eval(e.X), m.Resolve(f.eval(e.Index)), f.span(e.Index))
	}
	return m.temporary(retained(f.eval(e)))
}

func (f *frame) store(lhs ast.Expr, v Value, site, expr workspace.Span) {
	m := f.m
	var to place
	if e, ok := ast.Unparen(lhs).(*ast.IndexExpr); ok {
		to = m.indexPlace(f.eval(e.X), m.Resolve(f.eval(e.Index)), f.keySite(e.Index))
	} else {
		to = f.place(lhs)
	}
	for _, l := range to {
		m.Under(l.when, func() {
			m.expectToHold(l.cell.Type, v, site)
			m.Store(l.cell, v, site)
			l.cell.Expr = expr
		})
	}
}

// keySite returns where the key of a new entry is chosen. For a parameter, that is where the caller passes it.
func (f *frame) keySite(key ast.Expr) workspace.Span {
	if id, ok := key.(*ast.Ident); ok {
		if s := f.scope.find(id.Name); s != nil && s.cell != nil && s.cell.Expr.IsValid() && !s.cell.Site.IsValid() {
			return s.cell.Expr
		}
	}
	return f.span(key)
}

// passedAt returns where the main module passes an argument that is a known string, or no place.
func (m *Machine) passedAt(c *Call, i int) workspace.Span {
	if len(m.stack) == 0 || c.expr == nil || len(c.expr.Args) != len(c.Args) || i >= len(c.Args) {
		return workspace.Span{}
	}
	caller := m.stack[len(m.stack)-1]
	if _, known := AsString(c.Args[i]); !known || !caller.file.Local || caller.file != c.Site.File {
		return workspace.Span{}
	}
	return caller.keySite(c.expr.Args[i])
}

// indexPlace returns the place to which container[key] is assigned.
func (m *Machine) indexPlace(container, key Value, use workspace.Span) place {
	m.Risk(Hazard{Kind: MapWrite, Site: use, Operand: container})
	return m.within(container, func(container Value) place {
		if dict, ok := container.(*Map); ok {
			return m.within(key, func(key Value) place { return m.slot(dict, key, use) })
		}
		return m.elements(container, key, use)
	})
}

// within joins the places that each value of v leads to.
func (m *Machine) within(v Value, find func(Value) place) place {
	if !is[*Choice](v) {
		return find(v)
	}
	var joined place
	for _, alt := range m.Alts(v) {
		m.Under(alt.When, func() {
			for _, l := range find(alt.Value) {
				joined = append(joined, location{m.And(alt.When, l.when), l.cell})
			}
		})
	}
	return joined
}

func (m *Machine) load(p place) Value {
	if len(p) == 1 {
		return m.Load(p[0].cell)
	}
	alts := make([]Alt, len(p))
	for i, l := range p {
		alts[i] = Alt{When: l.when, Value: m.Load(l.cell)}
	}
	return m.Merge(alts)
}

func (m *Machine) address(p place) Value {
	alts := make([]Alt, len(p))
	for i, l := range p {
		alts[i] = Alt{When: l.when, Value: Pointer{l.cell}}
	}
	return m.Merge(alts)
}

// targets returns what a pointer points at.
func (m *Machine) targets(pointer Value, use workspace.Span) place {
	m.Risk(Hazard{Kind: Dereference, Site: use, Operand: pointer})
	return m.within(pointer, func(v Value) place {
		switch v := v.(type) {
		case Pointer:
			return at(v.Cell)
		case *Undetermined:
			m.touch(v, use)
			v.written = true
			return at(m.partOf(v, "*", v.Type.elem()))
		}
		return nil
	})
}

// Deref returns the value that a pointer points at.
func (m *Machine) Deref(pointer Value) Value { return m.load(m.targets(pointer, workspace.Span{})) }

// StoreThrough assigns to what a pointer points at.
func (m *Machine) StoreThrough(pointer, v Value, site workspace.Span) {
	for _, l := range m.targets(pointer, workspace.Span{}) {
		m.Under(l.when, func() { m.Store(l.cell, v, site) })
	}
}

// elements returns the place of container[key], for reading or for an element of a slice.
func (m *Machine) elements(container, key Value, use workspace.Span) place {
	m.Risk(Hazard{Kind: Indexing, Site: use, Operand: container, Index: key})
	return m.within(container, func(container Value) place {
		switch c := container.(type) {
		case *Map:
			return m.within(key, func(key Value) place { return m.lookUp(c, key, use) })
		case *Slice:
			return m.sliceElement(c, key)
		case *Const:
			s, _ := AsString(c)
			if i, known := AsInt(key); known && i >= 0 && int(i) < len(s) {
				return m.temporary(Int(int(s[i])))
			}
		case Nil:
			return m.temporary(m.Zero(m.Underlying(c.Type).elem(), use))
		case *Undetermined:
			c.written, c.Text = true, nil
			name := "[]"
			if known := AsGo(key); known != nil {
				name = fmt.Sprint("[", known)
			}
			return at(m.partOf(c, name, m.Underlying(c.Type).elem()))
		}
		return m.temporary(m.Derive(nil, use, container, key))
	})
}

func (m *Machine) sliceElement(s *Slice, index Value) place {
	if u, ok := index.(*Undetermined); ok && u.position != nil {
		for _, e := range s.Elems {
			if e.Cell == u.position.Cell {
				return at(e.Cell)
			}
		}
	}
	if i, ok := AsInt(index); ok && i >= 0 && int(i) < len(s.Elems) && m.Exact(s.Elems[:i+1]) {
		return at(s.Elems[i].Cell)
	}
	return m.anyOf(m.Elems(s), index)
}

// anyOf returns a place that may be any of the elements.
func (m *Machine) anyOf(elems []*Elem, index Value) place {
	if len(elems) > maxAlternatives/2 {
		return m.temporary(m.Derive(elems[0].Cell.Type, m.Site(), index, &Slice{Elems: elems}))
	}
	var p place
	rest := cond.True
	for i, e := range elems {
		chosen := rest
		if i < len(elems)-1 {
			chosen = m.All(rest, e.When, m.Ask(m.Derive(nil, m.Site(), index), isTrue{}))
		}
		p, rest = append(p, location{chosen, e.Cell}), m.And(rest, chosen.Not())
	}
	return p
}
