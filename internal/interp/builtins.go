package interp

import (
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var builtins = map[string]bool{
	"append": true, "cap": true, "clear": true, "close": true, "copy": true, "delete": true, "len": true, "make": true,
	"max": true, "min": true, "new": true, "panic": true, "print": true, "println": true, "recover": true,
}

func (m *Machine) builtin(c *Call) Value {
	first := c.Arg(0)
	switch c.Name {
	case "append":
		return m.Append(first, m.Rest(c, 1, m.Underlying(first.GoType())), c.Site)
	case "len":
		return m.Length(first, c.Site)
	case "make":
		return m.make(c)
	case "new":
		if t, ok := first.(typeValue); ok {
			return Pointer{m.NewCell(t.typ, m.Zero(t.typ, c.Site))}
		}
		return Pointer{m.NewCell(nil, first)}
	case "delete":
		m.remove(first, m.Resolve(c.Arg(1)), c.ArgSite(1))
	case "clear":
		m.remove(first, nil, c.Site)
	case "copy":
		m.copy(first, c.Arg(1), c.Site)
	case "min", "max":
		op := map[string]token.Token{"min": token.LSS, "max": token.GTR}[c.Name]
		for _, v := range c.Args {
			if !is[*Const](v) {
				return m.Derive(first.GoType(), c.Site, c.Args...)
			}
			first = m.Either(m.compare(op, v, first), v, first)
		}
		return first
	case "panic":
		m.panics(c.Site)
	case "recover":
		return Nil{}
	}
	return m.Derive(nil, c.Site, c.Args...)
}

// Append returns the slice with the elements of both.
func (m *Machine) Append(to, more Value, site workspace.Span) Value {
	added := m.Elems(more)
	if len(added) == 0 {
		return to
	}
	s := &Slice{Type: to.GoType(), Elems: m.Elems(to), Site: site}
	m.Spend(len(added) + len(s.Elems)/16)
	for i, e := range s.Elems {
		if is[*Struct](e.Cell.value) && m.Path == cond.True {
			s.Elems[i] = m.copyOf(e) // elsewhere they share the cell, by which the two slices are merged again
		}
	}
	if s.Type == nil {
		s.Type = more.GoType()
	}
	for _, e := range added {
		copied := m.copyOf(e)
		copied.Many = e.Many || m.repeating > 0
		s.Elems = append(s.Elems, copied)
	}
	return s
}

func (m *Machine) copyOf(e *Elem) *Elem {
	copied := *e
	copied.Cell = &Cell{Type: e.Cell.Type, born: m.Path, Expr: e.Cell.Expr}
	m.Store(copied.Cell, e.Cell.value, e.Cell.Site)
	return &copied
}

func (m *Machine) make(c *Call) Value {
	t, _ := c.Arg(0).(typeValue)
	switch u := m.Underlying(t.typ); u.Kind() {
	case MapKind:
		return m.NewMap(t.typ, c.Site)
	case SliceKind:
		s := &Slice{Type: t.typ, Site: c.Site}
		n, known := AsInt(c.Arg(1))
		if !known || n > 1<<16 {
			e := m.NewElem(u.Elem, m.Zero(u.Elem, c.Site), workspace.Span{})
			e.Many, e.When = true, m.compare(token.GTR, c.Arg(1), Int(0))
			s.Elems, n = []*Elem{e}, 0
		}
		for range n {
			m.Spend(1)
			s.Elems = append(s.Elems, m.NewElem(u.Elem, m.Zero(u.Elem, c.Site), workspace.Span{}))
		}
		return s
	}
	return &Undetermined{Type: t.typ, Site: c.Site, NonNil: true}
}

func (m *Machine) copy(to, from Value, site workspace.Span) {
	if bytes, ok := to.(*Undetermined); ok {
		bytes.Text = nil
	}
	targets, sources := m.Elems(to), m.Elems(from)
	exact := m.Exact(targets) && m.Exact(sources)
	for i, e := range targets {
		switch {
		case exact && i < len(sources):
			m.Store(e.Cell, m.Load(sources[i].Cell), sources[i].Cell.Site)
			e.Cell.Expr = sources[i].Cell.Expr
		case !exact:
			m.Under(cond.Of(len(sources) > 0), func() { m.Store(e.Cell, m.load(m.anyOf(sources, from)), site) })
		}
	}
}
