package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// NilReturn finds a statement with which a function that was not followed gives nil both for a result and for its
// error, as a lookup does that finds nothing. It is the zero Span if there is none, or no source.
func (m *Machine) NilReturn(result *Undetermined) workspace.Span {
	return declarations(m, func(reader *Machine) (found workspace.Span) {
		d, results := reader.declarationOf(result.Call.Func), result.Call.Results
		if d == nil || reader.parse(d).Broken {
			return found
		}
		i := slices.Index(results, Value(result))
		ast.Inspect(reader.parse(d).Node, func(n ast.Node) bool {
			s, ok := n.(*ast.ReturnStmt)
			if ok && len(s.Results) == len(results) && isPredeclared(s.Results[i], "nil") && isPredeclared(s.Results[len(results)-1], "nil") {
				found = found.Or(d.File().Span(s))
			}
			_, isClosure := n.(*ast.FuncLit)
			return !isClosure
		})
		return found
	})
}

// declarationOf returns the declaration of a function or a method of any package, or nil.
func (m *Machine) declarationOf(fn *Func) *workspace.Decl {
	switch {
	case fn.Decl != nil:
		return fn.Decl
	case fn.Receiver != nil:
		return m.MethodDecl(m.staticType(fn.Receiver), fn.Name)
	case fn.Pkg != "":
		return m.lookup(fn.Pkg, "", fn.Name)
	}
	return nil
}

// IsNeverNil reports whether a function that was not followed gives a result that it has just allocated in all its
// return statements, and so also when it fails.
func (m *Machine) IsNeverNil(result *Undetermined) bool {
	return declarations(m, func(reader *Machine) bool {
		d, results := reader.declarationOf(result.Call.Func), result.Call.Results
		if d == nil || reader.parse(d).Broken {
			return false
		}
		decl, i := reader.parse(d).Node, slices.Index(results, Value(result))
		some, all := false, true
		ast.Inspect(decl, func(n ast.Node) bool {
			if s, ok := n.(*ast.ReturnStmt); ok {
				some, all = true, all && len(s.Results) == len(results) && isAllocated(s.Results[i], decl)
			}
			_, isClosure := n.(*ast.FuncLit)
			return !isClosure
		})
		return some && all
	})
}

// isAllocated reports whether an expression allocates, or is a variable of a declaration to which only such are assigned.
func isAllocated(e ast.Expr, decl ast.Node) bool {
	variable, ok := e.(*ast.Ident)
	if !ok {
		return allocates(e)
	}
	declared := false
	for use := range mentions(decl) {
		assign, ok := use.parent(1).(*ast.AssignStmt)
		if !ok || use.Name != variable.Name || use.Pos() > assign.TokPos {
			continue
		}
		if len(assign.Lhs) != len(assign.Rhs) || !allocates(assign.Rhs[slices.Index(assign.Lhs, ast.Expr(use.Ident))]) {
			return false
		}
		declared = declared || assign.Tok == token.DEFINE
	}
	return declared
}

func allocates(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		return isPredeclared(e.Fun, "new")
	}
	return false
}

// IsResultOfMethod reports whether u is what a method of another value has given, or a part of that.
func (u *Undetermined) IsResultOfMethod(of *Undetermined) bool {
	for ; u != nil && of != nil; u = u.whole {
		if u.whole == of && strings.HasSuffix(u.step, "()") || u.Call != nil && u.Call.Receiver == Value(of) {
			return true
		}
	}
	return false
}
