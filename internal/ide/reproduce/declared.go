package reproduce

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// declared looks in a package for a variable or a function that has the type of provider factories.
func (s site) declared(p *workspace.Package) (harness, bool) {
	files := p.Files
	if p == s.home {
		files = filesOf(p)
	}
	for _, f := range files {
		if !slices.ContainsFunc(f.Imports, func(i workspace.Import) bool { return factoryFields[i.Path] != "" }) {
			continue
		}
		for _, d := range f.Decls {
			if d.Recv != "" || d.Syntax().Broken || syntax.Has(d.Syntax().Node, func(n ast.Node) bool { return s.servesOthers(f, n) }) {
				continue
			}
			name, arguments, field := factoriesIn(f, d.Syntax().Node)
			if reference, ok := s.reference(f, name); ok && field != "" {
				h := s.after(f)
				h.field, h.factories, h.preCheck = field, slices.Concat(reference, arguments), s.preCheckIn(f)
				return h, true
			}
		}
	}
	return harness{}, false
}

// reference names something that a file declares, from a test whose harness comes after that file.
func (s site) reference(f *workspace.File, name string) (code, bool) {
	if f.PkgPath == s.home.Path {
		return plain(name), name != "_"
	}
	return code{{name, f.PkgPath, f.PkgName}}, s.reaches(f.PkgPath, name)
}

// factoriesIn returns the factories that a declaration has: their name, the arguments if it takes a call to get
// them, and the field that they fit. That is "" if there are none.
func factoriesIn(f *workspace.File, decl ast.Decl) (name string, arguments code, field string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		arguments, ok := argumentsFor(f, decl.Type, testArgument)
		if ok && decl.Type.Results.NumFields() == 1 {
			return decl.Name.Name, arguments, factoryField(f, decl.Type.Results.List[0].Type)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			variable, ok := spec.(*ast.ValueSpec)
			if !ok {
				continue
			}
			typ := variable.Type
			if len(variable.Values) > 0 {
				if literal, ok := variable.Values[0].(*ast.CompositeLit); ok {
					typ = literal.Type
				}
			}
			if field := factoryField(f, typ); field != "" {
				return variable.Names[0].Name, nil, field
			}
		}
	}
	return "", nil, ""
}

// factoryField returns the field of a TestCase that takes a type, if that is map[string]func() (ProviderServer, error).
func factoryField(f *workspace.File, typ ast.Expr) string {
	if m, ok := typ.(*ast.MapType); ok {
		if factory, ok := m.Value.(*ast.FuncType); ok && factory.Params.NumFields() == 0 && factory.Results.NumFields() == 2 {
			if pkg, name := syntax.Imported(f, factory.Results.List[0].Type); name == "ProviderServer" {
				return factoryFields[pkg]
			}
		}
	}
	return ""
}

// servesOthers reports whether a node is a literal of factories that are all for other providers, such as echo.
func (s site) servesOthers(f *workspace.File, n ast.Node) bool {
	literal, ok := n.(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 || factoryField(f, literal.Type) == "" {
		return false
	}
	return !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return false
		}
		key, constant := pair.Key.(*ast.BasicLit)
		if !constant {
			return true
		}
		name, _ := strconv.Unquote(key.Value)
		return strings.TrimPrefix(name, "terraform-provider-") == s.provider
	})
}

// preCheckIn returns a call of the function in a file that takes a *testing.T and no more, and is no test, if there
// is just one.
func (s site) preCheckIn(f *workspace.File) code {
	var names []string
	for _, d := range f.Decls {
		if d.Kind != token.FUNC || d.Recv != "" {
			continue
		}
		fn := d.Signature()
		if fn == nil || fn.Type.Results != nil || fn.Type.Params.NumFields() != 1 || !isTestingT(f, fn.Type.Params.List[0].Type) {
			continue
		}
		if isTest := workspace.IsTest(f.Path) && strings.HasPrefix(fn.Name.Name, "Test"); !isTest {
			names = append(names, fn.Name.Name)
		}
	}
	if len(names) != 1 {
		return nil
	}
	if reference, ok := s.reference(f, names[0]); ok {
		return slices.Concat(plain("func() { "), reference, plain("(t) }"))
	}
	return nil
}

func isTestingT(f *workspace.File, typ ast.Expr) bool {
	if pointer, ok := typ.(*ast.StarExpr); ok {
		return isNamed(f, pointer.X, "testing", "T")
	}
	return isNamed(f, typ, "testing", "TB")
}

func isNamed(f *workspace.File, typ ast.Expr, importPath, name string) bool {
	pkg, selected := syntax.Imported(f, typ)
	return pkg == importPath && selected == name
}

// testArgument returns what any test has at hand for a parameter of a type, or nil.
func testArgument(f *workspace.File, typ ast.Expr) code {
	switch {
	case isTestingT(f, typ):
		return plain("t")
	case isNamed(f, typ, "context", "Context"):
		return append(qualified("context", "Background"), piece{text: "()"})
	}
	return nil
}

// argumentsFor returns the parentheses of a call, unless a parameter gets no argument.
func argumentsFor(f *workspace.File, fn *ast.FuncType, argument func(*workspace.File, ast.Expr) code) (code, bool) {
	call := plain("(")
	for _, parameter := range fn.Params.List {
		if _, variadic := parameter.Type.(*ast.Ellipsis); variadic {
			break
		}
		value := argument(f, parameter.Type)
		if value == nil {
			return nil, false
		}
		for range max(len(parameter.Names), 1) {
			call = slices.Concat(call, value, plain(", ")) // gofmt drops the last comma
		}
	}
	return append(call, piece{text: ")"}), fn.TypeParams == nil
}
