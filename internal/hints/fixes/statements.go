package fixes

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// splitChain takes a chain of && or of || apart. Any other expression is its own only operand.
func splitChain(e ast.Expr) (operator token.Token, operands []ast.Expr) {
	chain, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || chain.Op != token.LAND && chain.Op != token.LOR {
		return token.ILLEGAL, []ast.Expr{e}
	}
	if inner, left := splitChain(chain.X); inner == chain.Op && ast.Unparen(chain.X) == chain.X {
		return chain.Op, append(left, chain.Y)
	}
	return chain.Op, []ast.Expr{chain.X, chain.Y}
}

// firstEvaluated returns the part of a condition that runs however it turns out.
func firstEvaluated(e ast.Expr) ast.Expr {
	if not, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return firstEvaluated(not.X)
	}
	if _, operands := splitChain(e); len(operands) > 1 {
		return firstEvaluated(operands[0])
	}
	return e
}

// evaluatedFirst reports whether code just before the statement that holds a place can use a variable as the place
// does. The statement must not declare the variable, put the place off, or make a test on the way that may protect it.
func evaluatedFirst(place workspace.Span, variable string) bool {
	file, statement := place.File, edit.StatementAt(place)
	if !statement.IsValid() || !sameVariable(place, statement, variable) {
		return false
	}
	for _, n := range file.Enclosing(place) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if _, operands := splitChain(n); len(operands) > 1 && !selects(file, firstEvaluated(n), variable) && !file.Span(n.X).Contains(place) {
				return false
			}
		case *ast.IfStmt:
			if n.Else != nil && file.Span(n.Else).Contains(place) {
				return false
			}
		case *ast.CaseClause, *ast.CommClause, *ast.ForStmt, *ast.DeferStmt, *ast.GoStmt:
			return false
		}
		if _, isStatement := n.(ast.Stmt); isStatement && file.Span(n) == statement {
			break
		}
	}
	return true
}

// selects reports whether some code takes a field or method of a variable.
func selects(file *workspace.File, e ast.Node, variable string) bool {
	for n := range ast.Preorder(e) {
		if selector, ok := n.(*ast.SelectorExpr); ok && file.Span(selector.X).Text() == variable {
			return true
		}
	}
	return false
}

// sameVariable reports whether a variable, or a field of one, means at another place what it means where it is used.
func sameVariable(used, other workspace.Span, variable string) bool {
	name, _, _ := strings.Cut(variable, ".")
	name, _, _ = strings.Cut(name, "[")
	return edit.DeclarationOf(used, name) == edit.DeclarationOf(other, name)
}

// argumentFor returns what a call passes for a parameter or the receiver of the function that holds a place. It is the
// zero Span if name is neither, or the function assigns to it.
func argumentFor(call, place workspace.Span, name string) workspace.Span {
	fn, isFunction := edit.NodeAt(edit.DeclarationOf(place, name)).(*ast.FuncDecl)
	e := syntax.CallAt(call)
	if !isFunction || e == nil || slices.Contains(assignedBy(fn.Body), name) {
		return workspace.Span{}
	}
	var parameters []string
	for _, field := range fn.Type.Params.List {
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			return workspace.Span{}
		}
		for _, id := range field.Names {
			parameters = append(parameters, id.Name)
		}
	}
	switch i := slices.Index(parameters, name); {
	case len(e.Args) != len(parameters):
		return workspace.Span{}
	case i < 0:
		return syntax.ReceiverOf(call)
	default:
		return call.File.Span(e.Args[i])
	}
}

// jumpPast returns the "continue" or bare "return" that skips no code which follows a statement, or "" if neither does.
func jumpPast(statement workspace.Span) string {
	for _, n := range syntax.Around(statement) {
		if statement.File.Span(n) == statement {
			continue
		}
		switch n := n.(type) {
		case *ast.IfStmt:
		case *ast.BlockStmt:
			if !statement.File.Span(n.List[len(n.List)-1]).Contains(statement) {
				return ""
			}
		case *ast.ForStmt, *ast.RangeStmt:
			return "continue"
		case *ast.FuncDecl, *ast.FuncLit:
			if functionAround(statement).Signature.Results == nil {
				return "return"
			}
			return ""
		default:
			return ""
		}
	}
	return ""
}

// statementsBefore returns those that come before a statement in its block or case.
func statementsBefore(statement workspace.Span) []ast.Stmt {
	for _, n := range syntax.Around(statement) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		}
		if i := slices.IndexFunc(list, func(s ast.Stmt) bool { return statement.File.Span(s) == statement }); i >= 0 {
			return list[:i]
		}
	}
	return nil
}

// alwaysReturns reports whether a statement ends in a return on each of its branches.
func alwaysReturns(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return len(s.List) > 0 && alwaysReturns(s.List[len(s.List)-1])
	case *ast.IfStmt:
		return alwaysReturns(s.Body) && alwaysReturns(s.Else)
	}
	return isReturn(s)
}

// comparesWithNil reports whether an expression is `variable == nil`, or the like with another operator.
func comparesWithNil(e ast.Expr, operator token.Token, variable string) bool {
	comparison, ok := e.(*ast.BinaryExpr)
	return ok && comparison.Op == operator && syntax.IsName(comparison.X, variable) && syntax.IsName(comparison.Y, "nil")
}

// jumps reports whether a statement has a return, break, continue or goto.
func jumps(s ast.Stmt) bool {
	for n := range ast.Preorder(s) {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return true
		}
	}
	return false
}

func mentionsAny(code ast.Node, names map[string]bool) bool {
	for n := range ast.Preorder(code) {
		if id, ok := n.(*ast.Ident); ok && names[id.Name] {
			return true
		}
	}
	return false
}

// usesOuter is like mentionsAny, but passes over the variables that the blocks within a statement declare for themselves.
func usesOuter(file *workspace.File, s ast.Stmt, names map[string]bool) (uses bool) {
	ast.PreorderStack(s, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && names[id.Name] {
			assignment, assigns := stack[len(stack)-1].(*ast.AssignStmt)
			declares := assigns && assignment != s && assignment.Tok == token.DEFINE && id.Pos() < assignment.TokPos
			uses = uses || !declares && !file.Span(s).Contains(edit.DeclarationOf(file.Span(id), id.Name))
		}
		return !uses
	})
	return uses
}

// assignedBy returns the variables that a statement declares or assigns, and that outlive it.
func assignedBy(s ast.Stmt) (names []string) {
	var targets []ast.Expr
	for n := range ast.Preorder(s) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE || n == s {
				targets = append(targets, n.Lhs...)
			}
		case *ast.IncDecStmt:
			targets = append(targets, n.X)
		case *ast.ValueSpec:
			if _, declares := s.(*ast.DeclStmt); declares {
				for _, id := range n.Names {
					targets = append(targets, id)
				}
			}
		}
	}
	for _, target := range targets {
		if element, ok := target.(*ast.IndexExpr); ok {
			target = element.X
		}
		if id, ok := target.(*ast.Ident); ok && id.Name != "_" {
			names = append(names, id.Name)
		}
	}
	return names
}

// setsForOthers reports whether a run of statements assigns a variable that is declared before it or used after it.
func setsForOthers(file *workspace.File, run, after []ast.Stmt) bool {
	assigned := map[string]bool{}
	for _, s := range run {
		for _, name := range assignedBy(s) {
			if edit.DeclarationOf(file.Span(run[0]), name).IsValid() {
				return true
			}
			assigned[name] = true
		}
	}
	return slices.ContainsFunc(after, func(s ast.Stmt) bool { return usesOuter(file, s, assigned) })
}
