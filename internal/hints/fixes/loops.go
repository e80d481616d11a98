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

// turnStandsAlone reports whether the innermost loop around a statement holds another place too, and neither its next
// turn nor the code after it needs what a turn changes. A `continue` before the statement then affects no other code.
func turnStandsAlone(statement, other workspace.Span) bool {
	for _, n := range syntax.Around(statement) {
		switch n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ForStmt, *ast.RangeStmt:
			if loop := statement.File.Span(n); loop != statement {
				return loop.Contains(other) && advancesByItself(loop) && !outlivesLoop(loop)
			}
		}
	}
	return false
}

// advancesByItself reports whether a loop gets to its next turn without the help of its body.
func advancesByItself(loop workspace.Span) bool {
	counted, isFor := edit.NodeAt(loop).(*ast.ForStmt)
	if !isFor {
		return true
	}
	if counted.Cond == nil || counted.Post == nil {
		return false
	}
	return !slices.ContainsFunc(changedBy(loop.File.Span(counted.Body)), func(name string) bool {
		changed := map[string]bool{name: true}
		return mentionsAny(counted.Cond, changed) || mentionsAny(counted.Post, changed)
	})
}

// outlivesLoop reports whether code after a loop uses a variable that the loop changes.
func outlivesLoop(loop workspace.Span) bool {
	return slices.ContainsFunc(changedBy(loop), func(name string) bool {
		declaration := edit.DeclarationOf(loop, name)
		isLater := func(use workspace.Span) bool { return use.Start >= loop.End }
		return declaration.IsValid() && slices.ContainsFunc(usesOf(name, declaration, functionAround(loop)), isLater)
	})
}

// changedBy returns the variables of which some code may change any part: by assigning to it, taking its address, or
// calling a method for its effect. Adding diagnostics does not count.
func changedBy(code workspace.Span) (names []string) {
	for n := range ast.Preorder(edit.NodeAt(code)) {
		for _, target := range targetsOf(n) {
			if name := rootOf(target); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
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
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.StarExpr:
		return rootOf(e.X)
	}
	return ""
}
