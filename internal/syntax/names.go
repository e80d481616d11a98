package syntax

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// NamesLocal reports whether an expression has a name that its function declares, and so cannot be copied out of it.
func NamesLocal(expression workspace.Span) bool {
	nodes := Around(expression)
	return len(nodes) == 0 || Has(nodes[0], func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && DeclarationOf(expression, id.Name).IsValid()
	})
}

// HasField reports whether the struct type at a span declares a field, be it tagged or not.
func HasField(structType workspace.Span, name string) bool {
	for _, n := range Around(structType) {
		if body, ok := n.(*ast.StructType); ok {
			return slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool {
				return slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return id.Name == name })
			})
		}
	}
	return false
}
