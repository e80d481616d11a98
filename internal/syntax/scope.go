package syntax

import (
	"go/ast"
	"go/token"
	"reflect"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// DeclarationOf returns the function, statement or specification that gives a name its meaning where a span starts.
// It is the zero Span for a name that is not local.
func DeclarationOf(at workspace.Span, name string) workspace.Span {
	if nodes := Around(at); len(nodes) > 0 {
		if n := LocalDeclaration(nodes[len(nodes)-1], name, workspace.Pos(int(at.Start))); n != nil {
			return at.File.Span(n)
		}
	}
	return workspace.Span{}
}

// LocalDeclaration is like DeclarationOf for a position in a top-level declaration.
func LocalDeclaration(decl ast.Node, name string, pos token.Pos) (innermost ast.Node) {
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

// Alike reports whether two expressions differ in no more than layout, comments and parentheses.
func Alike(a, b ast.Expr) bool {
	switch a := a.(type) {
	case *ast.Ident:
		if b, ok := b.(*ast.Ident); ok {
			return a.Name == b.Name
		}
	case *ast.SelectorExpr:
		if b, ok := b.(*ast.SelectorExpr); ok {
			return a.Sel.Name == b.Sel.Name && Alike(a.X, b.X)
		}
	}
	return a != nil && b != nil && slices.Equal(partsOf(a), partsOf(b))
}

func partsOf(e ast.Expr) (parts []any) {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.ParenExpr:
		case *ast.Ident:
			parts = append(parts, n.Name)
		case *ast.BasicLit:
			parts = append(parts, n.Value)
		case *ast.BinaryExpr:
			parts = append(parts, n.Op)
		case *ast.UnaryExpr:
			parts = append(parts, n.Op)
		default:
			parts = append(parts, reflect.TypeOf(n))
		}
	}
	return parts
}

// Same reports whether two expressions of a file are alike, and start with one and the same variable.
func Same(file *workspace.File, a, b ast.Expr) bool {
	variable := func(e ast.Expr) workspace.Span {
		for n := range ast.Preorder(e) {
			if id, ok := n.(*ast.Ident); ok {
				return DeclarationOf(file.Span(id), id.Name)
			}
		}
		return workspace.Span{}
	}
	return Alike(a, b) && variable(a) == variable(b)
}
