package fixes

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// mostNarrowReads is how many lines may take the place of one Get.
const mostNarrowReads = 8

// ReadOnlyUsed replaces the Get of a whole model with a GetAttribute for each field that the function uses,
// where none of those is what the model cannot hold. So it does for each Get of the function that fails on the same attribute.
func (k Kit) ReadOnlyUsed(u flow.Unrepresentable) hints.Offer {
	return unsafe(fmt.Sprintf("Read only the attributes that %s uses", u.Method.Name), func() *edit.Change {
		c := new(edit.Change)
		for _, other := range failingBeside(u, func(other flow.Unrepresentable) bool { return other.Input.Attribute == u.Input.Attribute }) {
			narrowed := k.narrowRead(other)
			if !narrowed.Applicable() {
				return nil // the method would still fail there
			}
			c.Include(narrowed)
		}
		return c
	})
}

func (k Kit) narrowRead(u flow.Unrepresentable) *edit.Change {
	reads := u.Method.ModelReads()
	i := slices.IndexFunc(reads, func(read flow.ModelRead) bool { return read.Site == u.Site })
	target := lastArgument(u.Site)
	model := variableIn(target)
	if i < 0 || reads[i].Model.IsPointer() || target.Text() != "&"+model || strings.Contains(model, ".") {
		return nil
	}
	c, fn := new(edit.Change), functionAround(u.Site)
	selected, whole := fn.fieldsSelected(model, target)
	var lines []string
	for _, attr := range k.Type.Schema.Root.Children {
		route := reads[i].Model.Route(attr)
		if len(route) != 1 || !selected[route[0].Name] {
			continue
		}
		if cannotHold(u, attr) {
			return nil
		}
		lines = append(lines, fn.report(c, fmt.Sprintf("%s.GetAttribute(%s, %s, &%s.%s)",
			syntax.ReceiverOf(u.Site).Text(), fn.param(c, "Context"), rootPath(c, fn.File, attr), model, route[0].Name)))
	}
	statements := fn.reportingOf(c, u.Site)
	if whole || len(lines) != len(selected) || len(lines) == 0 || len(lines) > mostNarrowReads || !statements.IsValid() {
		return nil
	}
	return c.Replace(statements, strings.Join(lines, "\n"))
}

// cannotHold reports whether the conversion that fails on one value fails on an attribute, or on something in it.
func cannotHold(u flow.Unrepresentable, attr *schemaindex.Attribute) bool {
	return len(failingBeside(u, func(other flow.Unrepresentable) bool {
		return other.Site == u.Site && other.Input.Attribute.Within(attr)
	})) > 0
}

// fieldsSelected returns the names that the function selects from one of its own variables. Whole says that the variable
// is also used in another way than that, apart from its declaration and one place.
func (fn function) fieldsSelected(variable string, except workspace.Span) (selected map[string]bool, whole bool) {
	declaration := edit.DeclarationOf(except, variable)
	if !declaration.IsValid() || !fn.File.Span(fn.Body).Contains(declaration) {
		return nil, true
	}
	selected = map[string]bool{}
	ast.PreorderStack(fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if !syntax.IsName(n, variable) || except.Contains(fn.File.Span(n)) || declaration.Contains(fn.File.Span(n)) {
			return true
		}
		switch selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); {
		case !ok:
			whole = true
		case selector.X == n:
			selected[selector.Sel.Name] = true
		}
		return true
	})
	return selected, whole
}

// reportingOf returns the statements that do nothing but make a call and hand on its diagnostics, or else the zero Span.
func (fn function) reportingOf(c *edit.Change, call workspace.Span) workspace.Span {
	rest := edit.StatementsFrom(call)
	reports := func(s ast.Stmt, diagnostics string) bool {
		e, ok := s.(*ast.ExprStmt)
		if !ok {
			return false
		}
		span := fn.File.Span(e.X)
		_, method := syntax.MethodCall(e.X)
		return method == "Append" && syntax.ReceiverOf(span).Text() == fn.diagnostics(c) && lastArgument(span).Text() == diagnostics
	}
	if len(rest) > 0 && reports(rest[0], call.Text()) {
		return fn.File.Span(rest[0])
	}
	if len(rest) < 2 {
		return workspace.Span{}
	}
	assignment, ok := rest[0].(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 || fn.File.Span(assignment.Rhs[0]) != call ||
		!reports(rest[1], fn.File.Span(assignment.Lhs[0]).Text()) || setsForOthers(fn.File, rest[:2], rest[2:]) {
		return workspace.Span{}
	}
	return fn.File.Range(int(fn.File.Span(rest[0]).Start), int(fn.File.Span(rest[1]).End))
}
