package schemaindex

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A TypeKind is one of the framework's base types, spelled as in its package types.
type TypeKind string

// The base types.
const (
	String  TypeKind = "String"
	Bool    TypeKind = "Bool"
	Int64   TypeKind = "Int64"
	Int32   TypeKind = "Int32"
	Float64 TypeKind = "Float64"
	Float32 TypeKind = "Float32"
	Number  TypeKind = "Number"
	Dynamic TypeKind = "Dynamic"
	List    TypeKind = "List"
	Set     TypeKind = "Set"
	Map     TypeKind = "Map"
	Object  TypeKind = "Object"
	Tuple   TypeKind = "Tuple"
)

// IsNumber reports whether Terraform sees the kind as a number.
func (k TypeKind) IsNumber() bool {
	return k == Int64 || k == Int32 || k == Float64 || k == Float32 || k == Number
}

// IsCollection reports whether the kind has an element type.
func (k TypeKind) IsCollection() bool { return k == List || k == Set || k == Map }

// HasParts reports whether a value of the kind carries the types of its elements or attributes.
func (k TypeKind) HasParts() bool { return k.IsCollection() || k == Object }

// Zero returns "", 0 or false in the form of [Arg.Value], and nil for a kind that is no string, number or bool.
func (k TypeKind) Zero() any {
	switch {
	case k == String:
		return ""
	case k == Bool:
		return false
	case k.IsNumber():
		return int64(0)
	}
	return nil
}

// Wire returns the name that Terraform has for the kind, such as "number".
func (k TypeKind) Wire() string {
	if k.IsNumber() {
		return "number"
	}
	return strings.ToLower(string(k))
}

// A DataType is an attr.Type. Wherever one is nil, it is undetermined.
type DataType struct {
	Kind  TypeKind
	Elem  *DataType            // of a collection
	Attrs map[string]*DataType // of an object
	Elems []*DataType          // of a tuple

	Open    bool // an object or tuple may have more members
	Missing bool // a collection has no element type, or an object a nil map of attribute types

	Custom *CustomType // nil for a base type

	// Where it was written, for a type that the source spells out.
	Span workspace.Span
	Keys map[string]Key
}

// A Key is where an entry of a map of attribute types is written.
type Key struct {
	Literal workspace.Span // the string; invalid when it was computed
	Use     workspace.Span // the key expression
	Value   workspace.Span
}

// A CustomType is a type of the provider's or a library's own, built on a base type.
type CustomType struct {
	Type  GoType // the attr.Type; zero when undetermined
	Value GoType // its values; zero when undetermined

	Validates         bool // it or its values have a method that may refuse a configured value
	ComparesByMeaning bool // its values have semantic equality
}

// A GoType names a Go type.
type GoType struct {
	Package string // import path
	Name    string
	Args    string // type arguments in brackets, with qualified names; "" for most types
}

// Complete reports whether the type is determined at every depth.
func (t *DataType) Complete() bool {
	if t == nil || t.Open || t.Missing || t.Kind.IsCollection() && !t.Elem.Complete() {
		return false
	}
	for _, member := range t.Attrs {
		if !member.Complete() {
			return false
		}
	}
	return !slices.ContainsFunc(t.Elems, func(e *DataType) bool { return !e.Complete() })
}

// String writes the type as Terraform does, such as "list(string)", with "?" for what is undetermined.
func (t *DataType) String() string {
	if t == nil {
		return "?"
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(t.Attrs)) {
		members = append(members, name+" = "+t.Attrs[name].String())
	}
	for _, e := range t.Elems {
		members = append(members, e.String())
	}
	if t.Open {
		members = append(members, "?")
	}
	switch {
	case t.Kind.IsCollection():
		return t.Kind.Wire() + "(" + t.Elem.String() + ")"
	case t.Kind == Object:
		return "object({" + strings.Join(members, ", ") + "})"
	case t.Kind == Tuple:
		return "tuple([" + strings.Join(members, ", ") + "])"
	}
	return t.Kind.Wire()
}

var folders = regexp.MustCompile(`[\w.~-]+/`)

// Unqualified shortens each import path in the name of a Go type to its last element.
func Unqualified(goType string) string { return folders.ReplaceAllString(goType, "") }

// ValueTypeName names the Go type that holds values of the type, for a message.
func (t *DataType) ValueTypeName() string {
	switch {
	case t.Custom == nil:
		return "types." + string(t.Kind)
	case t.Custom.Value.Name == "":
		return "the value type of its CustomType"
	}
	return Unqualified(t.Custom.Value.Package + "." + t.Custom.Value.Name + t.Custom.Value.Args)
}
