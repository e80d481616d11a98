package flow

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file tells what code would do with the diagnostics of a call. A run cannot tell, since it takes a conversion
// to succeed, and so never enters the branch that handles its failure.

// holderOf returns the node that has a call as its child, and the nodes around that one. It is nil if there is no call.
func holderOf(call workspace.Span) (holder ast.Node, around []ast.Node) {
	nodes := syntax.Around(call)
	if i := slices.Index(nodes, ast.Node(syntax.CallAt(call))); i >= 0 && i+1 < len(nodes) {
		return nodes[i+1], nodes[i+2:]
	}
	return nil, nil
}

// discardsResult reports whether the last result of a call is assigned to _.
func discardsResult(call workspace.Span) bool {
	holder, _ := holderOf(call)
	s, ok := holder.(*ast.AssignStmt)
	return ok && syntax.IsName(s.Lhs[len(s.Lhs)-1], "_")
}

// hasDiagnostics reports whether the declaration around a place names a response or package diag.
func hasDiagnostics(place workspace.Span) bool {
	nodes := syntax.Around(place)
	return len(nodes) > 0 && syntax.Has(nodes[len(nodes)-1], func(n ast.Node) bool {
		pkg, name := syntax.Imported(place.File, n)
		return pkg == framework.DiagPkg || strings.HasPrefix(pkg, workspace.FrameworkModule) && strings.HasSuffix(name, "Response")
	})
}

// IsProbe reports whether the diagnostics of a call go no further than a test.
func IsProbe(call workspace.Span) bool {
	switch holder, around := holderOf(call); holder := holder.(type) {
	case *ast.SelectorExpr, *ast.ExprStmt:
		return true
	case *ast.AssignStmt:
		variable, ok := holder.Lhs[len(holder.Lhs)-1].(*ast.Ident)
		return ok && (variable.Name == "_" || holder.Tok == token.DEFINE && !passesOn(around[len(around)-1], variable))
	}
	return false
}

// passesOn reports whether code after a variable of diagnostics does more with it than test it or assign to it.
func passesOn(decl ast.Node, variable *ast.Ident) (passes bool) {
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if n.Pos() <= variable.Pos() || !syntax.IsName(n, variable.Name) {
			return true
		}
		switch parent := stack[len(stack)-1].(type) {
		case *ast.SelectorExpr:
			passes = passes || parent.X == n && parent.Sel.Name == "Errors"
		case *ast.AssignStmt:
			passes = passes || n.Pos() > parent.TokPos
		case *ast.BinaryExpr:
		default:
			passes = true
		}
		return true
	})
	return passes
}

// IsRetried reports whether a conversion is followed by a branch that converts the same value again.
func IsRetried(conversion workspace.Span) bool {
	value, method := syntax.MethodCall(syntax.CallAt(conversion))
	again := func(n ast.Node) bool {
		receiver, name := syntax.MethodCall(n)
		return name == method && syntax.Same(receiver, value)
	}
	nodes := syntax.Around(conversion)
	for i := 1; i < len(nodes); i++ {
		if block, ok := nodes[i].(*ast.BlockStmt); ok {
			statement, _ := nodes[i-1].(ast.Stmt)
			rest := block.List[slices.Index(block.List, statement)+1:]
			if len(rest) == 0 {
				return false
			}
			branch, ok := rest[0].(*ast.IfStmt)
			return ok && syntax.Has(branch, again)
		}
	}
	return false
}

// IsConditional reports whether a place lies in a branch of its function.
func IsConditional(place workspace.Span) bool {
	return slices.ContainsFunc(syntax.Around(place), func(n ast.Node) bool {
		branch, isIf := n.(*ast.IfStmt)
		_, isCase := n.(*ast.CaseClause)
		return isCase || isIf && workspace.Offset(branch.Body.Pos()) < int(place.Start)
	})
}
