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

// receiverOfResult returns the node that uses the results of a call, and the variable that gets the last one, if any.
func receiverOfResult(call workspace.Span) (user ast.Node, variable ast.Expr) {
	nodes := syntax.Around(call)
	i := slices.Index(nodes, ast.Node(syntax.CallAt(call)))
	if i < 0 {
		return nil, nil
	}
	for _, n := range nodes[i+1:] {
		switch n := n.(type) {
		case *ast.ParenExpr:
		case *ast.AssignStmt:
			return n, n.Lhs[len(n.Lhs)-1]
		case *ast.ValueSpec:
			return n, n.Names[len(n.Names)-1]
		default:
			return n, nil
		}
	}
	return nil, nil
}

// discardsResult reports whether the last result of a call is assigned to _.
func discardsResult(call workspace.Span) bool {
	_, variable := receiverOfResult(call)
	return syntax.IsName(variable, "_")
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
	user, variable := receiverOfResult(call)
	switch user.(type) {
	case *ast.SelectorExpr, *ast.ExprStmt:
		return true
	}
	id, ok := variable.(*ast.Ident)
	if assignment, assigns := user.(*ast.AssignStmt); !ok || assigns && assignment.Tok != token.DEFINE {
		return discardsResult(call)
	}
	return id.Name == "_" || !passesOn(call.File.Span(user), id.Name)
}

// passesOn reports whether code does more with the diagnostics that a statement declares than test them or assign to them.
func passesOn(declaration workspace.Span, name string) (passes bool) {
	file, nodes := declaration.File, syntax.Around(declaration)
	ast.PreorderStack(nodes[len(nodes)-1], nil, func(n ast.Node, stack []ast.Node) bool {
		if !syntax.IsName(n, name) || file.Span(n).Start < declaration.End || syntax.DeclarationOf(file.Span(n), name) != declaration {
			return true
		}
		switch parent := stack[len(stack)-1].(type) {
		case *ast.SelectorExpr:
			passes = passes || parent.X == n && parent.Sel.Name == "Errors"
		case *ast.AssignStmt:
			passes = passes || n.Pos() > parent.TokPos
		case *ast.BinaryExpr, *ast.ValueSpec:
		default:
			passes = true
		}
		return true
	})
	return passes
}

// isRetried reports whether a conversion is followed by a branch on its diagnostics that converts the same value again.
func isRetried(conversion workspace.Span) bool {
	value, method := syntax.MethodCall(syntax.CallAt(conversion))
	statements := syntax.StatementsFrom(conversion)
	_, diagnostics := receiverOfResult(conversion)
	if len(statements) < 2 || diagnostics == nil {
		return false
	}
	isDiagnostics := func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && syntax.Alike(e, diagnostics)
	}
	branch, ok := statements[1].(*ast.IfStmt)
	return ok && syntax.Has(branch.Cond, isDiagnostics) && syntax.Has(branch, func(n ast.Node) bool {
		receiver, name := syntax.MethodCall(n)
		return name == method && syntax.Same(conversion.File, receiver, value)
	})
}

// hasFallback reports whether a conversion is only tested, and its function goes on to convert the same value again.
func hasFallback(conversion workspace.Span) bool {
	first, body := syntax.CallAt(conversion), syntax.FunctionAround(conversion).Body
	value, method := syntax.MethodCall(first)
	same := func(a, b ast.Expr) bool { return syntax.Same(conversion.File, a, b) }
	return value != nil && body != nil && IsProbe(conversion) && syntax.Has(body, func(n ast.Node) bool {
		later, ok := n.(*ast.CallExpr)
		if !ok || later.Pos() < first.End() {
			return false
		}
		receiver, name := syntax.MethodCall(later)
		switch {
		case name != method || !same(receiver, value):
			return false
		case method == "GetAttribute":
			return len(first.Args) > 1 && len(later.Args) > 1 && same(first.Args[1], later.Args[1])
		}
		return method == "As" || method == "ElementsAs"
	})
}

// readsForNothing reports whether a conversion reads into a local variable that no other code names.
func readsForNothing(conversion workspace.Span) bool {
	call, file := syntax.CallAt(conversion), conversion.File
	if _, method := syntax.MethodCall(call); method != "Get" && method != "GetAttribute" && method != "As" && method != "ElementsAs" {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		address, ok := arg.(*ast.UnaryExpr)
		if !ok || address.Op != token.AND {
			return false
		}
		variable, ok := address.X.(*ast.Ident)
		if !ok {
			return false
		}
		body, declaration := syntax.FunctionAround(conversion).Body, syntax.DeclarationOf(file.Span(variable), variable.Name)
		return body != nil && file.Span(body).Contains(declaration) && !syntax.Has(body, func(n ast.Node) bool {
			return n != variable && syntax.IsName(n, variable.Name) && !declaration.Contains(file.Span(n))
		})
	})
}

// borrowsDiagnostics reports whether the function around a place takes a pointer to its caller's diagnostics.
func borrowsDiagnostics(place workspace.Span) bool {
	signature := syntax.FunctionAround(place).Signature
	return signature != nil && slices.ContainsFunc(signature.Params.List, func(parameter *ast.Field) bool {
		pointer, ok := parameter.Type.(*ast.StarExpr)
		if !ok {
			return false
		}
		pkg, _ := syntax.Imported(place.File, pointer.X)
		return pkg == framework.DiagPkg
	})
}

// IsConditional reports whether a place lies in a branch of its function.
func IsConditional(place workspace.Span) bool {
	return slices.ContainsFunc(syntax.Around(place), func(n ast.Node) bool {
		branch, isIf := n.(*ast.IfStmt)
		_, isCase := n.(*ast.CaseClause)
		return isCase || isIf && workspace.Offset(branch.Body.Pos()) < int(place.Start)
	})
}
