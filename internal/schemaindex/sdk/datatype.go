package sdk

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// DataType reads an attr.Type. It returns nil for one that is undetermined.
func (h *Host) DataType(v eval.Value) *schemaindex.DataType {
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
	case eval.Pointer:
		return h.DataType(h.Load(v.Cell))
	case *eval.Struct:
		if v.Type.Pkg == basetypesPkg {
			return h.baseType(v)
		}
		return h.customType(v)
	case *eval.Choice:
		first := h.DataType(v.Alts[0].Value)
		differs := func(alt eval.Alt) bool { return h.DataType(alt.Value).String() != first.String() }
		if first.Complete() && !slices.ContainsFunc(v.Alts, differs) {
			return first
		}
	}
	return nil
}

func (h *Host) baseType(s *eval.Struct) *schemaindex.DataType {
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
func (h *Host) CollectionType(kind schemaindex.TypeKind, elem eval.Value, site workspace.Span) *schemaindex.DataType {
	_, missing := elem.(eval.Nil)
	return &schemaindex.DataType{Kind: kind, Elem: h.DataType(elem), Missing: missing, Span: site}
}

func (h *Host) tupleType(elems eval.Value) *schemaindex.DataType {
	t := &schemaindex.DataType{Kind: schemaindex.Tuple, Open: !h.Exact(h.Elems(elems))}
	for _, e := range h.Elems(elems) {
		t.Elems = append(t.Elems, h.DataType(h.Load(e.Cell)))
	}
	return t
}

// An objectTypeKey tells a map of attribute types from what it was before it grew.
type objectTypeKey struct {
	attrs *eval.Map
	size  int
}

// ObjectType reads a map of attribute types.
func (h *Host) ObjectType(attrs eval.Value) *schemaindex.DataType {
	t := &schemaindex.DataType{Kind: schemaindex.Object}
	dict, ok := attrs.(*eval.Map)
	if !ok {
		_, t.Missing = attrs.(eval.Nil)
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
		name, known := eval.AsString(e.Key)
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
func (h *Host) customType(s *eval.Struct) *schemaindex.DataType {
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
func (h *Host) Custom(v eval.Value) *schemaindex.CustomType {
	t := v.GoType().Deref()
	if t.Kind() != eval.Named || h.Underlying(t).Kind() == eval.InterfaceKind {
		return &schemaindex.CustomType{}
	}
	value, ok := h.valueTypes[t.String()]
	if !ok {
		h.valueTypes[t.String()] = value
		value = h.valueType(v, t)
		h.valueTypes[t.String()] = value
	}
	return &schemaindex.CustomType{Type: GoTypeOf(t), Value: value}
}

// valueType asks ValueType, which tells what ValueFromTerraform returns if one type declares both.
func (h *Host) valueType(v eval.Value, t *eval.Type) (value schemaindex.GoType) {
	declared, converts := h.MethodDecl(t, "ValueType"), h.MethodDecl(t, "ValueFromTerraform")
	if declared == nil || converts == nil || declared.Recv != converts.Recv {
		return value
	}
	path, log, trail := h.Path, h.Log, h.typeTrail
	h.Log, h.typeTrail = &Log{}, nil
	if result := h.Call(h.Method(v, "ValueType"), eval.Context()).GoType(); h.Underlying(result).Kind() == eval.StructKind {
		value = GoTypeOf(result)
	}
	h.Path, h.Log, h.typeTrail = path, log, trail
	return value
}
