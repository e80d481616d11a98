package interp

import (
	"go/ast"
	"go/token"
	"reflect"
	"strconv"
	"strings"
)

// Type returns the type with a name in a package, seeing through an alias.
func (m *Machine) Type(pkg, name string, args ...*Type) *Type {
	key := member{pkg, name + TypeArgs(args)}
	if t, ok := m.named[key]; ok {
		return t
	}
	m.Spend(1 + len(key.name)/16)
	m.named[key] = nil // an alias may refer to itself
	resolved := false
	defer func() {
		if !resolved {
			delete(m.named, key) // the run was abandoned, and the next must not take the type for undetermined
		}
	}()
	t := m.shared(pkg, name, key, func() *Type {
		t := NamedType(pkg, name, args...)
		if spec, f := m.typeSpec(t); spec != nil && spec.Assign.IsValid() {
			return f.typeOf(spec.Type)
		} else if spec != nil {
			t.Span = f.span(spec.Name)
		}
		return t
	})
	m.named[key], resolved = t, true
	return t
}

// shared resolves a type once for all machines, if [Hooks.Shared] allows it.
func (m *Machine) shared(pkg, name string, key any, resolve func() *Type) *Type {
	if m.Shared == nil || !m.Shared(pkg) {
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

// Underlying returns the definition of a named type, or nil when it has no source or is invalid because it holds
// itself. Other types are their own.
func (m *Machine) Underlying(t *Type) *Type {
	if t.Kind() != Named {
		return t
	}
	u, ok := m.underlying[t.id]
	if !ok {
		u = m.define(t)
	}
	return u
}

// define resolves a named type for the first time. Of the types in a cycle, the first to be met is undetermined.
func (m *Machine) define(t *Type) (u *Type) {
	if _, started := m.resolving[t.id]; started {
		m.resolving[t.id] = true
		return nil
	}
	defer m.Descend().Ascend()
	m.resolving[t.id] = false
	defer delete(m.resolving, t.id)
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
	if u.Kind() == StructKind && u.Span.File.Local {
		m.defineFields(u, t.Pkg)
	}
	if m.resolving[t.id] {
		u = nil
		m.noteUnfinished(t.Span)
	}
	m.underlying[t.id] = u
	return u
}

// defineFields resolves the types of a package that a struct holds by value, which shows whether it holds itself.
// Types behind a pointer, slice or map may be recursive, and are left until they are needed.
func (m *Machine) defineFields(s *Type, pkg string) {
	defer m.Descend().Ascend()
	for _, field := range s.Fields {
		switch t := field.Type; {
		case t.Kind() == StructKind:
			m.defineFields(t, pkg)
		case t.Kind() == Named && t.Pkg == pkg:
			m.Underlying(t)
		}
	}
}

// typeOf resolves a type expression.
func (f *frame) typeOf(e ast.Expr) *Type {
	defer f.m.Descend().Ascend()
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
		return containerOf(MapKind, f.typeOf(e.Key), f.typeOf(e.Value))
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
		if basic[e.Name] == nil && e.Name != "nil" { // a case of a type switch
			f.m.noteUnfinished(f.span(e))
		}
		return basic[e.Name]
	case *ast.SelectorExpr:
		if pkg := f.imported(e.X); pkg != "" {
			t := f.m.Type(pkg, e.Sel.Name, args...)
			isDeclared := t.Is(pkg, e.Sel.Name) && t.Span.IsValid()
			if !isDeclared && f.m.lookup(pkg, "", e.Sel.Name) == nil {
				f.m.noteMissing(pkg, f.span(e.Sel))
			}
			return t
		}
		f.m.noteUnfinished(f.span(e.X))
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
		field.Embedded = len(names) == 0
		if field.Embedded {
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
