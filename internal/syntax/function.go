package syntax

import (
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Function is a declared function or a closure.
type Function struct {
	File      *workspace.File
	Signature *ast.FuncType
	Body      *ast.BlockStmt // nil when there is no function
}

// FunctionAround returns the innermost function that holds a span.
func FunctionAround(span workspace.Span) Function {
	for _, n := range Around(span) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return Function{span.File, n.Type, n.Body}
		case *ast.FuncDecl:
			return Function{span.File, n.Type, n.Body}
		}
	}
	return Function{Signature: &ast.FuncType{Params: &ast.FieldList{}}}
}

// Parameter returns the name of the parameter that is the "Context", or whose framework type ends with a suffix such
// as "Request", and else "". A "Response" or "Diagnostics" counts only if the caller sees what is written to it.
func (fn Function) Parameter(suffix string) string {
	for _, field := range fn.Signature.Params.List {
		t := field.Type
		pointer, isPointer := t.(*ast.StarExpr)
		if isPointer {
			t = pointer.X
		}
		pkg, name := Imported(fn.File, t)
		fits := (pkg == "context" || strings.HasPrefix(pkg, workspace.FrameworkModule)) && strings.HasSuffix(name, suffix)
		writable := isPointer || suffix != "Response" && suffix != "Diagnostics"
		if fits && writable && len(field.Names) == 1 && field.Names[0].Name != "_" {
			return field.Names[0].Name
		}
	}
	return ""
}
