package interp

import (
	"fmt"
	"go/constant"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// typeConst returns the reflect.Type of t. It is a constant that spells t out, so it compares and serves as a key as
// any other does. Its own type has t as its Elem.
func (m *Machine) typeConst(t *Type, site workspace.Span) Value {
	identity, ok := m.identity(t)
	if !ok {
		return &Undetermined{Type: reflectType, Site: site, NonNil: true}
	}
	return &Const{Value: constant.MakeString(identity), Type: &Type{kind: Named, Pkg: reflectPkg, Name: "rtype", id: "reflect.rtype", Elem: t}, Computed: true}
}

// reflected returns the type that a reflect.Type stands for, or nil.
func reflected(v Value) *Type {
	if c, ok := v.(*Const); ok && c.Type.Is(reflectPkg, "rtype") {
		return c.Type.Elem
	}
	return nil
}

// identity returns a text that two types share only if they are the same, unless part of t is undetermined.
func (m *Machine) identity(t *Type) (text string, ok bool) {
	defer m.Descend().Ascend()
	if m.isOfOpaquePackage(t) {
		t = declarations(m, func(reader *Machine) *Type { return reader.unalias(t) })
	}
	parts := slices.Clip(t.parts())
	switch {
	case t == nil:
		return "", false
	case t.IsAny():
		return "any", true
	case t.kind == Named:
		return t.id, !strings.Contains(t.id, "?")
	case t.kind == StructKind:
		for _, field := range t.Fields {
			text, parts = text+string(field.Tag), append(parts, field.Type)
		}
	}
	text = fmt.Sprint(t.kind, t.id, t.methods, text)
	for _, part := range parts {
		inner, ok := m.identity(part)
		if !ok {
			return "", false
		}
		text += "(" + inner + ")"
	}
	return text, true
}

// parts returns the types that are written within t, other than those of its fields.
func (t *Type) parts() []*Type {
	switch t.Kind() {
	case UndeterminedKind:
		return nil
	case MapKind:
		return []*Type{t.Key, t.Elem}
	case PointerKind, SliceKind:
		return []*Type{t.Elem}
	}
	return t.Args
}

// shape is like Underlying, but also reads the declaration of a type whose package is opaque, such as an API client.
func (m *Machine) shape(t *Type) *Type {
	if u := m.Underlying(t); u != nil || !m.isOfOpaquePackage(t) {
		return u
	}
	return m.DeclaredShape(t)
}

func (m *Machine) isOfOpaquePackage(t *Type) bool {
	return t.Kind() == Named && m.View.Package(t.Pkg) == nil
}

var reflectKinds = map[Kind]reflect.Kind{
	PointerKind: reflect.Pointer, SliceKind: reflect.Slice, MapKind: reflect.Map, StructKind: reflect.Struct,
	FuncKind: reflect.Func, InterfaceKind: reflect.Interface,
}

// kindOf returns reflect.Invalid for a type without source.
func (m *Machine) kindOf(t *Type) reflect.Kind {
	u := m.shape(t)
	for kind := reflect.Bool; u.Kind() == Basic && kind <= reflect.String; kind++ {
		if kind.String() == u.Name {
			return kind
		}
	}
	return reflectKinds[u.Kind()]
}

func kindConst(kind reflect.Kind) *Const {
	return &Const{Value: constant.MakeInt64(int64(kind)), Type: reflectKind, Computed: true}
}

// typeMethod answers a method of reflect.Type.
func (m *Machine) typeMethod(c *Call, t *Type) Value {
	switch u := m.shape(t); {
	case c.Name == "Name":
		return String(t.reflectName())
	case c.Name == "PkgPath":
		return String(t.Pkg)
	case c.Name == "String":
		return m.typeString(t, c.Site)
	case c.Name == "Implements", c.Name == "AssignableTo", c.Name == "ConvertibleTo":
		return m.relation(c.Name, t, reflected(c.Arg(0)))
	case u == nil:
	case c.Name == "Kind":
		return kindConst(m.kindOf(t))
	case c.Name == "Elem" && u.Elem != nil:
		return m.typeConst(u.Elem, c.Site)
	case c.Name == "Key" && u.Key != nil:
		return m.typeConst(u.Key, c.Site)
	case u.Kind() == StructKind:
		return m.structMethod(c, t, u.Fields)
	}
	return nil
}

func (t *Type) reflectName() string {
	if t.kind == Named {
		return t.Name + TypeArgs(t.Args)
	}
	return t.Name
}

// typeString writes a type as package reflect does, with the names of packages and not their paths.
func (m *Machine) typeString(t *Type, site workspace.Span) Value {
	join := func(x, y Value) Value { return m.binary(token.ADD, x, y, site) }
	switch t.Kind() {
	case Basic:
		return String(t.Name)
	case PointerKind:
		return join(String("*"), m.typeString(t.Elem, site))
	case SliceKind:
		return join(String("[]"), m.typeString(t.Elem, site))
	case MapKind:
		return join(join(String("map["), m.typeString(t.Key, site)), join(String("]"), m.typeString(t.Elem, site)))
	case Named:
		if p := m.View.Package(t.Pkg); p != nil {
			return String(p.Name + "." + t.reflectName())
		}
	}
	return &Undetermined{Type: basic["string"], Site: site, NonEmpty: true}
}

// relation answers Implements, AssignableTo and ConvertibleTo.
func (m *Machine) relation(method string, from, to *Type) Value {
	source, target := m.shape(from), m.shape(to)
	holds := false
	switch {
	case from.Identical(to):
		holds = true
	case target.Kind() == InterfaceKind:
		answer, sure := m.assertion(Nil{Type: from}, to)
		if _, complete := m.methodNames(target); !sure || answer && !complete {
			return nil
		}
		holds = answer
	case method == "AssignableTo" && from.Kind() == Named && to.Kind() == Named && target != nil:
	case source == nil || target == nil:
		return nil
	case method == "AssignableTo":
		holds = source.Kind() != Basic && m.sameType(source, target)
	case source.Kind() == Basic && target.Kind() == Basic:
		isNumber := func(t *Type) bool { return t.Name != "bool" && t.Name != "string" }
		holds = source == target || isNumber(source) && isNumber(target) || strings.Contains(source.Name, "int") && target.Name == "string"
	case m.sameType(source, target):
		holds = true
	case source.Identical(target), source.Kind() == PointerKind && target.Kind() == PointerKind,
		source == basic["string"] && target.Kind() == SliceKind, source.Kind() == SliceKind && target == basic["string"]:
		return nil // it depends on tags, or on what they hold
	}
	return Bool{Cond: cond.Of(holds)}
}

func (m *Machine) sameType(a, b *Type) bool {
	one, ok := m.identity(a)
	other, _ := m.identity(b)
	return ok && one == other
}
