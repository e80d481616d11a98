package edit

import (
	"go/ast"
	"go/token"
	"iter"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// selectors yields each selector on a plain identifier, with the declaration that holds it.
func selectors(tree *ast.File) iter.Seq2[ast.Decl, *ast.SelectorExpr] {
	return func(yield func(ast.Decl, *ast.SelectorExpr) bool) {
		for _, decl := range tree.Decls {
			for n := range ast.Preorder(decl) {
				if sel, ok := n.(*ast.SelectorExpr); ok {
					if _, plain := sel.X.(*ast.Ident); plain && !yield(decl, sel) {
						return
					}
				}
			}
		}
	}
}

// usesBareName reports whether a file has an unqualified identifier that a package exports.
func usesBareName(tree *ast.File, pkg *workspace.Package) (found bool) {
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			found = found || n.IsExported() && pkg.Lookup("", n.Name) != nil
		}
		return !found
	}
	ast.Inspect(tree, visit)
	return found
}

// holdsLastUse reports whether a span mentions a local name that is otherwise mentioned only where it is declared.
func holdsLastUse(span workspace.Span) bool {
	nodes := span.File.Enclosing(span)
	decl := nodes[len(nodes)-1].(ast.Decl)
	outside := map[string]int{} // for each local name in the span
	for n := range ast.Preorder(nodes[0]) {
		if id, ok := n.(*ast.Ident); ok && declaredLocally(decl, id.Name, workspace.Pos(int(span.Start))) {
			outside[id.Name] = 0
		}
	}
	if len(outside) == 0 {
		return false
	}
	for n := range ast.Preorder(decl) {
		if id, ok := n.(*ast.Ident); ok && !span.Contains(span.File.Span(id)) {
			if _, local := outside[id.Name]; local {
				outside[id.Name]++
			}
		}
	}
	return slices.Min(slices.Collect(maps.Values(outside))) < 2
}

// DeclarationOf is [syntax.DeclarationOf] in a file that may be edited, and else the zero Span.
func DeclarationOf(at workspace.Span, name string) workspace.Span {
	if !at.IsValid() || !at.File.Editable() {
		return workspace.Span{}
	}
	return syntax.DeclarationOf(at, name)
}

// declaredLocally reports whether a parameter or a local declaration gives name its meaning at pos.
func declaredLocally(decl ast.Decl, name string, pos token.Pos) bool {
	return syntax.LocalDeclaration(decl, name, pos) != nil
}
