package reproduce

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// constructed makes factories that serve a provider, which is nil if the module has none.
func (s site) constructed(of *schemaindex.Provider) (harness, error) {
	if of == nil {
		return harness{}, errors.New("the module has neither provider factories nor a provider to make them from")
	}
	provider := s.newProvider(s.snapshot.Package(of.GoPackage), of.GoName)
	if provider == nil {
		return harness{}, fmt.Errorf("the module has no provider factories, and no constructor of %s that a test in %s can call", of.GoName, s.home.Path)
	}
	h := harness{library: s.library(), field: factoryFields[protocol6]}
	if of.GoPackage == s.home.Path {
		h.clause = s.home.Name
	}
	h.factories = slices.Concat(
		plain("map[string]func() ("), qualified(protocol6, "ProviderServer"), plain(fmt.Sprintf(", error){\n%q: ", s.provider)),
		qualified(workspace.FrameworkModule+"/providerserver", "NewProtocol6WithError"), plain("("), provider, plain("),\n}"))
	return h, nil
}

// newProvider returns the shortest call that makes a provider, or else a zero one, or nil. A function that mentions
// the provider's struct comes before one that does not, which may make another provider.
func (s site) newProvider(p *workspace.Package, goName string) code {
	var direct, indirect []code
	for _, f := range p.Files {
		for _, d := range f.Decls {
			switch call := s.callOf(d, goName); {
			case call == nil:
			case syntax.Has(d.Syntax().Node, func(n ast.Node) bool { return syntax.IsName(n, goName) }):
				direct = append(direct, call)
			default:
				indirect = append(indirect, call)
			}
		}
	}
	for _, calls := range [][]code{direct, indirect} {
		if len(calls) > 0 {
			return slices.MinFunc(calls, func(a, b code) int { return len(a) - len(b) })
		}
	}
	if d := p.Lookup("", goName); d != nil {
		if reference, ok := s.reference(d.File(), goName); ok {
			return slices.Concat(plain("new("), reference, plain(")"))
		}
	}
	return nil
}

// callOf returns a call of a function that gives a provider, or a function that does. For any other it returns nil.
func (s site) callOf(d *workspace.Decl, providerStruct string) code {
	if d.Kind != token.FUNC || d.Recv != "" || d.Signature() == nil {
		return nil
	}
	f, fn := d.File(), d.Signature()
	call, ok := s.reference(f, fn.Name.Name)
	var result ast.Expr = fn.Type
	for ok {
		signature, isFunction := result.(*ast.FuncType)
		if !isFunction {
			break
		}
		arguments, callable := argumentsFor(f, signature, constructorArgument)
		if !callable || signature.Results.NumFields() != 1 {
			return nil
		}
		call, result = slices.Concat(call, arguments), signature.Results.List[0].Type
	}
	pkg, name := syntax.Imported(f, result)
	isInterface := pkg == workspace.FrameworkModule+"/provider" && strings.HasPrefix(name, "Provider") // or ProviderWithFunctions, and so on
	if ok && (isInterface || types.ExprString(result) == "*"+providerStruct) {
		return call
	}
	return nil
}

// constructorArgument returns the plainest value of a type, or nil. A string is usually the provider's version.
func constructorArgument(f *workspace.File, typ ast.Expr) code {
	if value := testArgument(f, typ); value != nil {
		return value
	}
	switch typ := typ.(type) {
	case *ast.StarExpr, *ast.MapType, *ast.FuncType, *ast.InterfaceType:
		return plain("nil")
	case *ast.ArrayType:
		if typ.Len == nil {
			return plain("nil")
		}
	case *ast.Ident:
		if value, ok := map[string]string{"string": `"test"`, "bool": "false", "int": "0", "int64": "0", "any": "nil"}[typ.Name]; ok {
			return plain(value)
		}
	}
	return nil
}
