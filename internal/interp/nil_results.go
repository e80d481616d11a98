package interp

import (
	"go/ast"
	"slices"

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
