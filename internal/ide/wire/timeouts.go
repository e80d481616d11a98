package wire

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file is about the attribute of terraform-plugin-framework-timeouts, which the API never sees.

// defaultMinutes is how long an operation may take if no timeout is configured. It is the SDK's default.
const defaultMinutes = 20

// operations has the methods that a timeout can limit, and where each gets its model.
var operations = map[string]string{"Create": "Plan", "Read": "State", "Update": "Plan", "Delete": "State"}

func isTimeouts(a *schemaindex.Attribute) bool {
	return a.Type != nil && a.Type.Custom != nil && strings.HasPrefix(a.Type.Custom.Type.Package, workspace.FrameworkModule+"-timeouts/")
}

// carryTimeouts hands the attribute on to each model that is made anew, and applies it.
func (c *carrier) carryTimeouts() *edit.Change {
	for _, s := range c.all(resets) {
		if s.isWanted() && !s.isCovered() {
			s.fill()
		}
	}
	change := new(edit.Change)
	for _, fn := range c.functions {
		fn.keepValue()
		fn.limitTime(change)
	}
	for _, fn := range c.functions {
		fn.addTypedNulls()
		fn.commit(change)
		if i := slices.IndexFunc(fn.sites, func(s *site) bool { return s.makesModel() && !s.isKept }); i >= 0 {
			fn.sites[i].note(change, fmt.Sprintf("// TODO: give this model the %q of the plan or the prior state.", c.attr.Name))
		}
	}
	return change
}

// limitTime gives the context of an operation the deadline that the attribute has for it, or else leaves a TODO.
func (fn *function) limitTime(change *edit.Change) {
	name := fn.decl.Name.Name
	if operations[name] == "" || !fn.isMethod(name) || fn.attr.Child(strings.ToLower(name)) == nil || !fn.mayWait(fn.decl.Body) {
		return
	}
	source := operations[name]
	if fn.object.typ.Kind == schemaindex.DataSource {
		source = "Config"
	}
	if !fn.try(fn.deadline(source)) {
		todo := fmt.Sprintf("// TODO: limit %s to the %q of %q.", name, strings.ToLower(name), fn.attr.Name)
		change.InsertBefore(fn.file.Span(fn.decl.Body.List[0]), todo)
	}
}

// mayWait reports whether some code hands a context to anything but Go's and Terraform's libraries.
func (fn *function) mayWait(code ast.Stmt) bool {
	return syntax.Has(code, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		if !isCall || !slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return isFrom(fn.typeOf(e), "context", "Context") }) {
			return false
		}
		callee := typeutil.Callee(fn.file.Info, call)
		return callee == nil || !fn.isGeneral(callee)
	})
}

// deadline returns the usual lines, for the place where the model is known to be filled. It returns nil if there is no such
// place, or if the function has a deadline of its own.
func (fn *function) deadline(source string) []addition {
	model, filling := fn.filledFrom(source)
	hasDeadline := syntax.Has(fn.decl.Body, func(n ast.Node) bool { return syntax.IsName(n, "WithTimeout") || syntax.IsName(n, "WithDeadline") })
	if model == nil || !fn.isOwnModel(model.Type()) || filling.Parent() != fn.body || hasDeadline {
		return nil
	}
	later := fn.decl.Body.List[slices.Index(fn.decl.Body.List, filling.Node().(ast.Stmt)):]
	check := slices.IndexFunc(later, func(s ast.Stmt) bool { _, isIf := s.(*ast.IfStmt); return isIf && fn.isCheck(s) })
	params, operation := fn.file.Info.Defs[fn.decl.Name].(*types.Func).Signature().Params(), fn.decl.Name.Name
	if check < 0 || slices.ContainsFunc(later[:check], fn.mayWait) || params.Len() != 3 {
		return nil
	}
	diags := "diags"
	if fn.newName(diags) != diags {
		diags = fn.newName("timeoutDiags") // the function's own may hold warnings that it has yet to report
	}
	text := strings.NewReplacer(
		"$ctx", params.At(0).Name(), "$resp", params.At(2).Name(), "$diags", diags, "$cancel", fn.newName("cancel"),
		"$timeout", fn.newName(strings.ToLower(operation)+"Timeout"),
		"$configured", model.Name()+"."+taggedField(model.Type(), fn.attr.Name).Name()+"."+operation,
		"$default", fmt.Sprintf("%d*%s.Minute", defaultMinutes, new(edit.Change).Import(fn.file.Source, "time")),
		"$context", new(edit.Change).Import(fn.file.Source, "context"),
	).Replace(`
$timeout, $diags := $configured($ctx, $default)
$resp.Diagnostics.Append($diags...)
if $resp.Diagnostics.HasError() {
	return
}
$ctx, $cancel := $context.WithTimeout($ctx, $timeout)
defer $cancel()`)
	return []addition{{afterStatement, later[check], text}}
}
