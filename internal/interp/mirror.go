package interp

import (
	"go/constant"
	"go/token"
	"reflect"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A mirror is a reflect.Value of what a cell holds.
type mirror struct {
	cell *Cell // nil in the zero Value
	typ  *Type // nil when undetermined

	addressable bool
	unexported  bool // it is such a field
	sealed      bool // it lies within an unexported field that is not embedded
	vague       bool // it is some part of what the cell holds, and there is no telling which
}

// GoType implements Value.
func (mirror) GoType() *Type { return reflectValue }

// Parts implements Native.
func (of mirror) Parts() (Taint, []Value) {
	if of.cell == nil {
		return nil, nil
	}
	return nil, []Value{Pointer{of.cell}}
}

// Copy implements Portable.
func (of mirror) Copy(value func(Value) Value, _ func(*Call) *Call) Value {
	if of.cell != nil {
		of.cell = value(Pointer{of.cell}).(Pointer).Cell
	}
	return of
}

func (of mirror) hidden() bool { return of.unexported || of.sealed }

// mirrorOf returns the mirror of a value that an interface holds, which is not a choice.
func (m *Machine) mirrorOf(v Value) mirror {
	v = m.Force(v)
	t := v.GoType()
	switch v := v.(type) {
	case Nil:
		if t == nil || m.shape(t).Kind() == InterfaceKind {
			return mirror{}
		}
	case *Undetermined:
		if t == nil {
			t = m.DeclaredType(v)
		}
		if m.shape(t).Kind() == InterfaceKind || m.shape(t) == nil && !v.NonNil || t.Identical(reflectType) {
			t = nil
		}
	case Pointer:
		if t.elem() == nil {
			t = m.DeclaredType(v)
		}
	case *Const:
		if v.Type == nil && v.Value.Kind() != constant.String && !v.Site.IsValid() {
			t = nil // the machine made this number, and did not say how wide it is
		}
	case Native:
		if t == nil && m.Reflected != nil {
			t = m.Reflected(v)
		}
	}
	return m.mirrorAs(t, v)
}

func (m *Machine) mirrorAs(t *Type, v Value) mirror { return mirror{cell: m.NewCell(t, v), typ: t} }

// mirrorsAt returns the mirror of a place, which is like a given one but for its cell.
func (m *Machine) mirrorsAt(p place, like mirror) Value {
	alts := make([]Alt, len(p))
	for i, l := range p {
		like.cell = l.cell
		l.cell.addressed = l.cell.addressed || like.addressable
		alts[i] = Alt{When: l.when, Value: like}
	}
	if len(alts) == 1 {
		return alts[0].Value
	}
	return m.Merge(alts)
}

// mirrorMethod answers a method of reflect.Value.
func (m *Machine) mirrorMethod(c *Call, of mirror) Value {
	switch {
	case of.vague:
		return nil
	case of.cell == nil:
		return m.zeroMirrorMethod(c)
	}
	held := m.Load(of.cell)
	switch c.Name {
	case "IsValid":
		if of.typ == nil && !of.addressable {
			return Bool{Cond: m.IsNil(held).Not()}
		}
		return Bool{Cond: cond.True}
	case "CanAddr":
		return Bool{Cond: cond.Of(of.addressable)}
	case "CanSet":
		return Bool{Cond: cond.Of(of.addressable && !of.hidden())}
	case "CanInterface":
		return Bool{Cond: cond.Of(!of.hidden())}
	case "Type":
		return m.typeConst(of.typ, c.Site)
	case "Interface":
		return m.as(held, of.typ, c.Site)
	case "Addr":
		of.cell, of.typ, of.addressable = m.NewCell(nil, Pointer{of.cell}), PointerTo(of.typ), false
		return of
	case "IsNil":
		return Bool{Cond: m.IsNil(held)}
	case "IsZero":
		return m.isZero(held, of.typ, c.Site)
	case "Len":
		return m.length(held, c.Site)
	case "Bool":
		return held
	case "Int", "Uint", "Float":
		return m.as(held, basic[widest[c.Name]], c.Site)
	case "Convert":
		if t := reflected(c.Arg(0)); t != nil {
			return m.mirrorAs(t, m.as(held, t, c.Site))
		}
	case "MethodByName":
		return m.methodMirror(of, c.Arg(0))
	case "Call":
		return m.callMirror(c, held)
	case "Set", "SetBool", "SetInt", "SetUint", "SetFloat", "SetString", "SetBytes":
		return m.set(c, of)
	}
	return m.kindMethod(c, of, held)
}

var widest = map[string]string{"Int": "int64", "Uint": "uint64", "Float": "float64"}

func (m *Machine) zeroMirrorMethod(c *Call) Value {
	switch c.Name {
	case "IsValid", "CanAddr", "CanSet":
		return Bool{}
	case "Kind":
		return kindConst(reflect.Invalid)
	case "String":
		return String(reflect.Value{}.String())
	case "Comparable", "Equal": // these do not panic
		return nil
	}
	m.panics(c.Site)
	return &Undetermined{}
}

// kindMethod answers the methods that depend on a value's kind.
func (m *Machine) kindMethod(c *Call, of mirror, held Value) Value {
	switch kind := m.kindOf(of.typ); {
	case c.Name == "String" && kind == reflect.String:
		return m.as(held, basic["string"], c.Site)
	case c.Name == "String":
		return m.Derive(basic["string"], c.Site, held)
	case kind == reflect.Invalid:
	case c.Name == "Kind":
		return kindConst(kind)
	case c.Name == "Elem" && (kind == reflect.Pointer || kind == reflect.Interface):
		return m.elem(of)
	case c.Name == "Field" && kind == reflect.Struct:
		if i, ok := AsInt(c.Arg(0)); ok {
			return m.fieldMirror(c, of, []int{int(i)})
		}
	case c.Name == "FieldByName" && kind == reflect.Struct:
		if field, sure := m.fieldByName(of.typ, c.Arg(0)); sure && field.Field != nil {
			return m.fieldMirror(c, of, field.index)
		} else if sure {
			return mirror{}
		}
	case c.Name == "Index" && kind == reflect.Slice:
		return m.mirrorsAt(m.elements(held, c.Arg(0), workspace.Span{}), mirror{typ: m.shape(of.typ).Elem, addressable: true, sealed: of.hidden()})
	case kind == reflect.Map:
		return m.mapMethod(c, held, m.shape(of.typ))
	}
	return nil
}

// as returns v with a type. Unlike a conversion, it leaves alone a value that already has it.
func (m *Machine) as(v Value, t *Type, site workspace.Span) Value {
	if t == nil || v.GoType().Identical(t) {
		return v
	}
	return m.convert(v, t, site)
}

func (m *Machine) isZero(v Value, t *Type, site workspace.Span) Value {
	if m.Underlying(t) == nil {
		t = m.shape(t)
		if t == nil || t.Kind() == StructKind {
			return m.Derive(basic["bool"], site, v)
		}
	}
	return m.binary(token.EQL, v, m.Zero(t, site), site)
}

// elem returns the mirror of what a pointer points at or an interface holds.
func (m *Machine) elem(of mirror) Value {
	u := m.shape(of.typ)
	return m.Each(m.Load(of.cell), func(held Value) Value {
		if u.Kind() == InterfaceKind {
			inner := m.mirrorOf(held)
			inner.sealed = inner.cell != nil && of.hidden()
			return inner
		}
		if is[Nil](held) {
			return mirror{}
		}
		target := mirror{typ: u.Elem, addressable: true, unexported: of.unexported, sealed: of.sealed}
		return m.Either(m.IsNil(held), mirror{}, m.mirrorsAt(m.targets(held, workspace.Span{}), target))
	})
}
