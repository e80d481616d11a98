package interp

import (
	"fmt"
	"go/ast"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Exported is a value that is tied to no machine.
type Exported struct {
	Key   string            // the same for equal values from the same source
	Files []*workspace.File // where its parts are written
	Keyed []*workspace.File // those of them whose version is part of the key. In the others it only names a deferred call.

	value Value
}

// Export copies v out of the machine. What depends on a condition becomes undetermined.
func (m *Machine) Export(v Value) Exported {
	t := transfer{m: m, cells: map[*Cell]*Cell{}, maps: map[*Map]*Map{}, key: fnv.New128a()}
	copied := t.value(v)
	return Exported{string(t.key.Sum(nil)), t.files, t.keyed, copied}
}

// Import returns a copy of an exported value for this machine to change.
func (m *Machine) Import(e Exported) Value { return m.Clone(e.value, nil) }

// Clone returns what exporting v and importing it again would. A struct whose type passes omits, if that is not nil,
// is undetermined in the copy.
func (m *Machine) Clone(v Value, omits func(*Type) bool) Value {
	t := transfer{m: m, omits: omits, cells: map[*Cell]*Cell{}, maps: map[*Map]*Map{}}
	return t.value(v)
}

type transfer struct {
	m     *Machine
	omits func(*Type) bool
	cells map[*Cell]*Cell
	maps  map[*Map]*Map
	key   hash.Hash // nil for a clone
	files []*workspace.File
	keyed []*workspace.File
}

// note adds to the key. A file is told by its address, which the copy keeps in use.
func (t *transfer) note(what any, site workspace.Span) {
	if t.key == nil {
		return
	}
	_, _ = fmt.Fprintf(t.key, "%v@%p:%d;", what, site.File, site.Start)
	t.involve(site.File)
	if site.File != nil && !slices.Contains(t.keyed, site.File) {
		t.keyed = append(t.keyed, site.File)
	}
}

func (t *transfer) involve(f *workspace.File) {
	if f != nil && !slices.Contains(t.files, f) {
		t.files = append(t.files, f)
	}
}

func (t *transfer) value(v Value) Value {
	defer t.m.Descend().Ascend()
	t.m.Spend(1)
	switch v := t.m.Narrow(v).(type) {
	case nil:
		return nil
	case *Const:
		t.note(v.Value.ExactString(), v.Site)
		return &Const{Value: v.Value, Type: v.Type, Site: v.Site, Computed: v.Computed}
	case Bool:
		if known := t.m.Must(v.Cond); known || !t.m.Can(v.Cond) {
			t.note(known, workspace.Span{})
			return Bool{Cond: cond.Of(known)}
		}
	case Nil:
		t.note("nil", workspace.Span{})
		return v
	case Pointer:
		return Pointer{t.cell(v.Cell)}
	case *Struct:
		if t.omits != nil && t.omits(v.Type) {
			return &Undetermined{Type: v.Type, Site: v.Site}
		}
		t.note(v.Type, v.Site)
		s := &Struct{Type: v.Type, Site: v.Site, fields: v.fields, cells: make([]*Cell, len(v.cells)), born: cond.True, Maker: t.call(v.Maker)}
		for i, c := range v.cells {
			s.cells[i] = t.cell(c)
		}
		return s
	case *Slice:
		return &Slice{v.Type, t.elems(v.Elems), v.Site}
	case *Map:
		return t.dict(v)
	case *Func:
		return t.function(v)
	case *Deferred:
		if v.result != nil {
			return &Deferred{Func: v.Func, result: t.value(v.result)}
		}
		if v.Func.literal != nil {
			return &Deferred{Func: t.function(v.Func)}
		}
		t.note(member{v.Func.Pkg, v.Func.Name}, workspace.Span{})
		t.involve(v.Func.Decl.File())
		return &Deferred{Func: v.Func}
	case *Undetermined:
		t.note("?", v.Site)
		return &Undetermined{Type: v.Type, Site: v.Site, NonNil: v.NonNil, constant: v.constant}
	case Portable:
		return v.Copy(t.value, t.call)
	}
	return t.value(&Undetermined{Site: t.m.Blame(v)})
}

// A Portable is a Native that can be exported.
type Portable interface {
	Native
	Copy(value func(Value) Value, call func(*Call) *Call) Value
}

func (t *transfer) call(c *Call) *Call {
	if c == nil {
		return nil
	}
	t.note(c.Name, c.Site)
	copied := &Call{Func: &Func{Pkg: c.Pkg, Recv: c.Recv, Name: c.Name}, Spread: c.Spread, Site: c.Site, expr: c.expr}
	for _, arg := range c.Args {
		copied.Args = append(copied.Args, t.value(arg))
	}
	return copied
}

func (t *transfer) cell(c *Cell) *Cell {
	if c == nil {
		return nil
	}
	copied := t.cells[c]
	if copied == nil {
		copied = &Cell{Type: c.Type, Site: c.Site, Expr: c.Expr, born: cond.True}
		t.cells[c] = copied
		t.note("", c.Site)
		copied.value = t.value(c.value)
	}
	return copied
}

func (t *transfer) elems(elems []*Elem) []*Elem {
	var copied []*Elem
	for _, e := range elems {
		switch {
		case t.m.Must(e.When):
			copied = append(copied, &Elem{Key: t.value(e.Key), KeyUse: e.KeyUse, Cell: t.cell(e.Cell), When: cond.True, Many: e.Many})
		case t.m.Can(e.When):
			maybe := &Undetermined{Site: t.m.BlameCond(e.When)}
			copied = append(copied, &Elem{Key: t.value(maybe), Cell: &Cell{value: maybe, born: cond.True}, When: cond.True, Many: true})
		}
	}
	return copied
}

func (t *transfer) dict(v *Map) *Map {
	copied := t.maps[v]
	if copied == nil {
		copied = &Map{Type: v.Type, Site: v.Site, born: cond.True, index: map[any]*Elem{}}
		t.maps[v] = copied
		copied.Elems = t.elems(v.Elems)
		for _, e := range copied.Elems {
			copied.index[AsGo(e.Key)] = e
		}
	}
	return copied
}

// function copies a function, and of a closure's variables only those that it mentions.
func (t *transfer) function(fn *Func) *Func {
	copied := *fn
	copied.Receiver, copied.scope = t.value(fn.Receiver), nil
	if fn.Decl != nil {
		t.note(fn.Name, fn.Decl.Span)
	}
	if fn.literal == nil {
		return &copied
	}
	t.note("func", fn.file.Span(fn.literal))
	for n := range ast.Preorder(fn.literal) {
		if id, ok := n.(*ast.Ident); ok && copied.scope.find(id.Name) == nil {
			if s := fn.scope.find(id.Name); s != nil {
				copied.scope = &scope{name: s.name, typ: s.typ, cell: t.cell(s.cell), outer: copied.scope}
			}
		}
	}
	return &copied
}
