package interp

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Zero returns the zero value of a type.
func (m *Machine) Zero(t *Type, site workspace.Span) Value {
	if t.Kind() == Named && m.Hooks.Zero != nil {
		if v := m.Hooks.Zero(t, site); v != nil {
			return v
		}
	}
	if t.Is(reflectPkg, "Value") {
		return mirror{}
	}
	switch u := m.Underlying(t); u.Kind() {
	case UndeterminedKind:
		return &Undetermined{Type: t, Site: site}
	case StructKind:
		return &Struct{Type: t, Site: site, fields: u.Fields, cells: make([]*Cell, len(u.Fields)), born: m.Path, made: m.clock, unowned: true}
	case InterfaceKind:
		return Nil{}
	case Basic:
		switch u.Name {
		case "bool":
			return Bool{}
		case "string":
			return &Const{Value: constant.MakeString(""), Type: t}
		}
		return &Const{Value: constant.MakeInt64(0), Type: t}
	}
	return Nil{Type: t}
}

// coerce gives an untyped or unnamed value the type of the variable that it is assigned to.
func (m *Machine) coerce(v Value, t *Type) Value {
	if t == nil || is[*Struct](v) {
		return v
	}
	if u, ok := v.(*Undetermined); ok && t == basic["error"] {
		u.Error = true
	}
	if m.Underlying(t).Kind() == InterfaceKind {
		return v
	}
	switch v := v.(type) {
	case Nil:
		return Nil{t, v.Tag}
	case *Const:
		if v.Type == nil && t != v.GoType() {
			return m.convert(v, t, v.Site)
		}
	case *Slice:
		if t.Kind() == Named && !t.Identical(v.Type) {
			return &Slice{t, v.Elems, v.Site}
		}
	case *Map:
		if t.Kind() == Named && v.Type.Kind() != Named {
			v.Type = t // a map has identity, so it cannot be copied
		}
	case *Func:
		if t.Kind() == Named && !t.Identical(v.Type) {
			named := *v
			named.Type = t
			return &named
		}
	case *Undetermined:
		if v.Type == nil {
			v.Type = t
		}
	case *Choice:
		alts := slices.Clone(v.Alts)
		for i := range alts {
			alts[i].Value = m.coerce(alts[i].Value, t)
		}
		return &Choice{alts}
	}
	return v
}

// convert evaluates T(v).
func (m *Machine) convert(v Value, t *Type, site workspace.Span) Value {
	u := m.Underlying(t)
	if u.Kind() == InterfaceKind {
		return v
	}
	return m.Each(v, func(v Value) Value {
		switch v := v.(type) {
		case *Const:
			if r, isRune := AsInt(v); isRune && u == basic["string"] {
				return &Const{Value: constant.MakeString(string(rune(r))), Type: t, Taint: v.Taint}
			}
			if u == nil || u.Kind() == Basic && (u.Name == "string") == (v.Value.Kind() == constant.String) {
				converted := *v
				converted.Type, converted.Value = t, representable(v.Value, u)
				return &converted
			}
		case *Struct:
			converted := m.own(v, m.Path, site).(*Struct)
			if u.Kind() == StructKind && len(u.Fields) == len(v.fields) {
				converted.Type, converted.fields = t, u.Fields
				return converted
			}
		case Pointer:
			return m.convertPointer(v, t)
		case *Slice:
			if u.Kind() == SliceKind {
				return &Slice{t, v.Elems, v.Site}
			}
		case *Undetermined:
			return v.retyped(t)
		default:
			return m.coerce(v, t)
		}
		converted := m.Derive(t, site, v)
		if is[*Const](v) {
			converted.Text = v
		}
		return converted
	})
}

// convertPointer evaluates (*T)(p). A pointer to a struct of another type then leads to the same fields, as a T.
func (m *Machine) convertPointer(p Pointer, t *Type) Value {
	s, isStruct := p.Cell.value.(*Struct)
	if !isStruct || t.Kind() != PointerKind || t.Elem.Identical(s.Type) {
		return p
	}
	u := m.Underlying(t.Elem)
	if u.Kind() != StructKind || len(u.Fields) != len(s.fields) {
		return p
	}
	for i := range s.cells {
		m.cell(s, i).addressed = true // so that assigning to either struct changes both
	}
	view := *s
	view.Type, view.fields = t.Elem, u.Fields
	return Pointer{&Cell{Type: t.Elem, Site: p.Cell.Site, value: &view, born: p.Cell.born}}
}

func representable(v constant.Value, t *Type) constant.Value {
	switch {
	case t == nil || v.Kind() == constant.String:
		return v
	case strings.HasPrefix(t.Name, "float"):
		return constant.ToFloat(v)
	case v.Kind() == constant.Float:
		f, _ := constant.Float64Val(v)
		return constant.MakeInt64(int64(f))
	}
	return v
}

// composite evaluates a composite literal, whose type may be implied by the literal around it.
func (f *frame) composite(e *ast.CompositeLit, implied *Type) Value {
	m := f.m
	defer m.Descend().Ascend()
	t := implied
	if e.Type != nil {
		t = f.typeOf(e.Type)
	} else if t.Kind() == PointerKind {
		return Pointer{m.NewCell(t.Elem, f.composite(e, t.Elem))}
	}
	if e.Incomplete || len(e.Elts) > maxElements && f.isData(e) {
		return &Undetermined{Type: t, Site: f.span(e), NonNil: true}
	}
	m.Spend(1)
	m.chore(len(e.Elts) / 4)
	switch u := m.Underlying(t); u.Kind() {
	case StructKind:
		return f.structLiteral(e, t)
	case MapKind:
		return f.mapLiteral(e, t, u)
	case SliceKind:
		return f.sliceLiteral(e, t, u)
	}
	return f.opaqueLiteral(e, t)
}

// isData reports whether a literal is a table that can be passed over: it calls nothing, and holds no function
// literal, no address and no variable of the running function.
func (f *frame) isData(e *ast.CompositeLit) bool {
	f.m.chore(len(e.Elts) / 256)
	for n := range ast.Preorder(e) {
		f.m.Spend(0) // it may have been cancelled
		switch n := n.(type) {
		case *ast.CallExpr, *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			if _, fresh := n.X.(*ast.CompositeLit); n.Op == token.AND && !fresh {
				return false
			}
		case *ast.Ident:
			if s := f.scope.find(n.Name); s != nil && s.cell != nil && !is[*Const](s.cell.value) {
				return false
			}
		}
	}
	return true
}

func (f *frame) element(e ast.Expr, t *Type) Value {
	if literal, ok := e.(*ast.CompositeLit); ok {
		return f.composite(literal, t)
	}
	return f.m.single(f.eval(e))
}

func (f *frame) structLiteral(e *ast.CompositeLit, t *Type) Value {
	m := f.m
	zero := m.Zero(t, f.span(e))
	s, ok := zero.(*Struct)
	if !ok {
		return zero
	}
	for i, elt := range e.Elts {
		value := elt
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			name := baseName(kv.Key).Name
			i, value = slices.IndexFunc(s.fields, func(field *Field) bool { return field.Name == name }), kv.Value
			if i >= 0 && m.Selected != nil {
				m.Selected(s.fields[i], f.span(kv.Key))
			}
		}
		if i < 0 || i >= len(s.fields) {
			// A field that is being typed, or is promoted: any of those not given may be meant.
			m.noteUnfinished(f.span(elt).FirstLine())
			m.havoc(Pointer{&Cell{value: s, born: s.born}}, &Undetermined{Site: f.span(elt)})
			continue
		}
		c := &Cell{Type: s.fields[i].Type, born: s.born, Expr: f.span(value)}
		m.Store(c, f.element(value, nil), f.span(elt))
		s.cells[i] = c
	}
	return s
}

func (f *frame) mapLiteral(e *ast.CompositeLit, t, u *Type) Value {
	m := f.m
	dict := m.NewMap(t, f.span(e))
	for _, elt := range e.Elts {
		kv, ok := elt.(*ast.KeyValueExpr)
		if !ok { // half typed
			m.noteUnfinished(f.span(elt).FirstLine())
			m.Put(dict, &Undetermined{Site: f.span(elt)}, &Undetermined{Site: f.span(elt)}, f.span(elt))
			continue
		}
		key, v := m.Resolve(f.element(kv.Key, u.Key)), f.element(kv.Value, u.Elem)
		m.Each(m.coerce(key, u.Key), func(key Value) Value {
			to := m.ownSlot(dict, key, f.keySite(kv.Key))
			m.Under(to.when, func() { m.Store(to.cell, v, f.span(kv)) })
			to.cell.Expr = f.span(kv.Value)
			return key
		})
	}
	return dict
}

func (f *frame) sliceLiteral(e *ast.CompositeLit, t, u *Type) Value {
	s := &Slice{Type: t, Site: f.span(e), Elems: make([]*Elem, len(e.Elts))}
	for i, elt := range e.Elts {
		if _, keyed := elt.(*ast.KeyValueExpr); keyed {
			return f.opaqueLiteral(e, t)
		}
		s.Elems[i] = f.m.NewElem(u.Elem, f.element(elt, u.Elem), f.span(elt))
	}
	return s
}

// NewElem returns an element for a slice.
func (m *Machine) NewElem(t *Type, v Value, site workspace.Span) *Elem {
	c := &Cell{Type: t, born: m.Path, Expr: site}
	m.Store(c, v, site)
	return &Elem{Cell: c, When: cond.True}
}

// opaqueLiteral evaluates a literal of a type without source, such as a request of an API client.
func (f *frame) opaqueLiteral(e *ast.CompositeLit, t *Type) Value {
	u := &Undetermined{Type: t, Site: f.span(e), NonNil: true, written: true}
	for _, elt := range e.Elts {
		name, site := "", f.span(elt)
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			name, elt = baseName(kv.Key).Name, kv.Value
		}
		c := &Cell{born: f.m.Path}
		f.m.Store(c, f.element(elt, nil), site)
		u.parts = append(u.parts, part{name, c})
	}
	return u
}
