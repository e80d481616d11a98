package interp

import (
	"go/ast"
	"go/constant"
	"reflect"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// Reflection works on the values and types that the machine holds. A reflect.Value is a [mirror], a reflect.Type is a
// constant (reflect_type.go), and reflect.txtar builds the rest from those. An operation that needs what the machine
// does not know, such as the fields of a type without source, has an undetermined result, and ends a trial (trial.go).

const reflectPkg = "reflect"

var (
	reflectValue = NamedType(reflectPkg, "Value")
	reflectType  = NamedType(reflectPkg, "Type")
	reflectKind  = NamedType(reflectPkg, "Kind")
	reflectTag   = NamedType(reflectPkg, "StructTag")
)

// reflection answers the calls to package reflect that have no source.
func (m *Machine) reflection(c *Call) (Value, bool) {
	if c.Decl != nil && (c.Pkg != reflectPkg || m.parse(c.Decl).Node.(*ast.FuncDecl).Body != nil) {
		return nil, false
	}
	var answer func(c *Call, first Value) Value
	first := c.Receiver
	if first != nil && first.GoType().Identical(PointerTo(reflectValue)) {
		first = m.Deref(first)
	}
	switch {
	case first == nil && c.Pkg == reflectPkg && c.Name != "DeepEqual":
		answer, first = m.reflectFunction, c.Arg(0)
	case first == nil || !isReflective(first):
		return nil, false
	default:
		answer = m.reflectMethod
	}
	return m.Each(first, func(first Value) Value {
		if result := answer(c, first); result != nil {
			return result
		}
		return m.beyond(c, first)
	}), true
}

// isReflective reports whether v has one of package reflect's types.
func isReflective(v Value) bool {
	t := v.GoType()
	return t.Kind() == Named && t.Pkg == reflectPkg
}

// beyond stands in for an operation that cannot be worked out. It may write through any mirror that it is given.
func (m *Machine) beyond(c *Call, first Value) Value {
	m.failTrial()
	of, isMirror := first.(mirror)
	switch {
	case isMirror && leadsDeeper[c.Name]:
		return mirror{cell: of.cell, vague: true}
	case isMirror && !onlyLooks(c.Name):
		m.Overwrite(Tuple{of, Tuple(c.Args)}, c.Site, nil)
	}
	return m.Derive(nil, c.Site, first, Tuple(c.Args))
}

// leadsDeeper has the functions that return a part of the Value that they are given.
var leadsDeeper = map[string]bool{
	"Addr": true, "Convert": true, "Elem": true, "Field": true, "FieldByName": true, "Index": true, "MapIndex": true, "Slice": true,
}

// onlyLooks reports whether a method of reflect.Value neither writes nor hands out a way to.
func onlyLooks(method string) bool {
	switch method {
	case "Bool", "Cap", "Equal", "Float", "Int", "Kind", "Len", "MapKeys", "NumMethod", "String", "Type", "Uint":
		return true
	}
	return strings.HasPrefix(method, "Is") || strings.HasPrefix(method, "Can") || strings.HasPrefix(method, "Overflow")
}

// reflectFunction returns nil for a call that it cannot work out, as do the functions that it leads to.
func (m *Machine) reflectFunction(c *Call, first Value) Value {
	switch c.Name {
	case "ValueOf":
		return m.mirrorOf(first)
	case "TypeOf":
		if of := m.mirrorOf(first); of.cell != nil {
			return m.typeConst(of.typ, c.Site)
		}
		return Nil{}
	case "TypeFor":
		return m.typeConst(append(c.TypeArgs, nil)[0], c.Site)
	case "like":
		of, _ := first.(mirror)
		return m.mirrorAs(of.typ, c.Arg(1))
	}
	t := reflected(first)
	if t == nil {
		return nil
	}
	switch c.Name {
	case "PointerTo", "PtrTo":
		return m.typeConst(PointerTo(t), c.Site)
	case "SliceOf":
		return m.typeConst(SliceOf(t), c.Site)
	case "MapOf":
		return m.typeConst(containerOf(MapKind, t, reflected(c.Arg(1))), c.Site)
	case "VisibleFields":
		return m.structFields(t, c.Site)
	case "Zero":
		return m.mirrorAs(t, m.Zero(t, c.Site))
	case "New":
		return m.mirrorAs(PointerTo(t), Pointer{m.NewCell(t, m.Zero(t, c.Site))})
	case "MakeMap", "MakeMapWithSize", "MakeSlice":
		return m.mirrorAs(t, m.make(&Call{Args: []Value{typeValue{t}, c.Arg(1)}, Site: c.Site}))
	}
	return nil
}

func (m *Machine) reflectMethod(c *Call, receiver Value) Value {
	if of, ok := receiver.(mirror); ok {
		return m.mirrorMethod(c, of)
	}
	known, isKnown := receiver.(*Const)
	switch {
	case isKnown && reflected(known) != nil:
		return m.typeMethod(c, reflected(known))
	case isKnown && known.Type.Identical(reflectKind):
		kind, _ := AsInt(known)
		return String(reflect.Kind(kind).String())
	case isKnown && known.Type.Identical(reflectTag):
		return lookUpTag(known, c.Arg(0))
	case c.Name == "Name" || c.Name == "String": // for a message, most likely
		return m.Derive(basic["string"], c.Site, receiver)
	}
	return nil
}

// lookUpTag returns the value of a key in a field's tag, and whether it has one. As a map's key, the value is found
// in the tag, and not in the helper that reads all tags.
func lookUpTag(tag *Const, key Value) Value {
	text, _ := AsString(tag)
	name, known := AsString(key)
	if !known {
		return nil
	}
	value, found := reflect.StructTag(text).Lookup(name)
	result := &Const{Value: constant.MakeString(value), Site: tag.Site, Computed: true}
	if found && tag.Site.IsValid() {
		result.keyUse = tag.Site.Find(name+":", strconv.Quote(value), "").Or(tag.Site)
	}
	return Tuple{result, Bool{Cond: cond.Of(found)}}
}
