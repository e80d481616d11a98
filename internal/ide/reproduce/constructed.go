package reproduce

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// constructed makes factories that serve the provider of a type.
func (s site) constructed(r *analysis.Report, typ *schemaindex.Type) (harness, error) {
	i := slices.IndexFunc(r.Types, func(t *schemaindex.Type) bool {
		return t.Kind == schemaindex.ProviderBlock && t.Decl.IsValid() && (typ.Provider == nil || t.Provider == typ.Provider)
	})
	if i < 0 {
		return harness{}, errors.New("the module has neither provider factories nor a provider to make them from")
	}
	block := r.Types[i]
	provider := s.newProvider(block)
	if provider == nil {
		return harness{}, fmt.Errorf("the module has no provider factories, and no constructor of %s that a test in %s can call", block.GoName, s.home.Path)
	}
	h := harness{library: s.library(), field: factoryFields[protocol6]}
	if block.Decl.File.PkgPath == s.home.Path {
		h.clause = s.home.Name
	}
	h.factories = slices.Concat(
		plain("map[string]func() ("), qualified(protocol6, "ProviderServer"), plain(fmt.Sprintf(", error){\n%q: ", s.provider)),
		qualified(workspace.FrameworkModule+"/providerserver", "NewProtocol6WithError"), plain("("), provider, plain("),\n}"))
	return h, nil
}

// newProvider returns the shortest call that makes a provider, or else its literal, or nil. A function that mentions
// the provider's struct comes before one that does not, which may make another provider.
func (s site) newProvider(block *schemaindex.Type) code {
	var direct, indirect []code
	for _, f := range s.snapshot.Package(block.Decl.File.PkgPath).Files {
		for _, d := range f.Decls {
			switch call := s.callOf(d, block.GoName); {
			case call == nil:
			case syntax.Has(d.Syntax().Node, func(n ast.Node) bool { return syntax.IsName(n, block.GoName) }):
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
	if reference, ok := s.reference(block.Decl.File, block.GoName); ok {
		return slices.Concat(plain("&"), reference, plain("{}"))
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
