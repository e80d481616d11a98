package eval

import (
	"go/ast"
	"go/token"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Kind is a kind of Type.
type Kind uint8

// The kinds. An array is a slice if its literal gives its length, and else undetermined, as channels are.
const (
	Undetermined Kind = iota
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
	return &Type{kind: Named, Pkg: pkg, Name: name, Args: args, id: pkg + "." + name + TypeArgs(args)}
}

// PointerTo returns the type of pointers to elem.
func PointerTo(elem *Type) *Type {
	if elem == nil {
		return &Type{kind: PointerKind}
	}
	if elem.pointer.Load() == nil {
		elem.pointer.Store(&Type{kind: PointerKind, Elem: elem})
	}
	return elem.pointer.Load()
}

// SliceOf returns the type of slices of elem.
func SliceOf(elem *Type) *Type { return &Type{kind: SliceKind, Elem: elem} }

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
		return Undetermined
	}
	return t.kind
}

// String writes the type with qualified names, and with "?" for what is undetermined.
func (t *Type) String() string {
	switch t.Kind() {
	case Undetermined:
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

// isSchema reports whether t is one of the framework's schema structs, which are large and hold no user data.
func (t *Type) isSchema() bool {
	return strings.HasSuffix(t.Pkg, "schema") && strings.HasPrefix(t.Pkg, workspace.FrameworkModule)
}

// Type returns the type with a name in a package, seeing through an alias.
func (m *Machine) Type(pkg, name string, args ...*Type) *Type {
	key := member{pkg, name + TypeArgs(args)}
	if t, ok := m.named[key]; ok {
		return t
	}
	m.Spend(1 + len(key.name)/16) // types can grow without end through generics
	m.named[key] = nil            // an alias may refer to itself
	t := m.shared(pkg, name, key, func() *Type {
		t := NamedType(pkg, name, args...)
		if spec, f := m.typeSpec(t); spec != nil && spec.Assign.IsValid() {
			return f.typeOf(spec.Type)
		} else if spec != nil {
			t.Span = f.span(spec.Name)
		}
		return t
	})
	m.named[key] = t
	return t
}

// shared resolves a type of the framework once for all machines, since every one needs the same few hundred.
func (m *Machine) shared(pkg, name string, key any, resolve func() *Type) *Type {
	if !strings.HasPrefix(pkg, workspace.FrameworkModule+"/") {
		return resolve()
	}
	d := m.lookup(pkg, "", name)
	if d == nil || d.File().Local {
		return resolve()
	}
	t, ok := d.File().Derived.Load(key)
	if !ok {
		t, _ = d.File().Derived.LoadOrStore(key, resolve())
	}
	return t.(*Type)
}

// typeSpec returns the declaration of a named type, and a frame in which its parameters are bound.
func (m *Machine) typeSpec(t *Type) (*ast.TypeSpec, *frame) {
	d := m.lookup(t.Pkg, "", t.Name)
	if d == nil || d.Kind != token.TYPE || m.parse(d).Broken {
		return nil, nil
	}
	for _, spec := range m.parse(d).Node.(*ast.GenDecl).Specs {
		if spec := spec.(*ast.TypeSpec); spec.Name.Name == t.Name {
			f := &frame{m: m, file: d.File()}
			f.bindTypes(fieldNames(spec.TypeParams), t.Args)
			return spec, f
		}
	}
	return nil, nil
}

// Underlying returns the definition of a named type, or nil when it has no source. Other types are their own.
func (m *Machine) Underlying(t *Type) *Type {
	if t.Kind() != Named {
		return t
	}
	u, ok := m.underlying[t.id]
	if !ok {
		m.underlying[t.id] = nil
		if t.local != nil {
			u = m.Underlying(t.local)
		} else {
			u = m.shared(t.Pkg, t.Name, t.id, func() *Type {
				if spec, f := m.typeSpec(t); spec != nil {
					return m.Underlying(f.typeOf(spec.Type))
				}
				return nil
			})
		}
		m.underlying[t.id] = u
	}
	return u
}

// typeOf resolves a type expression.
func (f *frame) typeOf(e ast.Expr) *Type {
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return f.typeName(e, nil)
	case *ast.IndexExpr:
		return f.typeName(e.X, f.typesOf(e.Index))
	case *ast.IndexListExpr:
		return f.typeName(e.X, f.typesOf(e.Indices...))
	case *ast.ParenExpr:
		return f.typeOf(e.X)
	case *ast.StarExpr:
		return PointerTo(f.typeOf(e.X))
	case *ast.ArrayType:
		if _, counted := e.Len.(*ast.Ellipsis); counted || e.Len == nil {
			return SliceOf(f.typeOf(e.Elt))
		}
	case *ast.Ellipsis:
		return SliceOf(f.typeOf(e.Elt))
	case *ast.MapType:
		return &Type{kind: MapKind, Key: f.typeOf(e.Key), Elem: f.typeOf(e.Value)}
	case *ast.StructType:
		return f.structType(e)
	case *ast.FuncType:
		return &Type{kind: FuncKind, id: "func", Args: f.typesOf(append(fieldTypes(e.Params), fieldTypes(e.Results)...)...)}
	case *ast.InterfaceType:
		t := &Type{kind: InterfaceKind, id: "interface"}
		for _, method := range e.Methods.List {
			if len(method.Names) > 0 {
				t.methods = append(t.methods, method.Names[0].Name)
			} else {
				t.Args = append(t.Args, f.typeOf(method.Type))
			}
		}
		return t
	}
	return nil
}

func (f *frame) typesOf(exprs ...ast.Expr) []*Type {
	types := make([]*Type, len(exprs))
	for i, e := range exprs {
		types[i] = f.typeOf(e)
	}
	return types
}

func (f *frame) typeName(e ast.Expr, args []*Type) *Type {
	switch e := e.(type) {
	case *ast.Ident:
		if s := f.scope.find(e.Name); s != nil {
			return s.typ
		}
		if d := f.packageLevel(e.Name); d != nil {
			return f.m.Type(d.File().PkgPath, e.Name, args...)
		}
		return basic[e.Name]
	case *ast.SelectorExpr:
		if pkg := f.imported(e.X); pkg != "" {
			return f.m.Type(pkg, e.Sel.Name, args...)
		}
	}
	return nil
}

func (f *frame) structType(e *ast.StructType) *Type {
	t := &Type{kind: StructKind, Span: f.span(e), Fields: make([]*Field, 0, len(e.Fields.List))}
	id := []string{"struct"}
	for _, decl := range e.Fields.List {
		field := Field{Type: f.typeOf(decl.Type), Span: f.span(decl), TypeSpan: f.span(decl.Type)}
		if decl.Tag != nil {
			tag, _ := strconv.Unquote(decl.Tag.Value)
			field.Tag, field.TagSpan = reflect.StructTag(tag), f.span(decl.Tag)
		}
		names := decl.Names
		if field.Embedded = len(names) == 0; field.Embedded {
			names = []*ast.Ident{baseName(decl.Type)}
		}
		for _, name := range names {
			field.Name, field.NameSpan = name.Name, f.span(name)
			t.Fields, id = append(t.Fields, new(field)), append(id, name.Name)
		}
	}
	t.id = strings.Join(id, " ")
	return t
}

// baseName returns the T in a type such as *p.T[A].
func baseName(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return baseName(e.X)
	case *ast.IndexExpr:
		return baseName(e.X)
	case *ast.IndexListExpr:
		return baseName(e.X)
	}
	return &ast.Ident{Name: "_", NamePos: e.Pos()}
}

// fieldNames returns one name for each parameter or result in a list, with "_" for those that have none.
func fieldNames(list *ast.FieldList) []string {
	if list == nil {
		return nil
	}
	var names []string
	for _, field := range list.List {
		if len(field.Names) == 0 {
			names = append(names, "_")
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// fieldTypes returns one type for each parameter or result in a list.
func fieldTypes(list *ast.FieldList) []ast.Expr {
	if list == nil {
		return nil
	}
	var types []ast.Expr
	for _, field := range list.List {
		for range max(len(field.Names), 1) {
			types = append(types, field.Type)
		}
	}
	return types
}
