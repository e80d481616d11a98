package interp

import (
	"go/ast"
	"go/constant"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Value is what an expression yields: one of this package's types, or the caller's own [Native].
type Value interface {
	// GoType returns the dynamic type, or nil when it is undetermined.
	GoType() *Type
}

// A Native is a value of a library that the caller models itself. It is immutable.
type Native interface {
	Value
	// Parts returns what it is derived from, and the values that it holds.
	Parts() (Taint, []Value)
}

// A Const is a known string or number.
type Const struct {
	Value constant.Value
	Type  *Type
	Taint Taint
	// Site is the literal that it was written as. For a computed one it is the last operand's.
	Site     workspace.Span
	Computed bool

	keyUse workspace.Span // where it first became the key of a map, if it is read from one
}

// A Bool is true where its condition holds.
type Bool struct {
	Cond  cond.Cond
	Taint Taint
}

// Nil is the nil of a pointer, slice, map, function or interface.
type Nil struct {
	Type *Type
	Tag  any // for the caller: what it stands for. Where two nils are merged, one tag is lost.
}

// A Pointer points at a cell.
type Pointer struct{ Cell *Cell }

// A Struct is a struct of a type that has source. The cell that holds it owns it.
type Struct struct {
	Type  *Type
	Site  workspace.Span // its literal, or the declaration that made it
	Maker *Call          // the outermost call that made and returned it

	fields  []*Field
	cells   []*Cell // nil where a field still has its zero value
	born    cond.Cond
	made    int  // the time
	unowned bool // no cell holds it yet, so one may take it without a copy
}

// An Elem is an element of a slice or an entry of a map.
type Elem struct {
	Key    Value // nil in a slice
	KeyUse workspace.Span
	Cell   *Cell
	When   cond.Cond // where it is present
	Many   bool      // it stands for any number of elements
	Marker bool      // it travels with its slice, but counts as absent: a marker for the caller
	Tag    any       // for the caller

	visit int
}

// A Slice is a slice or an array. Its length never changes.
type Slice struct {
	Type  *Type
	Elems []*Elem
	Site  workspace.Span
}

// A Map is a map. It has an entry with an undetermined key when it may hold more keys than it shows.
type Map struct {
	Type  *Type
	Elems []*Elem
	Site  workspace.Span

	index map[any]*Elem
	born  cond.Cond
	visit int
}

// A Func is a function, a bound method or a closure.
type Func struct {
	Pkg, Recv, Name string
	Decl            *workspace.Decl // nil for a closure or a function without source
	Receiver        Value
	TypeArgs        []*Type
	Type            *Type // set when it has a named type, which may have methods

	literal  *ast.FuncLit
	file     *workspace.File
	scope    *scope
	abstract bool // it is an interface's method, so its first argument decides which one runs
}

// A Tuple is the results of a call that has several.
type Tuple []Value

// A Choice is one of several values. Its conditions exclude each other, and cover the paths on which it was made.
type Choice struct{ Alts []Alt }

// An Alt is one of the values of a Choice.
type Alt struct {
	When  cond.Cond
	Value Value
	Site  workspace.Span // the assignment that stored it, if it comes straight from a cell
}

// A typeValue is a type that stands where an expression could, as in a conversion.
type typeValue struct{ typ *Type }

// GoType implements Value.
func (c *Const) GoType() *Type {
	if c.Type != nil {
		return c.Type
	}
	switch c.Value.Kind() {
	case constant.String:
		return basic["string"]
	case constant.Int:
		return basic["int"]
	}
	return basic["float64"]
}

// GoType implements Value.
func (Bool) GoType() *Type { return basic["bool"] }

// GoType implements Value.
func (n Nil) GoType() *Type { return n.Type }

// GoType implements Value.
func (p Pointer) GoType() *Type {
	if p.Cell.Type != nil || p.Cell.value == nil {
		return PointerTo(p.Cell.Type)
	}
	// Asking what p points at must not lead back to p.
	switch target := p.Cell.value.(type) {
	case Pointer:
		return nil
	case *Choice:
		if slices.ContainsFunc(target.Alts, mayLeadOn) {
			return nil
		}
	}
	return PointerTo(p.Cell.value.GoType())
}

// mayLeadOn reports whether an alternative is a pointer whose type depends on a further choice.
func mayLeadOn(alt Alt) bool {
	p, ok := alt.Value.(Pointer)
	return ok && p.Cell.Type == nil && is[*Choice](p.Cell.value)
}

// GoType implements Value.
func (s *Struct) GoType() *Type { return s.Type }

// GoType implements Value.
func (s *Slice) GoType() *Type { return s.Type }

// GoType implements Value.
func (m *Map) GoType() *Type { return m.Type }

// GoType implements Value.
func (f *Func) GoType() *Type { return f.Type }

// GoType implements Value.
func (Tuple) GoType() *Type { return nil }

// GoType implements Value. It is the type that all the alternatives have, nil ones aside.
func (c *Choice) GoType() *Type {
	var common *Type
	for _, alt := range c.Alts {
		if n, ok := alt.Value.(Nil); ok && n.Type == nil {
			continue
		}
		t := alt.Value.GoType()
		if t == nil || common != nil && !common.Identical(t) {
			return nil
		}
		common = t
	}
	return common
}

func (typeValue) GoType() *Type { return nil }

// String returns a known string.
func String(s string) *Const { return &Const{Value: constant.MakeString(s)} }

// Int returns a known integer.
func Int(n int) *Const { return &Const{Value: constant.MakeInt64(int64(n))} }

// AsString returns the value of a known string.
func AsString(v Value) (string, bool) {
	if c, ok := v.(*Const); ok && c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value), true
	}
	return "", false
}

// AsInt returns the value of a known integer.
func AsInt(v Value) (int64, bool) {
	if c, ok := v.(*Const); ok {
		return constant.Int64Val(constant.ToInt(c.Value))
	}
	return 0, false
}

// isPlain reports whether v is a known value without parts.
func isPlain(v Value) bool { return AsGo(v) != nil || is[Nil](v) }

// FromGo is the opposite of [AsGo], for a value that is not nil.
func FromGo(value any, taint Taint) Value {
	switch value := value.(type) {
	case bool:
		return Bool{cond.Of(value), taint}
	case float64:
		return &Const{Value: constant.MakeFloat64(value), Taint: taint, Computed: true}
	}
	return &Const{Value: constant.Make(value), Taint: taint, Computed: true}
}

// AsGo returns a known value as a string, bool, int64 or float64, and anything else as nil.
func AsGo(v Value) any {
	switch v := v.(type) {
	case Bool:
		if v.Cond <= cond.True {
			return v.Cond == cond.True
		}
	case *Const:
		if s, ok := AsString(v); ok {
			return s
		}
		if n, exact := AsInt(v); exact && v.Value.Kind() == constant.Int {
			return n
		}
		f, _ := constant.Float64Val(v.Value)
		return f
	}
	return nil
}
