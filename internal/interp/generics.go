package interp

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// bindTypeParams binds the type parameters of a function or of a method's receiver. Those that are neither given
// nor inferred from the arguments stay undetermined.
func (f *frame) bindTypeParams(decl *ast.FuncDecl, c *Call) {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		var names []string
		for _, param := range typeArgsOf(decl.Recv.List[0].Type) {
			names = append(names, baseName(param).Name)
		}
		f.bindTypes(names, c.TypeArgs)
		return
	}
	if decl.Type.TypeParams == nil {
		return
	}
	in := inference{m: f.m, names: fieldNames(decl.Type.TypeParams)}
	in.types = make([]*Type, len(in.names))
	copy(in.types, c.TypeArgs)
	params := fieldTypes(decl.Type.Params)
	for i, arg := range c.Args {
		if len(params) == 0 {
			break
		}
		param := params[min(i, len(params)-1)]
		if rest, ok := param.(*ast.Ellipsis); ok && !c.Spread {
			param = rest.Elt
		}
		in.unify(param, f.m.signatureOr(arg))
	}
	// A constraint such as ~[]E gives E from the parameter that it constrains, and *T gives that parameter from T.
	for i, constraint := range fieldTypes(decl.Type.TypeParams) {
		core := coreOf(constraint)
		in.unify(core, in.types[i])
		if star, ok := core.(*ast.StarExpr); ok && in.types[i] == nil {
			if j := slices.Index(in.names, baseName(star.X).Name); j >= 0 {
				in.types[i] = PointerTo(in.types[j])
			}
		}
	}
	f.bindTypes(in.names, in.types)
}

func coreOf(constraint ast.Expr) ast.Expr {
	switch c := constraint.(type) {
	case *ast.UnaryExpr:
		return c.X
	case *ast.InterfaceType:
		for _, element := range c.Methods.List {
			if _, ok := element.Type.(*ast.StarExpr); ok {
				return element.Type
			}
		}
	case *ast.IndexExpr, *ast.IndexListExpr, *ast.Ident:
		return nil
	}
	return constraint
}

func typeArgsOf(t ast.Expr) []ast.Expr {
	switch t := t.(type) {
	case *ast.StarExpr:
		return typeArgsOf(t.X)
	case *ast.IndexExpr:
		return []ast.Expr{t.Index}
	case *ast.IndexListExpr:
		return t.Indices
	}
	return nil
}

// signatureOr returns the type of a value, which for a function is read from its declaration.
func (m *Machine) signatureOr(v Value) *Type {
	fn, ok := v.(*Func)
	if !ok {
		return v.GoType()
	}
	params, results := m.Signature(fn)
	return &Type{kind: FuncKind, id: "func", Args: append(params, results...)}
}

// Signature returns the types of a function's parameters and results.
func (m *Machine) Signature(fn *Func) (params, results []*Type) {
	var f *frame
	var signature *ast.FuncType
	switch {
	case fn.literal != nil:
		f, signature = &frame{m: m, file: fn.file, scope: fn.scope}, fn.literal.Type
	case fn.Decl != nil:
		decl := m.header(fn.Decl)
		if decl == nil {
			return nil, nil
		}
		f, signature = &frame{m: m, file: fn.Decl.File()}, decl.Type
		f.bindTypeParams(decl, &Call{Func: fn})
	default:
		return nil, nil
	}
	return f.typesOf(fieldTypes(signature.Params)...), f.typesOf(fieldTypes(signature.Results)...)
}

// header returns a function's syntax, perhaps without its body, or nil if even that much is broken.
func (m *Machine) header(d *workspace.Decl) *ast.FuncDecl {
	if s := m.syntax[d]; s != nil && !s.Broken {
		return s.Node.(*ast.FuncDecl)
	}
	if m.headers[d] == nil {
		m.headers[d] = d.Signature()
	}
	return m.headers[d]
}

type inference struct {
	m     *Machine
	names []string
	types []*Type
}

// unify matches a parameter's type, as written, with an argument's.
func (in *inference) unify(param ast.Expr, t *Type) {
	defer in.m.Descend().Ascend()
	if id, ok := param.(*ast.Ident); ok {
		if i := slices.Index(in.names, id.Name); i >= 0 && in.types[i] == nil {
			in.types[i] = t
		}
		return
	}
	u := in.m.Underlying(t)
	if u == nil {
		return
	}
	switch param := param.(type) {
	case *ast.StarExpr:
		in.unify(param.X, u.Elem)
	case *ast.ArrayType:
		in.unify(param.Elt, u.Elem)
	case *ast.Ellipsis:
		in.unify(param.Elt, u.Elem)
	case *ast.MapType:
		in.unify(param.Key, u.Key)
		in.unify(param.Value, u.Elem)
	case *ast.FuncType:
		in.unifyAll(append(fieldTypes(param.Params), fieldTypes(param.Results)...), u.Args)
	case *ast.IndexExpr, *ast.IndexListExpr:
		if t.Kind() == Named {
			in.unifyAll(typeArgsOf(param), t.Args)
		}
	}
}

func (in *inference) unifyAll(params []ast.Expr, types []*Type) {
	for i := range min(len(params), len(types)) {
		in.unify(params[i], types[i])
	}
}
