package edit

import (
	"go/ast"
	"go/token"
	"iter"
	"maps"
	"slices"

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

// DeclarationOf returns the function, statement or specification that gives a name its meaning where a span starts.
// It is the zero Span for a name that is not local.
func DeclarationOf(at workspace.Span, name string) workspace.Span {
	if nodes := enclosing(at); len(nodes) > 0 {
		if n := localDeclaration(nodes[len(nodes)-1], name, workspace.Pos(int(at.Start))); n != nil {
			return at.File.Span(n)
		}
	}
	return workspace.Span{}
}

// declaredLocally reports whether a parameter or a local declaration gives name its meaning at pos.
func declaredLocally(decl ast.Decl, name string, pos token.Pos) bool {
	return localDeclaration(decl, name, pos) != nil
}

func localDeclaration(decl ast.Node, name string, pos token.Pos) (innermost ast.Node) {
	holds := func(n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }
	is := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return ok && id.Name == name
	}
	among := func(ids []*ast.Ident) bool {
		return slices.ContainsFunc(ids, func(id *ast.Ident) bool { return is(id) })
	}
	inFields := func(lists ...*ast.FieldList) bool {
		return slices.ContainsFunc(lists, func(l *ast.FieldList) bool {
			return l != nil && slices.ContainsFunc(l.List, func(f *ast.Field) bool { return among(f.Names) })
		})
	}
	ast.Inspect(decl, func(n ast.Node) bool {
		if n == nil || n.Pos() > pos {
			return false
		}
		found := false
		switch n := n.(type) {
		case *ast.FuncDecl:
			found = n.Body != nil && holds(n.Body) && inFields(n.Recv, n.Type.TypeParams, n.Type.Params, n.Type.Results)
		case *ast.FuncLit:
			found = holds(n.Body) && inFields(n.Type.Params, n.Type.Results)
		case *ast.RangeStmt:
			found = n.Tok == token.DEFINE && holds(n.Body) && (is(n.Key) || is(n.Value))
		case *ast.AssignStmt:
			found = n.Tok == token.DEFINE && !holds(n) && slices.ContainsFunc(n.Lhs, is)
		case *ast.ValueSpec:
			found = !holds(n) && among(n.Names)
		case *ast.TypeSpec:
			found = is(n.Name)
		case *ast.DeclStmt, *ast.GenDecl, *ast.LabeledStmt:
			return true
		}
		if found {
			innermost = n
		}
		return holds(n)
	})
	return innermost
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
