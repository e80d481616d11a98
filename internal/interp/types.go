package interp

import (
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Kind is a kind of Type.
type Kind uint8

// The kinds. An array is a slice if its literal gives its length, and else undetermined, as channels are.
const (
	UndeterminedKind Kind = iota
	Basic
	Named
	PointerKind
	SliceKind
	MapKind
	StructKind
	FuncKind
	InterfaceKind
)

// A Type is a Go type. It is immutable and belongs to no machine: a named type is only a name until
// [Machine.Underlying] looks it up. A nil *Type is undetermined, and its methods may be called.
type Type struct {
	Pkg, Name string
	Args      []*Type // of a generic type; or a function's parameters followed by its results
	Key, Elem *Type
	Fields    []*Field
	Span      workspace.Span // a named type's name, or a struct type

	kind    Kind
	id      string
	size    int                  // how many other types String writes within it
	pointer atomic.Pointer[Type] // made once, since every method call asks for it
	local   *Type                // the definition of a type declared in a function
	methods []string             // of an interface, whose embedded types are in Args
}

// A Field is a field of a struct type.
type Field struct {
	Name     string
	Type     *Type
	Embedded bool
	Tag      reflect.StructTag

	Span, NameSpan, TypeSpan, TagSpan workspace.Span
}

var basic = func() map[string]*Type {
	types := map[string]*Type{
		"any":   {kind: InterfaceKind, id: "any"},
		"error": {kind: InterfaceKind, id: "error", Name: "error", methods: []string{"Error"}},
	}
	for name := range strings.FieldsSeq("bool string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64") {
		types[name] = &Type{kind: Basic, id: name, Name: name}
	}
	types["byte"], types["rune"], types["comparable"] = types["uint8"], types["int32"], types["any"]
	return types
}()

// NamedType returns the type with a name in a package, which need not exist.
func NamedType(pkg, name string, args ...*Type) *Type {
	t := &Type{kind: Named, Pkg: pkg, Name: name}
	for _, arg := range args {
		t.Args = append(t.Args, t.hold(arg))
	}
	t.id = pkg + "." + name + TypeArgs(t.Args)
	return t
}

// hold counts a part towards the size of a type that is being made, and returns it. A part that is too large is
// undetermined, since generic code and loops can grow a type without end.
func (t *Type) hold(part *Type) *Type {
	if part == nil || part.size >= maxTypeSize {
		return nil
	}
	t.size += 1 + part.size
	return part
}

// containerOf returns a pointer, slice or map type.
func containerOf(kind Kind, key, elem *Type) *Type {
	t := &Type{kind: kind}
	t.Key, t.Elem = t.hold(key), t.hold(elem)
	return t
}

// PointerTo returns the type of pointers to elem.
func PointerTo(elem *Type) *Type {
	if elem == nil {
		return &Type{kind: PointerKind}
	}
	if elem.pointer.Load() == nil {
		elem.pointer.Store(containerOf(PointerKind, nil, elem))
	}
	return elem.pointer.Load()
}

// SliceOf returns the type of slices of elem.
func SliceOf(elem *Type) *Type { return containerOf(SliceKind, nil, elem) }

// TypeArgs writes a list of type arguments, or nothing for an empty one.
func TypeArgs(args []*Type) string {
	if len(args) == 0 {
		return ""
	}
	ids := make([]string, len(args))
	for i, arg := range args {
		ids[i] = arg.String()
	}
	return "[" + strings.Join(ids, ",") + "]"
}

// Kind returns the kind of t.
func (t *Type) Kind() Kind {
	if t == nil {
		return UndeterminedKind
	}
	return t.kind
}

// String writes the type with qualified names, and with "?" for what is undetermined.
func (t *Type) String() string {
	switch t.Kind() {
	case UndeterminedKind:
		return "?"
	case PointerKind:
		return "*" + t.Elem.String()
	case SliceKind:
		return "[]" + t.Elem.String()
	case MapKind:
		return "map[" + t.Key.String() + "]" + t.Elem.String()
	}
	return t.id
}

// Identical reports whether both types are determined and the same.
func (t *Type) Identical(other *Type) bool {
	if t == nil || other == nil || t.kind != other.kind {
		return false
	}
	return t == other || t.id == other.id && (t.id != "" || t.String() == other.String())
}

// IsAny reports whether t is the interface without methods.
func (t *Type) IsAny() bool {
	return t.Kind() == InterfaceKind && len(t.methods) == 0 && len(t.Args) == 0
}

// Is reports whether t is a certain named type.
func (t *Type) Is(pkg, name string) bool { return t.Kind() == Named && t.Name == name && t.Pkg == pkg }

// Deref returns the type that t points to, or t itself.
func (t *Type) Deref() *Type {
	if t.Kind() == PointerKind {
		return t.Elem
	}
	return t
}

func (t *Type) elem() *Type {
	if t == nil {
		return nil
	}
	return t.Elem
}
