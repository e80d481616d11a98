package interp

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A loop whose length is known runs as in Go. Any other runs for an element that stands for them all, and
// turns.go says when it gets a second turn.

func (f *frame) forLoop(s *ast.ForStmt, t *target) {
	m := f.m
	f.exec(s.Init, "")
	for m.Path != cond.False {
		f.stmt = s
		m.Spend(1)
		again := cond.True
		if s.Cond != nil {
			again = f.condition(s.Cond)
		}
		if !m.Can(again) {
			return
		}
		if !m.Must(again) {
			turn := func() {
				f.exec(s.Post, "") // makes the counter undetermined
				f.iterate(s.Body, t)
			}
			m.Under(again, func() { f.repeat(s.Body, turn, turn) })
			return
		}
		before, began := m.Path, m.clock
		f.iterate(s.Body, t)
		if m.Path != before && (s.Post == nil || !m.Optimistic && m.trials.depth == 0) {
			f.goRound(s, t, began)
			return
		}
		f.renew()
		f.count(s)
	}
}

// count ends a turn of a loop whose length is known. In reflection its own counter stays known, even within a loop of
// undetermined length, since it picks the fields of each element.
func (f *frame) count(s *ast.ForStmt) {
	m := f.m
	if m.trials.reflecting > 0 && s.Init != nil {
		defer func(before int) { m.repeating = before }(m.repeating)
		m.repeating = 0
	}
	f.exec(s.Post, "")
}

// renew gives the next iteration its own copy of the loop's variables.
func (f *frame) renew() {
	old := f.scope
	f.scope = f.block
	for s := old; s != f.block; s = s.outer {
		if s.cell != nil {
			f.declare(s.name, f.m.NewCell(s.cell.Type, f.m.Load(s.cell)))
		}
	}
}

func (f *frame) iterate(body *ast.BlockStmt, t *target) {
	t.continued = cond.False
	f.stmts(body.List)
	f.m.Path = f.m.Or(f.m.Path, t.continued)
}

func (f *frame) rangeLoop(s *ast.RangeStmt, t *target) {
	m := f.m
	round := func(key, value Value) {
		outside := f.open()
		site := f.span(s).FirstLine()
		f.bind(s.Key, s.Tok, key, site, site)
		f.bind(s.Value, s.Tok, value, site, site)
		f.iterate(s.Body, t)
		f.close(outside)
	}
	over := f.eval(s.X)
	if u, ok := over.(*Undetermined); ok {
		m.touch(u, f.span(s.X))
	}
	if n, ok := AsInt(over); ok {
		for i := 0; i < int(n) && m.Path != cond.False; i++ {
			m.Spend(1)
			round(Int(i), nil)
		}
		return
	}
	if text, ok := AsString(over); ok {
		for i, r := range text {
			m.Spend(1)
			round(Int(i), Int(int(r)))
		}
		return
	}
	if alts := m.Alts(over); len(alts) > 0 && !slices.ContainsFunc(alts, func(alt Alt) bool { return !is[*Func](alt.Value) }) {
		for _, alt := range alts {
			iterator, _ := alt.Value.(*Func)
			m.Under(alt.When, func() { f.rangeFunc(iterator, round) })
		}
		return
	}
	index := 0 // or -1 once it is undetermined
	for _, e := range m.Elems(over) {
		m.Spend(1)
		if e.Marker {
			m.Observed = m.Observed.Union(m.TaintOf(m.Load(e.Cell)))
			continue
		}
		key := e.Key
		if key == nil && (e.Many || index < 0) {
			key = &Undetermined{Type: basic["int"], Site: f.span(s.X), position: e}
		} else if key == nil {
			key = Int(index)
		}
		index++
		if index == 0 || e.Many || !m.Must(e.When) {
			index = -1
		}
		m.Under(e.When, func() {
			value := m.Load(e.Cell)
			if !e.Many {
				round(key, value)
				return
			}
			var later func() // the elements of an input are all alike, so a second would show nothing
			if u, ok := value.(*Undetermined); ok {
				later = func() { round(another(key), another(u)) }
			}
			f.repeat(s.Body, func() { round(key, value) }, later)
		})
	}
}

// A yielder is the function that a range statement passes to an iterator.
type yielder struct{ yield func(args []Value) }

func (*yielder) GoType() *Type { return nil }

func (f *frame) rangeFunc(iterator *Func, round func(key, value Value)) {
	m := f.m
	m.Call(iterator, &yielder{func(args []Value) {
		args = append(args, &Undetermined{}, &Undetermined{})
		round(args[0], args[1])
	}})
}

// Elems returns the elements that a slice or map may have on the current paths. It has one that stands for many
// where they are undetermined.
func (m *Machine) Elems(v Value) []*Elem {
	var elems []*Elem
	switch v := v.(type) {
	case *Slice:
		elems = v.Elems
	case *Map:
		elems = v.Elems
	case Nil:
	case Pointer:
		return m.Elems(m.Derive(nil, workspace.Span{}, v))
	case *Choice:
		return m.elemsOfChoice(v)
	case *Undetermined:
		container := m.Underlying(v.Type)
		e := &Elem{Cell: m.partOf(v, "[]", container.elem()), When: m.IsEmpty(v).Not(), Many: true}
		if container.Kind() != SliceKind {
			e.Key = m.Load(m.partOf(v, "key", nil))
		}
		return []*Elem{e}
	default:
		return m.Elems(m.Derive(nil, m.Site(), v))
	}
	return slices.DeleteFunc(slices.Clone(elems), func(e *Elem) bool { return !m.Can(e.When) })
}

// elemsOfChoice lists once each element that several of the alternatives share, as they do after a conditional append.
func (m *Machine) elemsOfChoice(c *Choice) []*Elem {
	var merged []*Elem
	byCell := map[*Cell]*Elem{}
	for _, alt := range m.Alts(c) {
		for _, e := range m.Elems(alt.Value) {
			m.Spend(1)
			when := m.And(alt.When, e.When)
			if known := byCell[e.Cell]; known != nil {
				known.When = m.Or(known.When, when)
				continue
			}
			copied := *e
			copied.When, byCell[e.Cell] = when, &copied
			merged = append(merged, &copied)
		}
	}
	return merged
}

// IsEmpty returns where a string, slice or map has no length.
func (m *Machine) IsEmpty(v Value) cond.Cond {
	return m.Where(v, func(v Value) cond.Cond {
		switch v := v.(type) {
		case *Const:
			return m.Equal(v, String(""))
		case *Undetermined:
			if v.isLength {
				return v.empty
			}
			if m.Underlying(v.Type) == basic["string"] {
				return m.Equal(v, String(""))
			}
			if failed, asked := v.Failed(); asked && !v.Error {
				return m.Or(failed.Not(), m.Ask(v, isEmpty{}))
			}
			return m.Ask(v, isEmpty{})
		}
		present := cond.False
		for _, e := range m.Elems(v) {
			if !e.Marker {
				present = m.Or(present, e.When)
			}
		}
		return present.Not()
	})
}

// Length returns what len does.
func (m *Machine) Length(v Value, site workspace.Span) Value {
	length := m.length(v, site)
	if m.Measured != nil {
		m.Measured(v, length)
	}
	return length
}

func (m *Machine) length(v Value, site workspace.Span) Value {
	if s, ok := AsString(v); ok {
		return Int(len(s))
	}
	if is[*Slice](v) || is[*Map](v) || is[Nil](v) {
		if elems := m.Elems(v); m.Exact(elems) {
			return Int(len(elems))
		}
	}
	u := m.Derive(basic["int"], site, v)
	u.isLength, u.empty = true, m.Bounded(func() cond.Cond { return m.IsEmpty(v) })
	return u
}

// Exact reports whether elems are all there is, and all present, on the current paths.
func (m *Machine) Exact(elems []*Elem) bool {
	return !slices.ContainsFunc(elems, func(e *Elem) bool { return e.Many || e.Marker || !m.Must(e.When) })
}

// lengthTest decides a comparison of a length with a constant, where that only asks whether it is zero.
func lengthTest(op token.Token, length *Undetermined, n int64) (cond.Cond, bool) {
	switch {
	case !length.isLength:
	case op == token.EQL && n == 0, op == token.LEQ && n == 0, op == token.LSS && n == 1:
		return length.empty, true
	case op == token.GTR && n == 0, op == token.GEQ && n == 1:
		return length.empty.Not(), true
	}
	return cond.False, false
}
