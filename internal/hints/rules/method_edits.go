package rules

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow/runner"
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A function is the innermost function around a place, as a fix that adds statements needs to know it.
type function struct {
	file      *workspace.File
	signature *ast.FuncType
	body      *ast.BlockStmt
	place     workspace.Span // where the statements go
}

func functionAround(span workspace.Span) function {
	if span.IsValid() {
		for _, n := range span.File.Enclosing(span) {
			switch n := n.(type) {
			case *ast.FuncLit:
				return function{span.File, n.Type, n.Body, span}
			case *ast.FuncDecl:
				return function{span.File, n.Type, n.Body, span}
			}
		}
	}
	return function{signature: &ast.FuncType{Params: &ast.FieldList{}}}
}

// param returns the name of the parameter that is the "Context", or whose framework type ends with a suffix such as
// "Response". It refuses the change if there is none, or if the name means something else at the place.
func (fn function) param(c *edit.Change, suffix string) string {
	name := fn.paramNamed(suffix)
	switch {
	case name == "":
		c.Refuse("the function has no %s parameter", suffix)
	case suffix != "Context" && fn.hides(name): // what hides a context is another context
		c.Refuse("another variable hides %s here", name)
	}
	return name
}

func (fn function) hides(parameter string) bool {
	declaration := edit.DeclarationOf(fn.place, parameter)
	return declaration.IsValid() && fn.file.Span(fn.body).Contains(declaration)
}

func (fn function) paramNamed(suffix string) string {
	for _, field := range fn.signature.Params.List {
		t := field.Type
		pointer, isPointer := t.(*ast.StarExpr)
		if isPointer {
			t = pointer.X
		}
		pkg, name := importedType(fn.file, t)
		fits := (pkg == "context" || strings.HasPrefix(pkg, workspace.FrameworkModule)) && strings.HasSuffix(name, suffix)
		writable := isPointer || suffix != "Response" && suffix != "Diagnostics"
		if fits && writable && len(field.Names) == 1 && field.Names[0].Name != "_" {
			return field.Names[0].Name
		}
	}
	return ""
}

// importedType returns the import path and the name of a type that is written as pkg.Name, and else "".
func importedType(file *workspace.File, t ast.Expr) (pkg, name string) {
	if selector, ok := t.(*ast.SelectorExpr); ok {
		for _, i := range file.Imports {
			if i.Name == file.Span(selector.X).Text() {
				return i.Path, selector.Sel.Name
			}
		}
	}
	return "", ""
}

// diagnostics spells the diagnostics that the function's caller sees.
func (fn function) diagnostics(c *edit.Change) string {
	if fn.paramNamed("Response") == "" && fn.paramNamed("Diagnostics") != "" {
		return fn.param(c, "Diagnostics")
	}
	return fn.param(c, "Response") + ".Diagnostics"
}

// report spells a statement that hands diagnostics to the function's caller.
func (fn function) report(c *edit.Change, diagnostics string) string {
	return fn.diagnostics(c) + ".Append(" + diagnostics + "...)"
}

// returnOnError spells a statement that returns if the function has reported an error.
func (fn function) returnOnError(c *edit.Change) string {
	return fmt.Sprintf("if %s.HasError() {\n%s\n}", fn.diagnostics(c), fn.bareReturn(c))
}

// bareReturn spells a return statement, which a function with results cannot have.
func (fn function) bareReturn(c *edit.Change) string {
	if fn.body == nil || fn.signature.Results != nil {
		c.Refuse("the function has results, which only its author can choose")
	}
	return "return"
}

// saveAtEnd ends a method with a save of the model into which it read its request. A path that has failed saves nothing.
func saveAtEnd(r *runner.Run) *edit.Change {
	c, fn := new(edit.Change), functionAround(r.Span)
	model, read := modelReadIn(r, r.Span)
	if model == "" || fn.body == nil || len(fn.body.List) == 0 {
		return c.Abandon()
	}
	last := fn.body.List[len(fn.body.List)-1]
	if _, returns := last.(*ast.ReturnStmt); returns {
		return c.Abandon()
	}
	if end := workspace.Offset(fn.body.Rbrace); !sameVariable(read.Site, fn.file.Range(end, end+1), model) {
		return c.Refuse("%s is out of scope at the end of %s", model, r.Method)
	}
	goesOn := func(d *framework.Diag) bool {
		site := d.SiteIn(r.Span)
		return d.Raised && d.Error && fn.file.Span(last).Contains(site) && !slices.ContainsFunc(edit.StatementsFrom(site), isReturn)
	}
	save := fn.report(c, fmt.Sprintf("%s.State.Set(%s, &%s)", fn.param(c, "Response"), fn.param(c, "Context"), model))
	if slices.ContainsFunc(r.Diags, goesOn) {
		save = fn.returnOnError(c) + "\n" + save
	}
	return c.InsertAfter(fn.file.Span(last), save)
}

func isReturn(s ast.Stmt) bool {
	_, ok := s.(*ast.ReturnStmt)
	return ok
}

// replaceWithNull puts the null of a type in the place of an expression.
func replaceWithNull(expression workspace.Span, t *schemaindex.DataType) *edit.Change {
	c := new(edit.Change)
	return c.ReplaceExpression(expression, c.Null(expression.File, t))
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
func fieldsInReach(call workspace.Span, variable string, model *interp.Type) bool {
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
func modelReadIn(r *runner.Run, place workspace.Span) (string, framework.Conversion) {
	source := ".State"
	if r.Phase == runner.Creating || r.Phase == runner.Updating {
		source = ".Plan"
	}
	for _, c := range r.Conversions {
		if c.Read && c.Attribute.IsRoot() && sameDecl(c.Site, place) && strings.HasSuffix(receiverOf(c.Site).Text(), source) {
			return variableIn(lastArgument(c.Site)), c
		}
	}
	return "", framework.Conversion{}
}
