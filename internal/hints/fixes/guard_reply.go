package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file has the fixes for a crash on what the API gives, or on what Read saves it in.

var scalarConstructors = []string{"BoolValue", "Float32Value", "Float64Value", "Int32Value", "Int64Value", "StringValue"}

// wrapperOf returns the call such as types.StringValue(*p) in which a reply's pointer is followed, or nil.
func wrapperOf(crash flow.Crash) *ast.CallExpr {
	call, isCall := parentOf(crash.Operation()).(*ast.CallExpr)
	if !isCall || crash.Cause != flow.NilField && crash.Cause != flow.UnsentField || len(call.Args) != 1 {
		return nil
	}
	_, follows := call.Args[0].(*ast.StarExpr)
	pkg, name := syntax.Imported(crash.Site.File, call.Fun)
	if !follows || pkg != workspace.FrameworkModule+"/types" || !slices.Contains(scalarConstructors, name) {
		return nil
	}
	return call
}

func wrapPointer(crash flow.Crash) *edit.Change {
	file, call := crash.Site.File, wrapperOf(crash)
	constructor := strings.TrimSuffix(file.Span(call.Fun).Text(), "Value") + "PointerValue"
	return new(edit.Change).Replace(file.Span(call), constructor+"("+crash.Operand().Text()+")")
}

// allocate gives Read an object to assign to. Its other attributes are null, as the import has left them.
func allocate(crash flow.Crash) *edit.Change {
	c, operand, rest := new(edit.Change), variableIn(crash.Operand()), edit.StatementsFrom(crash.Site)
	if !strings.Contains(operand, ".") || len(rest) == 0 || !setsField(rest[0]) || crash.Pointee().Name == "" ||
		crash.Site.File.Span(rest[0].(*ast.AssignStmt).Lhs[0]) != crash.Operation() || slices.ContainsFunc(crash.Input().Attribute.Children, needsType) {
		return c.Refuse(authorDecides)
	}
	return c.InsertBefore(crash.Site, fmt.Sprintf("if %s == nil {\n%[1]s = &%s{}\n}", operand, c.GoType(crash.Site.File, crash.Pointee())))
}

// needsType reports whether the zero of an attribute's Go value may lack the types of its parts.
func needsType(attr *schemaindex.Attribute) bool {
	return attr.Type == nil || attr.Type.Kind.IsCollection() || attr.Type.Kind == schemaindex.Object
}

func refuseNilBody(crash flow.Crash) *edit.Change {
	c, fn, body := new(edit.Change), functionAround(crash.Site), variableIn(crash.Operand())
	if body == "" || !evaluatedFirst(crash.Operation(), body) {
		return c.Refuse(authorDecides)
	}
	return c.InsertBefore(crash.Site, fmt.Sprintf("if %s == nil {\n%s.AddError(%q, %q)\n%s\n}",
		body, fn.diagnostics(c), "Unexpected response", "The API did not answer with the object.", fn.bareReturn(c)))
}

// isNotFound reports whether a crash is on what Read has looked for in vain.
func isNotFound(crash flow.Crash) bool {
	searches := crash.Cause == flow.KnownNil && crash.Input().Attribute == nil && !crash.IsCertain().Holds()
	return crash.Method.Name == "Read" && (searches || crash.Cause == flow.NilResult || crash.Cause == flow.EmptyReply)
}

// handleNotFound has a resource's Read remove it, and a data source's report an error.
func handleNotFound(crash flow.Crash) *edit.Change {
	c, fn := new(edit.Change), functionAround(crash.Site)
	test, ok := presenceOf(crash)
	if !ok || !fn.isAround(crash.Method.Span) || !slices.ContainsFunc(fn.Body.List, func(s ast.Stmt) bool {
		return fn.File.Span(s) == edit.StatementAt(crash.Site)
	}) || !evaluatedFirst(crash.Operation(), crash.Operand().Text()) {
		return c.Refuse(authorDecides)
	}
	action := fmt.Sprintf("%s.AddError(%q, %q)", fn.diagnostics(c), "Not found", "The API has no object that matches.")
	if crash.Method.Phase == flow.Reading && crash.FollowsOneCall() {
		action = fmt.Sprintf("%s.State.RemoveResource(%s)", fn.param(c, "Response"), fn.param(c, "Context"))
	}
	return c.InsertBefore(crash.Site, fmt.Sprintf("if %s {\n%s\nreturn\n}", test.missing, action))
}
