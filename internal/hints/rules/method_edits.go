package rules

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/eval"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/sdk"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A function is the innermost function around a place, as a fix that adds statements needs to know it.
type function struct {
	file      *workspace.File
	signature *ast.FuncType
	body      *ast.BlockStmt
}

func functionAround(span workspace.Span) function {
	if span.IsValid() {
		for _, n := range span.File.Enclosing(span) {
			switch n := n.(type) {
			case *ast.FuncLit:
				return function{span.File, n.Type, n.Body}
			case *ast.FuncDecl:
				return function{span.File, n.Type, n.Body}
			}
		}
	}
	return function{signature: &ast.FuncType{Params: &ast.FieldList{}}}
}

// param returns the name of the parameter whose type, as written, ends with a suffix. It abandons the change if there is none.
func (fn function) param(c *edit.Change, suffix string) string {
	name := fn.paramNamed(suffix)
	if name == "" {
		c.Abandon()
	}
	return name
}

func (fn function) paramNamed(suffix string) string {
	for _, field := range fn.signature.Params.List {
		if strings.HasSuffix(fn.file.Span(field.Type).Text(), suffix) && len(field.Names) == 1 && field.Names[0].Name != "_" {
			return field.Names[0].Name
		}
	}
	return ""
}

// report spells a statement that hands diagnostics to the function's caller.
func (fn function) report(c *edit.Change, diagnostics string) string {
	if response := fn.paramNamed("Response"); response != "" {
		return response + ".Diagnostics.Append(" + diagnostics + "...)"
	}
	for _, field := range fn.signature.Params.List {
		if t := fn.file.Span(field.Type).Text(); strings.HasPrefix(t, "*") && strings.HasSuffix(t, ".Diagnostics") {
			return fn.param(c, t) + ".Append(" + diagnostics + "...)"
		}
	}
	c.Abandon()
	return ""
}

// bareReturn spells a return statement, which a function with results cannot have.
func (fn function) bareReturn(c *edit.Change) string {
	if fn.body == nil || fn.signature.Results != nil {
		c.Abandon()
	}
	return "return"
}

// saveAfter adds a statement that saves a model in the response's state.
func (fn function) saveAfter(statement workspace.Span, model string) *edit.Change {
	c := new(edit.Change)
	return c.InsertAfter(statement, fn.report(c, fmt.Sprintf("%s.State.Set(%s, &%s)", fn.param(c, "Response"), fn.param(c, "Context"), model)))
}

// returnAfterStatement adds a return after the statement that holds a span.
func returnAfterStatement(span workspace.Span) *edit.Change {
	c := new(edit.Change)
	return c.InsertAfter(span, functionAround(span).bareReturn(c))
}

// replaceWithNull puts the null of a type in the place of an expression.
func replaceWithNull(expression workspace.Span, t *schemaindex.DataType) *edit.Change {
	c := new(edit.Change)
	return c.Replace(expression, c.Null(expression.File, t))
}

// rootPath spells the path.Path of an attribute that lies in no collection.
func rootPath(c *edit.Change, file *workspace.File, attr *schemaindex.Attribute) string {
	if attr.Parent.IsRoot() {
		return fmt.Sprintf("%s(%q)", c.Framework(file, "path", "Root"), attr.Name)
	}
	if attr.Parent.IsCollection() {
		c.Abandon()
	}
	return fmt.Sprintf("%s.AtName(%q)", rootPath(c, file, attr.Parent), attr.Name)
}

// variableIn returns the x of an argument that is x or &x, where x is a variable or a field of one, and else "".
func variableIn(arg workspace.Span) string {
	name := strings.TrimPrefix(arg.Text(), "&")
	for part := range strings.SplitSeq(name, ".") {
		if !token.IsIdentifier(part) {
			return ""
		}
	}
	return name
}

// fieldsInReach reports whether the variable that a call is given can have its fields selected. One whose type is an
// interface or a type parameter cannot, so the declaration must name the model's type, or select a field already.
func fieldsInReach(call workspace.Span, variable string, model *eval.Type) bool {
	evidence := regexp.MustCompile(`\b(` + model.Deref().Deref().Name + `\b|` + regexp.QuoteMeta(variable) + `\.\w+[^\w(])`)
	return slices.ContainsFunc(call.File.Enclosing(call), func(n ast.Node) bool {
		_, isFunction := n.(*ast.FuncDecl)
		return isFunction && evidence.MatchString(call.File.Span(n).Text())
	})
}

// callAt returns the call that a span is, or nil.
func callAt(span workspace.Span) *ast.CallExpr {
	if !span.IsValid() {
		return nil
	}
	for _, n := range span.File.Enclosing(span) {
		if call, ok := n.(*ast.CallExpr); ok && span.File.Span(call) == span {
			return call
		}
	}
	return nil
}

// receiverOf returns the x of a call x.Method().
func receiverOf(call workspace.Span) workspace.Span {
	if e := callAt(call); e != nil {
		if selector, ok := e.Fun.(*ast.SelectorExpr); ok {
			return call.File.Span(selector.X)
		}
	}
	return workspace.Span{}
}

// lastArgument returns where a call's last argument is written.
func lastArgument(call workspace.Span) workspace.Span {
	if e := callAt(call); e != nil && len(e.Args) > 0 {
		return call.File.Span(e.Args[len(e.Args)-1])
	}
	return workspace.Span{}
}

// modelReadIn returns the variable into which the declaration around a place reads the whole plan, or else the
// state, and the conversion that does so.
func modelReadIn(r *flow.Run, place workspace.Span) (string, sdk.Conversion) {
	source := ".State"
	if r.Phase == flow.Creating || r.Phase == flow.Updating {
		source = ".Plan"
	}
	for _, c := range r.Conversions {
		if c.Read && c.Attribute.IsRoot() && sameDecl(c.Site, place) && strings.HasSuffix(receiverOf(c.Site).Text(), source) {
			return variableIn(lastArgument(c.Site)), c
		}
	}
	return "", sdk.Conversion{}
}
