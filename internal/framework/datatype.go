package framework

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// DataType reads an attr.Type. It returns nil for one that is undetermined.
func (h *Host) DataType(v interp.Value) *schemaindex.DataType {
	defer h.Descend().Ascend()
	h.Spend(4)
	v = h.Narrow(v)
	outside := h.typeTrail
	inside, ok := outside.Into(v)
	if !ok {
		return nil
	}
	h.typeTrail = inside
	defer func() { h.typeTrail = outside }()
	switch v := v.(type) {
	case interp.Pointer:
		return h.DataType(h.Load(v.Cell))
	case *interp.Struct:
		if v.Type.Pkg == basetypesPkg {
			return h.baseType(v)
		}
		return h.customType(v)
	case *interp.Choice:
		first := h.DataType(v.Alts[0].Value)
		differs := func(alt interp.Alt) bool { return h.DataType(alt.Value).String() != first.String() }
		if first.Complete() && !slices.ContainsFunc(v.Alts, differs) {
			return first
		}
	}
	return nil
}

func (h *Host) baseType(s *interp.Struct) *schemaindex.DataType {
	kind := schemaindex.TypeKind(strings.TrimSuffix(s.Type.Name, "Type"))
	switch {
	case kind == schemaindex.Object:
		return h.ObjectType(h.Field(s, "AttrTypes"))
	case kind == schemaindex.Tuple:
		return h.tupleType(h.Field(s, "ElemTypes"))
	case kind.IsCollection():
		return h.CollectionType(kind, h.Field(s, "ElemType"), h.Cell(s, "ElemType").Expr.Or(s.Site))
	}
	return ScalarType(kind)
}

var scalarTypes = func() map[schemaindex.TypeKind]*schemaindex.DataType {
	types := map[schemaindex.TypeKind]*schemaindex.DataType{}
	for kind := range goTypes {
		types[kind] = &schemaindex.DataType{Kind: kind}
	}
	return types
}()

// ScalarType returns the base type of a kind that has no elements.
func ScalarType(kind schemaindex.TypeKind) *schemaindex.DataType { return scalarTypes[kind] }

// CollectionType reads an element type, which is written at site.
func (h *Host) CollectionType(kind schemaindex.TypeKind, elem interp.Value, site workspace.Span) *schemaindex.DataType {
	_, missing := elem.(interp.Nil)
	return &schemaindex.DataType{Kind: kind, Elem: h.DataType(elem), Missing: missing, Span: site}
}

func (h *Host) tupleType(elems interp.Value) *schemaindex.DataType {
	t := &schemaindex.DataType{Kind: schemaindex.Tuple, Open: !h.Exact(h.Elems(elems))}
	for _, e := range h.Elems(elems) {
		t.Elems = append(t.Elems, h.DataType(h.Load(e.Cell)))
	}
	return t
}

// An objectTypeKey tells a map of attribute types from what it was before it grew.
type objectTypeKey struct {
	attrs *interp.Map
	size  int
}

// ObjectType reads a map of attribute types.
func (h *Host) ObjectType(attrs interp.Value) *schemaindex.DataType {
	t := &schemaindex.DataType{Kind: schemaindex.Object}
	dict, ok := attrs.(*interp.Map)
	if !ok {
		_, t.Missing = attrs.(interp.Nil)
		t.Open = !t.Missing
		return t
	}
	elems := h.Elems(dict)
	key := objectTypeKey{dict, len(elems)}
	if known := h.objectTypes[key]; known != nil {
		h.Spend(h.sizes[known] / 256) // whoever asks will walk it
		return known
	}
	h.objectTypes[key] = &schemaindex.DataType{Kind: schemaindex.Object, Open: true} // while it is read, in case it holds itself
	t.Span, t.Attrs, t.Keys = dict.Site, map[string]*schemaindex.DataType{}, map[string]schemaindex.Key{}
	size := 1
	for _, e := range elems {
		name, known := interp.AsString(e.Key)
		if !known || !h.Must(e.When) {
			t.Open = true
			continue
		}
		t.Attrs[name] = h.DataType(h.Load(e.Cell))
		size += h.sizeOf(t.Attrs[name])
		t.Keys[name] = schemaindex.Key{Literal: LiteralOf(e.Key), Use: e.KeyUse, Value: e.Cell.Expr}
	}
	h.Spend(size / 8) // a type that holds another twice is small to build, and takes long to walk
	h.objectTypes[key], h.sizes[t] = t, size
	return t
}

func (h *Host) sizeOf(t *schemaindex.DataType) int {
	if t == nil {
		return 0
	}
	size := max(h.sizes[t], len(t.Attrs), 1) + h.sizeOf(t.Elem)
	for _, elem := range t.Elems {
		size += h.sizeOf(elem)
	}
	return size
}

// customType reads a type that embeds a base type. One that declares its own wire type is undetermined.
func (h *Host) customType(s *interp.Struct) *schemaindex.DataType {
	for _, field := range s.Fields() {
		if !field.Embedded {
			continue
		}
		base := h.DataType(h.Field(s, field.Name))
		if base == nil {
			continue
		}
		custom := *base
		custom.Custom = h.Custom(s)
		if size, ok := h.sizes[base]; ok {
			h.sizes[&custom] = size
		}
		if h.View.Lookup(s.Type.Pkg, s.Type.Name, "TerraformType") != nil && base.Kind != schemaindex.String {
			custom.Open, custom.Missing, custom.Elem, custom.Attrs = true, false, nil, nil
		}
		return &custom
	}
	return nil
}

// Custom names a custom attr.Type and the type of its values.
func (h *Host) Custom(v interp.Value) *schemaindex.CustomType {
	t := v.GoType().Deref()
	if t.Kind() != interp.Named || h.Underlying(t).Kind() == interp.InterfaceKind {
		return &schemaindex.CustomType{}
	}
	value, ok := h.valueTypes[t.String()]
	if !ok {
		h.valueTypes[t.String()] = value
		value = h.valueType(v, t)
		h.valueTypes[t.String()] = value
	}
	custom := &schemaindex.CustomType{Type: GoTypeOf(t), Value: value, Validates: h.declaresOwn(t, "Validate")}
	if value.Name != "" {
		values := h.Type(value.Package, value.Name)
		custom.Validates = custom.Validates || h.declaresOwn(values, "ValidateAttribute") || h.declaresOwn(values, "ValidateParameter")
		for kind := range goTypes {
			custom.ComparesByMeaning = custom.ComparesByMeaning || h.declaresOwn(values, string(kind)+"SemanticEquals")
		}
	}
	return custom
}

// declaresOwn reports whether a type has a method that is not a base type's.
func (h *Host) declaresOwn(t *interp.Type, method string) bool {
	decl := h.MethodDecl(t, method)
	return decl != nil && decl.File().PkgPath != basetypesPkg
}

// valueType asks ValueType, which tells what ValueFromTerraform returns if one type declares both.
func (h *Host) valueType(v interp.Value, t *interp.Type) (value schemaindex.GoType) {
	declared, converts := h.MethodDecl(t, "ValueType"), h.MethodDecl(t, "ValueFromTerraform")
	if declared == nil || converts == nil || declared.Recv != converts.Recv {
		return value
	}
	path, log, trail := h.Path, h.Log, h.typeTrail
	h.Log, h.typeTrail = &Log{}, nil
	if result := h.Call(h.Method(v, "ValueType"), interp.Context()).GoType(); h.Underlying(result).Kind() == interp.StructKind {
		value = GoTypeOf(result)
	}
	h.Path, h.Log, h.typeTrail = path, log, trail
	return value
}
