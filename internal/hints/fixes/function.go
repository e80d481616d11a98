package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A function is the innermost function around a place, as a fix that adds statements needs to know it.
type function struct {
	syntax.Function
	place workspace.Span // where the statements go
}

func functionAround(span workspace.Span) function { return function{syntax.FunctionAround(span), span} }

// isAround reports whether the function is the innermost one around another place too, such as a method's name.
func (fn function) isAround(other workspace.Span) bool {
	body := functionAround(other).Body
	return fn.Body != nil && body != nil && fn.place.SameDecl(other) && fn.Body.Pos() == body.Pos()
}

// freshName returns a name for a new variable, like the given one. The function does not use it.
func (fn function) freshName(like string) string {
	name := like
	for n := 2; fn.Body != nil && fn.mentions(name); n++ {
		name = fmt.Sprint(like, n)
	}
	return name
}

// param returns the name of the parameter that is the "Context", or whose framework type ends with a suffix such as
// "Response". It refuses the change if there is none, or if the name means something else at the place.
func (fn function) param(c *edit.Change, suffix string) string {
	name := fn.Parameter(suffix)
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
	return declaration.IsValid() && fn.File.Span(fn.Body).Contains(declaration)
}

// diagnostics spells the diagnostics that the function's caller sees.
func (fn function) diagnostics(c *edit.Change) string {
	if fn.Parameter("RunResponse") != "" {
		c.Refuse("a provider function has one error in the place of diagnostics")
	}
	if fn.Parameter("Response") == "" && fn.Parameter("Diagnostics") != "" {
		return fn.param(c, "Diagnostics")
	}
	return fn.param(c, "Response") + ".Diagnostics"
}

// diagnosticsPointer spells a pointer to the diagnostics that the function's caller sees, or "nil" if it has none.
func (fn function) diagnosticsPointer() string {
	trial := new(edit.Change)
	diagnostics := fn.diagnostics(trial)
	switch {
	case trial.Refusal() == "" && fn.Parameter("Response") == "": // a *diag.Diagnostics parameter
		return diagnostics
	case trial.Refusal() == "":
		return "&" + diagnostics
	case fn.returnedDiagnostics() != "":
		return "&" + fn.returnedDiagnostics()
	}
	return "nil"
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
	if fn.Body == nil || fn.Signature.Results != nil {
		c.Refuse("the function has results, which only its author can choose")
	}
	return "return"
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

// modelReadIn returns the variable into which the declaration around a place reads the whole plan, or else the
// state, and the call that does so.
func modelReadIn(m *flow.Method, place workspace.Span) (string, flow.ModelRead) {
	source := ".State"
	if m.Phase == flow.Creating || m.Phase == flow.Updating {
		source = ".Plan"
	}
	for _, read := range m.ModelReads() {
		if read.Site.SameDecl(place) && strings.HasSuffix(syntax.ReceiverOf(read.Site).Text(), source) {
			return variableIn(lastArgument(read.Site)), read
		}
	}
	return "", flow.ModelRead{}
}

// lastArgument returns where a call's last argument is written.
func lastArgument(call workspace.Span) workspace.Span {
	if e := syntax.CallAt(call); e != nil && len(e.Args) > 0 {
		return call.File.Span(e.Args[len(e.Args)-1])
	}
	return workspace.Span{}
}

// fieldsInReach reports whether the variable that a call is given can have its fields selected. One whose type is an
// interface or a type parameter cannot, so the declaration must name the model's type, or select a field already.
func fieldsInReach(call workspace.Span, variable string, model flow.GoType) (evident bool) {
	nodes := syntax.Around(call)
	if len(nodes) == 0 {
		return false
	}
	ast.PreorderStack(nodes[len(nodes)-1], nil, func(n ast.Node, stack []ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok && call.File.Span(selector.X).Text() == variable {
			method, isCall := stack[len(stack)-1].(*ast.CallExpr)
			evident = evident || !isCall || method.Fun != n
		}
		evident = evident || model.StructName() == "" || syntax.IsName(n, model.StructName())
		return !evident
	})
	return evident
}
