package fixes

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells whether a `continue` can be added to a loop.

// turnStandsAlone reports whether the innermost loop around a statement holds another place too, and the rest of a
// turn changes nothing that outlives it. A `continue` before the statement then affects no other code.
func turnStandsAlone(statement, other workspace.Span) bool {
	for _, n := range syntax.Around(statement) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ForStmt:
			if statement.File.Span(n) != statement {
				endsByItself := n.Cond != nil && n.Post != nil
				return endsByItself && statement.File.Span(n).Contains(other) && !changesOuter(n.Body, statement)
			}
		case *ast.RangeStmt:
			if statement.File.Span(n) != statement {
				return statement.File.Span(n).Contains(other) && !changesOuter(n.Body, statement)
			}
		}
	}
	return false
}

// changesOuter reports whether a loop's body, from a statement on, may change any part of a variable from outside it:
// by assigning to it, taking its address, or calling a method for its effect. Adding diagnostics does not count.
func changesOuter(body *ast.BlockStmt, from workspace.Span) bool {
	file := from.File
	isOuter := func(target ast.Expr) bool {
		declaration := edit.DeclarationOf(file.Span(target), rootOf(target))
		if file.Span(target).Start < from.Start || !declaration.IsValid() || file.Span(body).Contains(declaration) {
			return false
		}
		return !onlySeeksDuplicates(target, declaration, file.Span(body))
	}
	return syntax.Has(body, func(n ast.Node) bool { return slices.ContainsFunc(targetsOf(n), isOuter) })
}

// onlySeeksDuplicates reports whether a target is an entry of a local table that only a loop's body uses, and always by
// the same key. Later turns can do without one element's entry.
func onlySeeksDuplicates(target ast.Expr, declaration, body workspace.Span) bool {
	fn := functionAround(body)
	var entries []workspace.Span
	for n := range ast.Preorder(edit.NodeAt(body)) {
		if entry, ok := n.(*ast.IndexExpr); ok && syntax.Same(fn.File, entry, target) {
			entries = append(entries, fn.File.Span(entry.X))
		}
	}
	isOtherUse := func(use workspace.Span) bool { return !slices.Contains(entries, use) }
	return fn.File.Span(fn.Body).Contains(declaration) && makesTable(declaration) && !slices.ContainsFunc(usesOf(rootOf(target), declaration, fn), isOtherUse)
}

// makesTable reports whether a declaration has a table of its own, and is not another name for one.
func makesTable(declaration workspace.Span) bool {
	return syntax.Has(edit.NodeAt(declaration), func(n ast.Node) bool { return is[*ast.CompositeLit](n) || syntax.IsName(n, "make") })
}

func targetsOf(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok != token.DEFINE {
			return n.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.ExprStmt:
		if receiver, method := syntax.MethodCall(n.X); method != "" && !addsDiagnostics(n.X.(*ast.CallExpr), method) {
			return []ast.Expr{receiver}
		}
	}
	return nil
}

func addsDiagnostics(call *ast.CallExpr, method string) bool {
	return method == "Append" && call.Ellipsis.IsValid() ||
		slices.Contains([]string{"AddError", "AddWarning", "AddAttributeError", "AddAttributeWarning"}, method)
}

// rootOf returns the variable that an expression selects from, or "".
func rootOf(e ast.Expr) string {
	if variable, ok := syntax.RootOf(e).(*ast.Ident); ok {
		return variable.Name
	}
	return ""
}
