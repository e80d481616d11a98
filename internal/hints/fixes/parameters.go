package fixes

import (
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// namedParam is like param, but gives a name to a parameter that is written as _.
func (fn function) namedParam(c *edit.Change, suffix, name string) string {
	for _, field := range fn.Signature.Params.List {
		isBlank := len(field.Names) == 1 && field.Names[0].Name == "_"
		if isBlank && strings.HasSuffix(fn.File.Span(field.Type).Text(), suffix) && !fn.mentions(name) {
			c.Replace(fn.File.Span(field.Names[0]), name)
			return name
		}
	}
	return fn.param(c, suffix)
}

// mentions reports whether the function has an identifier with a name.
func (fn function) mentions(name string) bool {
	isIt := func(n ast.Node) bool { return syntax.IsName(n, name) }
	return fn.Body == nil || syntax.Has(fn.Body, isIt) || syntax.Has(fn.Signature, isIt)
}

// appendStatements adds statements to the end of the function's body.
func (fn function) appendStatements(c *edit.Change, statements string) *edit.Change {
	switch {
	case fn.Body == nil:
		return c.Abandon()
	case len(fn.Body.List) == 0:
		return c.Replace(fn.File.Range(workspace.Offset(fn.Body.Rbrace), workspace.Offset(fn.Body.End())), fn.openingBreak()+statements+"\n}")
	case isReturn(fn.Body.List[len(fn.Body.List)-1]):
		return c.InsertBefore(fn.File.Span(fn.Body.List[len(fn.Body.List)-1]), statements)
	}
	return c.InsertAfter(fn.File.Span(fn.Body.List[len(fn.Body.List)-1]), statements)
}

// openingBreak returns the line break that a body needs before its first statement, if it is written on one line.
func (fn function) openingBreak() string {
	if body := fn.File.Span(fn.Body); body == body.FirstLine() {
		return "\n"
	}
	return ""
}

// lastParam returns the name of the function's last parameter, which must have one.
func (fn function) lastParam(c *edit.Change) string {
	params := fn.Signature.Params.List
	if len(params) == 0 || len(params[len(params)-1].Names) != 1 || params[len(params)-1].Names[0].Name == "_" {
		c.Abandon()
		return ""
	}
	return params[len(params)-1].Names[0].Name
}

// methodAround returns the declaration of the method that holds a place, or nil.
func methodAround(place workspace.Span) *ast.FuncDecl {
	for _, n := range syntax.Around(place) {
		if method, ok := n.(*ast.FuncDecl); ok && method.Recv != nil && len(method.Recv.List) == 1 {
			return method
		}
	}
	return nil
}
