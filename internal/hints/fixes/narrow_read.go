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
// where none of those is what the model cannot hold. So it does for each Get of the method that would fail on the same value.
func (k Kit) ReadOnlyUsed(u flow.Unrepresentable) hints.Offer {
	return unsafe(fmt.Sprintf("Read only the attributes that %s uses", u.Method.Name), func() *edit.Change {
		reads := u.Method.ModelReads()
		i := slices.IndexFunc(reads, func(read flow.ModelRead) bool { return read.Site == u.Site })
		if i < 0 {
			return nil
		}
		c := new(edit.Change)
		for _, read := range reads {
			if !failsAlike(u, reads[i], read) {
				continue
			}
			narrowed := k.narrowRead(u, read)
			if !narrowed.Applicable() {
				return nil // the method would still fail there
			}
			c.Include(narrowed)
		}
		return c
	})
}

// failsAlike reports whether a read fails on the same value as another, or would if that one let it get so far.
// What is unknown in the configuration is so in the plan too.
func failsAlike(u flow.Unrepresentable, failing, read flow.ModelRead) bool {
	isBehind := failing.Before(read.Event) && read.Model.Is(failing.Model)
	if isBehind && (read.Source == failing.Source || u.IsPending() && read.Source != flow.State) {
		return true
	}
	return slices.ContainsFunc(u.Method.Unrepresentables(), func(other flow.Unrepresentable) bool {
		return other.Site == read.Site && other.Input.Attribute == u.Input.Attribute
	})
}

func (k Kit) narrowRead(u flow.Unrepresentable, read flow.ModelRead) *edit.Change {
	target := lastArgument(read.Site)
	model := variableIn(target)
	if read.Model.IsPointer() || target.Text() != "&"+model || strings.Contains(model, ".") {
		return nil
	}
	c, fn := new(edit.Change), functionAround(read.Site)
	save, saves := planSaveOf(read, model)
	selected, whole := fn.fieldsSelected(model, target, save.Argument)
	var gets, sets []string
	for _, attr := range k.Type.Schema.Root.Children {
		route := read.Model.Route(attr)
		if len(route) != 1 || !selected[route[0].Name] {
			continue
		}
		if cannotHold(u.Method, u.Site, attr) || cannotHold(u.Method, read.Site, attr) {
			return nil
		}
		access := func(call workspace.Span, method, value string) string {
			return fn.report(c, fmt.Sprintf("%s.%s(%s, %s, %s)", syntax.ReceiverOf(call).Text(), method, fn.param(c, "Context"), rootPath(c, fn.File, attr), value))
		}
		gets = append(gets, access(read.Site, "GetAttribute", "&"+model+"."+route[0].Name))
		if saves && changes(save, attr) {
			sets = append(sets, access(save.Site, "SetAttribute", model+"."+route[0].Name))
		}
	}
	if whole || len(gets) != len(selected) || len(gets) > mostNarrowReads {
		return nil
	}
	replace := func(call workspace.Span, lines []string) {
		statements := fn.reportingOf(c, call)
		if len(statements) == 0 || len(lines) == 0 {
			c.Abandon()
			return
		}
		c.Replace(fn.File.Span(statements[0]), strings.Join(lines, "\n"))
		for _, s := range statements[1:] {
			c.DeleteLines(fn.File.Span(s))
		}
	}
	replace(read.Site, gets)
	if saves {
		replace(save.Site, sets)
	}
	return c
}

// planSaveOf returns the Set with which a function gives back a model that it has read from the plan. The response
// starts as that plan, so to set what has changed comes to the same.
func planSaveOf(read flow.ModelRead, model string) (save flow.Write, found bool) {
	for _, w := range read.Method.Writes() {
		if read.Source == flow.Plan && w.Target == "resp.Plan" && w.Function == "Set" &&
			functionAround(read.Site).isAround(w.Site) && variableIn(w.Argument) == model {
			return w, true
		}
	}
	return flow.Write{}, false
}

// changes reports whether a write may give an attribute, or something in it, another value than the plan has.
func changes(w flow.Write, attr *schemaindex.Attribute) bool {
	values := slices.DeleteFunc(w.Values(), func(v flow.Value) bool { return !v.Attribute.Within(attr) })
	return len(values) == 0 || slices.ContainsFunc(values, func(v flow.Value) bool { return !v.From(flow.Plan) })
}

// cannotHold reports whether a conversion fails on an attribute, or on something in it.
func cannotHold(m *flow.Method, conversion workspace.Span, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(m.Unrepresentables(), func(u flow.Unrepresentable) bool { return u.Site == conversion && u.Input.Attribute.Within(attr) })
}

// fieldsSelected returns the names that the function selects from one of its own variables. Whole says that the variable
// is also used in another way than that, apart from its declaration, its read and its save.
func (fn function) fieldsSelected(variable string, read, save workspace.Span) (selected map[string]bool, whole bool) {
	declaration := edit.DeclarationOf(read, variable)
	if !declaration.IsValid() || !fn.File.Span(fn.Body).Contains(declaration) {
		return nil, true
	}
	selected = map[string]bool{}
	ast.PreorderStack(fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if !syntax.IsName(n, variable) || read.Contains(fn.File.Span(n)) || save.Contains(fn.File.Span(n)) || declaration.Contains(fn.File.Span(n)) {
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

// reportingOf returns the statements that do nothing but make a call and hand on its diagnostics, or else none.
func (fn function) reportingOf(c *edit.Change, call workspace.Span) []ast.Stmt {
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
		return rest[:1]
	}
	if len(rest) < 2 {
		return nil
	}
	assignment, ok := rest[0].(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 || fn.File.Span(assignment.Rhs[0]) != call ||
		!reports(rest[1], fn.File.Span(assignment.Lhs[0]).Text()) || setsForOthers(fn.File, rest[:2], rest[2:]) {
		return nil
	}
	return rest[:2]
}
