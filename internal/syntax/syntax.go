// Package syntax answers questions about how the Go code around a place is written. A name of a library counts only
// once it is resolved through the file's imports, so no answer depends on comments, layout or the author's own names.
package syntax

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Around returns the node that a span is and those that hold it, from the innermost to the declaration.
func Around(span workspace.Span) []ast.Node {
	if !span.IsValid() {
		return nil
	}
	return span.File.Enclosing(span)
}

// CallAt returns the call that a span is, or nil.
func CallAt(span workspace.Span) *ast.CallExpr {
	for _, n := range Around(span) {
		if call, ok := n.(*ast.CallExpr); ok && span.File.Span(call) == span {
			return call
		}
	}
	return nil
}

// MethodCall takes x.Method(...) apart. For any other node, the receiver is nil.
func MethodCall(n ast.Node) (receiver ast.Expr, method string) {
	if call, ok := n.(*ast.CallExpr); ok && call != nil {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			return selector.X, selector.Sel.Name
		}
	}
	return nil, ""
}

// ReceiverOf returns the x of a call x.Method(...), or else the zero Span.
func ReceiverOf(call workspace.Span) workspace.Span {
	if receiver, _ := MethodCall(CallAt(call)); receiver != nil {
		return call.File.Span(receiver)
	}
	return workspace.Span{}
}

// Imported returns the import path and the name of something that is written as pkg.Name, and else "".
func Imported(file *workspace.File, n ast.Node) (pkg, name string) {
	if selector, ok := n.(*ast.SelectorExpr); ok {
		for _, i := range file.Imports {
			if IsName(selector.X, i.Name) && !DeclarationOf(file.Span(selector), i.Name).IsValid() {
				return i.Path, selector.Sel.Name
			}
		}
	}
	return "", ""
}

// Has reports whether a node, or any within it, passes a test.
func Has(root ast.Node, test func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if test(n) {
			return true
		}
	}
	return false
}

// IsName reports whether a node is an identifier with a name.
func IsName(n ast.Node, name string) bool {
	id, ok := n.(*ast.Ident)
	return ok && id.Name == name
}

// StatementsFrom returns the innermost statement of a block or a case that holds a span, and those that follow it there.
func StatementsFrom(span workspace.Span) []ast.Stmt {
	nodes := Around(span)
	for i := 1; i < len(nodes); i++ {
		var list []ast.Stmt
		switch parent := nodes[i].(type) {
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		case *ast.CommClause:
			list = parent.Body
		}
		switch stmt := nodes[i-1].(type) {
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			if at := slices.Index(list, stmt); at >= 0 {
				return list[at:]
			}
		}
	}
	return nil
}

// BranchAround returns the first line of the outermost if or switch statement that may pass over one place, and does
// not hold another. It is invalid if there is none.
func BranchAround(place, other workspace.Span) (branch workspace.Span) {
	for _, n := range Around(place) {
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.IfStmt:
			body = n.Body
		case *ast.SwitchStmt:
			body = n.Body
		case *ast.TypeSwitchStmt:
			body = n.Body
		case *ast.RangeStmt:
			if !place.File.Span(n).Contains(other) {
				branch = branch.Or(continueBefore(place, n.Body))
			}
			continue
		default:
			continue
		}
		if whole := place.File.Span(n); workspace.Offset(body.Pos()) < int(place.Start) && !whole.Contains(other) {
			branch = whole.FirstLine()
		}
	}
	return branch
}

// continueBefore returns the first line of the last if statement before a place that ends a turn of a loop, if any.
func continueBefore(place workspace.Span, loop *ast.BlockStmt) (branch workspace.Span) {
	for _, statement := range loop.List {
		test, ok := statement.(*ast.IfStmt)
		if !ok || len(test.Body.List) == 0 || place.File.Span(test).End > place.Start {
			continue
		}
		if jump, ok := test.Body.List[len(test.Body.List)-1].(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE {
			branch = place.File.Span(test).FirstLine()
		}
	}
	return branch
}

// RootOf returns the x of x.A[i].B.
func RootOf(e ast.Expr) ast.Expr {
	for {
		switch part := ast.Unparen(e).(type) {
		case *ast.SelectorExpr:
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		case *ast.StarExpr:
			e = part.X
		default:
			return part
		}
	}
}
