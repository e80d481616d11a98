package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// mayBeInterface reports whether an expression that gives a framework value may have the type attr.Value, as the
// members of a collection or an object do, and so lack the methods of its kind.
func mayBeInterface(value workspace.Span) bool {
	file := value.File
	switch e := edit.NodeAt(value).(type) {
	case *ast.ParenExpr:
		return mayBeInterface(file.Span(e.X))
	case *ast.IndexExpr:
		return mayBeInterface(file.Span(e.X))
	case *ast.CallExpr:
		method, ok := e.Fun.(*ast.SelectorExpr)
		return ok && slices.Contains([]string{"Elements", "Attributes", "UnderlyingValue"}, method.Sel.Name)
	case *ast.Ident:
		return declaredAsInterface(edit.DeclarationOf(value, e.Name), e.Name)
	}
	return false
}

func declaredAsInterface(declaration workspace.Span, name string) bool {
	file, named := declaration.File, func(id *ast.Ident) bool { return id.Name == name }
	inSignature := func(signature *ast.FuncType) bool {
		return slices.ContainsFunc(signature.Params.List, func(f *ast.Field) bool {
			return slices.ContainsFunc(f.Names, named) && holdsInterface(file, f.Type)
		})
	}
	anyOf := func(values ...ast.Expr) bool {
		return slices.ContainsFunc(values, func(e ast.Expr) bool { return mayBeInterface(file.Span(e)) })
	}
	switch d := edit.NodeAt(declaration).(type) {
	case *ast.FuncDecl:
		return inSignature(d.Type)
	case *ast.FuncLit:
		return inSignature(d.Type)
	case *ast.RangeStmt:
		return anyOf(d.X)
	case *ast.AssignStmt:
		return anyOf(d.Rhs...)
	case *ast.ValueSpec:
		return d.Type != nil && holdsInterface(file, d.Type) || anyOf(d.Values...)
	}
	return false
}

// holdsInterface reports whether a type is an interface of the framework or of fmt, or a slice or map of one.
func holdsInterface(file *workspace.File, t ast.Expr) bool {
	switch t := t.(type) {
	case *ast.ArrayType:
		return holdsInterface(file, t.Elt)
	case *ast.Ellipsis:
		return holdsInterface(file, t.Elt)
	case *ast.MapType:
		return holdsInterface(file, t.Value)
	}
	pkg, name := syntax.Imported(file, t)
	return pkg == "fmt" || pkg == workspace.FrameworkModule+"/attr" || strings.HasPrefix(pkg, workspace.FrameworkModule) && strings.HasSuffix(name, "Valuable")
}
