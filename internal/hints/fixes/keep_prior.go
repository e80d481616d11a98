package fixes

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file makes a method save an argument's prior value, which is the plan's, or in Read the state's.

// keepIfBlank keeps the prior value where both it and the new one are null, empty or zero. It does so at the
// assignments if it can, else just before the saves, and else after them. One call after each save also reads better
// than the statements that fetch the prior value before it.
func keepIfBlank(k Kit, breach Breach, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	kind := attr.Type.Kind
	if kind == schemaindex.Number || kind.Zero() == nil && !kind.IsCollection() || slices.ContainsFunc(values, func(v flow.Value) bool { return v.Attribute != attr }) {
		return nil
	}
	everywhere := withSameCode(k, breach, attr, values)
	inModel := keepInModel(k, breach, attr, everywhere)
	if inModel.Applicable() && !mustFetchPrior(k, breach, everywhere) {
		return inModel
	}
	if c := keepAfterSaves(k, attr, everywhere); c.Applicable() {
		return c
	}
	if inModel.Applicable() {
		return inModel
	}
	return keepInModel(k, breach, attr, values) // at least in the methods where it is known to fail
}

// mustFetchPrior reports whether keepInModel has no prior value at hand in any method.
func mustFetchPrior(k Kit, breach Breach, values []flow.Value) bool {
	atHand := func(v flow.Value) bool {
		model, _ := savedModel(k, v.Method, v.Save, v.Attribute)
		return model != "" && priorField(new(edit.Change), v, model) != ""
	}
	fromSlice := func(v flow.Value) bool { return isSavedFromSlice(k, v) }
	return !slices.ContainsFunc(values, atHand) && (slices.ContainsFunc(values, fromSlice) || keepAtAssignments(k, breach, values) == nil)
}

// withSameCode adds what the code that gives some values gives in other methods and branches, where no breach may have been proven.
func withSameCode(k Kit, breach Breach, attr *schemaindex.Attribute, values []flow.Value) []flow.Value {
	all := slices.Clone(values)
	for _, m := range flow.Present(k.Flow.Create, k.Flow.Read, k.Flow.Update) {
		for _, other := range m.Given(flow.Succeeds).Values(attr) {
			sameCode := func(v flow.Value) bool {
				return v.Method != m && isMadeAlike(breach, v, other) || isOtherNull(v, other)
			}
			if other.IsOwn() && other.Save.IsValid() && slices.ContainsFunc(values, sameCode) {
				all = append(all, other)
			}
		}
	}
	return all
}

// isOtherNull reports whether two branches of one function each assign a null to an argument that is set.
func isOtherNull(v, other flow.Value) bool {
	return v.AlwaysNull() && other.AlwaysNull() && v.Assigned.IsValid() && v.Assigned != other.Assigned && v.Assigned.SameDecl(other.Assigned) &&
		other.Method.May(other, flow.Set(other.Attribute))
}

// isMadeAlike reports whether another method's value comes about as one that breaches does: by the same statement, by a
// copy of the same field of a reply, or by a function that leaves the field out where it skips the same statement.
func isMadeAlike(breach Breach, v, other flow.Value) bool {
	switch {
	case v.Site() == other.Site():
		return true
	case breach == Filled:
		return len(v.ReadFrom()) > 0 && slices.Equal(v.ReadFrom(), other.ReadFrom()) && other.MayFillUnset()
	}
	isSkipped := func(given flow.Value) bool { return given.Assigned.IsValid() && given.Assigned == other.Assigned }
	return !v.Assigned.IsValid() && slices.ContainsFunc(v.Method.Values(v.Attribute), isSkipped)
}

func keepInModel(k Kit, breach Breach, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	kind := attr.Type.Kind
	if slices.ContainsFunc(values, func(v flow.Value) bool { return isSavedFromSlice(k, v) }) {
		return keepEmptySlice(k, attr, values)
	}
	if c := keepAtAssignments(k, breach, values); c != nil {
		return c
	}
	return restoreAtSaves(k, values, func(c *edit.Change, v flow.Value, old, saved string) string {
		return priorTest(c, breach, v, v.Save.File, old, false).yes + " && " + zeroTest(kind, unwrapped(kind, saved), true)
	})
}

// keepAtAssignments guards each assignment that gives one of the values, or else undoes it. It returns nil if it cannot.
func keepAtAssignments(k Kit, breach Breach, values []flow.Value) *edit.Change {
	c := new(edit.Change)
	var done []workspace.Span
	for _, v := range values {
		// Another type may run the assignment with anything in the field, but loses nothing if a blank in it is kept.
		a, shared := assignmentOf(v), isShared(k, v)
		switch {
		case a == nil || !k.Flow.StartsFromPrior(a.span, v.Attribute) || shared && (breach == Filled || v.Attribute.Type.Custom != nil):
			return nil
		case slices.Contains(done, a.span):
			continue
		case slices.ContainsFunc(done, func(other workspace.Span) bool { return inSameBlock(a.span, other) }):
			return nil
		}
		done = append(done, a.span)
		if breach == Filled && onlyBlanksNull(v) {
			if !a.removeWithTest(c) {
				return nil
			}
			continue
		}
		prior := func(value string) twoWayTest { return priorTest(c, breach, v, a.span.File, value, shared) }
		if !a.guardUnlessBlank(c, v, prior(a.field()).no) {
			kind, old := v.Attribute.Type.Kind, functionAround(a.span).freshName("prior"+a.Lhs[0].(*ast.SelectorExpr).Sel.Name)
			c.InsertBefore(a.span, old+" := "+a.field())
			c.InsertAfter(a.span, fmt.Sprintf("if %s && %s {\n%s = %s\n}", prior(old).yes, zeroTest(kind, unwrapped(kind, a.field()), true), a.field(), old))
		}
	}
	return c
}

// onlyBlanksNull reports whether a value is "", 0, false or empty, and its assignment runs only for a null. A guard
// would make that dead code.
func onlyBlanksNull(v flow.Value) bool {
	isBlank := v.AlwaysEmpty() || v.Constant() != nil && !v.IsMadeUp()
	sameAssignment := func(other flow.Value) bool { return other.Assigned == v.Assigned }
	return isBlank && !slices.ContainsFunc(v.Method.Given(flow.Set(v.Attribute)).Values(v.Attribute), sameAssignment)
}

// commentPattern finds the comments in code whose strings are all empty.
var commentPattern = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/`)

// removeWithTest removes an if statement that only asks about the field, and only holds the assignment, but not its
// comments. It reports whether there is one.
func (a *assignment) removeWithTest(c *edit.Change) bool {
	for _, n := range syntax.Around(a.span) {
		branch, ok := n.(*ast.IfStmt)
		if !ok || branch.Init != nil || branch.Else != nil || len(branch.Body.List) != 1 || a.span.File.Span(branch.Body.List[0]) != a.span {
			continue
		}
		span := a.span.File.Span(branch)
		if len(a.Lhs) == 1 && a.asksOnlyAboutField(branch.Cond) && edit.StatementAt(span) == span {
			if comments := commentPattern.FindAllString(span.Text(), -1); len(comments) > 0 {
				c.Replace(span, strings.Join(comments, "\n"))
			} else {
				c.DeleteLines(span)
			}
			return true
		}
	}
	return false
}

func (a *assignment) asksOnlyAboutField(condition ast.Expr) bool {
	if either, ok := condition.(*ast.BinaryExpr); ok {
		return a.asksOnlyAboutField(either.X) && a.asksOnlyAboutField(either.Y)
	}
	receiver, _ := syntax.MethodCall(condition)
	return isPlainRead(condition) && syntax.Alike(receiver, a.Lhs[0])
}

// A twoWayTest is a Go condition, and its opposite.
type twoWayTest struct{ yes, no string }

// priorTest spells the test that a prior value is the blank one which a breach loses. Where it is not exact, it may let
// a null pass for an empty value.
func priorTest(c *edit.Change, breach Breach, v flow.Value, file *workspace.File, prior string, exact bool) twoWayTest {
	kind := v.Attribute.Type.Kind
	blank := twoWayTest{zeroTest(kind, unwrapped(kind, prior), true), zeroTest(kind, unwrapped(kind, prior), false)}
	switch {
	case breach == Filled:
		return twoWayTest{prior + ".IsNull()", "!" + prior + ".IsNull()"}
	case !exact && v.Attribute.Computed.IsFalse():
		return blank
	case kind.IsCollection() || v.Attribute.Type.Custom != nil:
		return twoWayTest{fmt.Sprintf("!%[1]s.IsNull() && !%[1]s.IsUnknown() && %s", prior, blank.yes), fmt.Sprintf("%[1]s.IsNull() || %[1]s.IsUnknown() || %s", prior, blank.no)}
	}
	isZero := fmt.Sprintf("%s.Equal(%s(%#v))", prior, c.Framework(file, "types", string(kind)+"Value"), kind.Zero())
	return twoWayTest{isZero, "!" + isZero}
}

func isSavedFromSlice(k Kit, v flow.Value) bool {
	_, steps := savedModel(k, v.Method, v.Save, v.Attribute)
	return len(steps) > 0 && steps[len(steps)-1].Slice
}

// keepEmptySlice is keepIfBlank for a field that is a Go slice, where nil stands for null.
func keepEmptySlice(k Kit, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	if !attr.Computed.IsFalse() || attr.HoldingCollection() != nil {
		return nil
	}
	return atEachSave(values, func(c *edit.Change, v flow.Value) {
		model, steps := savedModel(k, v.Method, v.Save, attr)
		if !isSavedFromSlice(k, v) || !takesRequest(v.Method, functionAround(v.Save)) || !evaluatedFirst(v.Save, model) {
			c.Abandon()
			return
		}
		saved, wrap := reach(model, steps)
		old := priorField(c, v, model)
		if old != "" {
			c.InsertBefore(v.Save, wrap(fmt.Sprintf("if len(%[1]s) == 0 && len(%[2]s) == 0 {\n%[2]s = %[1]s\n}", old, saved)))
			return
		}
		old, fetch := fetchPrior(c, v, steps)
		c.InsertBefore(v.Save, wrap(fmt.Sprintf("%sif len(%s.Elements()) == 0 && len(%s) == 0 {\n%s\n}", fetch, old, saved, getPrior(c, v, saved))))
	})
}

// unwrapped spells the Go value in a framework value, which is zero or empty for a null.
func unwrapped(kind schemaindex.TypeKind, value string) string {
	if kind.IsCollection() {
		return value + ".Elements()"
	}
	return value + ".Value" + string(kind) + "()"
}

// zeroTest spells the test that a Go value is zero or empty, or that it is not.
func zeroTest(kind schemaindex.TypeKind, value string, is bool) string {
	switch {
	case kind == schemaindex.Bool && is:
		return "!" + value
	case kind == schemaindex.Bool:
		return value
	case kind.IsCollection() && is:
		return "len(" + value + ") == 0"
	case kind.IsCollection():
		return "len(" + value + ") > 0"
	case is:
		return fmt.Sprintf("%s == %#v", value, kind.Zero())
	}
	return fmt.Sprintf("%s != %#v", value, kind.Zero())
}

// guardUnlessBlank lets the assignment run only if its value is not blank, or else another test holds. It reports
// whether it can.
func (a *assignment) guardUnlessBlank(c *edit.Change, v flow.Value, otherwise string) bool {
	kind, right := v.Attribute.Type.Kind, a.Rhs[0]
	constructor := syntax.CallAt(v.Constructor())
	isConstructor := constructor != nil && a.span.File.Span(right) == v.Constructor()
	switch {
	case isConstructor && (v.AlwaysNull() && len(a.Lhs) == 1 || v.AlwaysEmpty() && !takesVariable(constructor)):
		a.guard(c, otherwise, a.span.Text())
	case isConstructor && v.NeverNull() && takesVariable(constructor):
		a.guard(c, zeroTest(kind, a.text(constructor.Args[len(constructor.Args)-1]), false)+" || "+otherwise, a.span.Text())
	case len(a.Lhs) > 1:
		return false
	case isPlainRead(right):
		a.guard(c, zeroTest(kind, unwrapped(kind, a.text(right)), false)+" || "+otherwise, a.span.Text())
	case hasBareLiteral(right) || syntax.Has(a.Lhs[0], func(n ast.Node) bool { return syntax.IsName(n, "value") }):
		return false
	default:
		condition := fmt.Sprintf("value := %s; %s || %s", a.text(right), zeroTest(kind, unwrapped(kind, "value"), false), otherwise)
		a.guard(c, condition, a.field()+" = value")
	}
	return true
}

func takesVariable(call *ast.CallExpr) bool {
	return len(call.Args) > 0 && isPlainRead(call.Args[len(call.Args)-1])
}

// isPlainRead reports whether an expression is a variable, or fields and getters of one, and so can be repeated.
func isPlainRead(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name != "nil"
	case *ast.SelectorExpr:
		return isPlainRead(e.X)
	case *ast.CallExpr:
		receiver, _ := syntax.MethodCall(e)
		return receiver != nil && len(e.Args) == 0 && isPlainRead(receiver)
	}
	return false
}

// hasBareLiteral reports whether an expression has a composite literal outside parentheses, which an if statement cannot.
func hasBareLiteral(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return hasBareLiteral(e.Fun)
	case *ast.SelectorExpr:
		return hasBareLiteral(e.X)
	}
	_, isLiteral := e.(*ast.CompositeLit)
	return isLiteral
}

// keepConfigured keeps the prior value wherever there is one.
func keepConfigured(k Kit, breach Breach, attr *schemaindex.Attribute, values []flow.Value) *edit.Change {
	if breach == Respelled && (k.Flow.Read == nil || isRefreshed(k, attr)) {
		return new(edit.Change).Refuse("Read must still see a change made outside Terraform, so %q needs a custom type with semantic equality", attr.Path())
	}
	if breach == Dropped && k.Flow.Create != nil && !k.Flow.Create.Sent().IsEmpty() && !flow.SeemsTimeouts(attr) && !k.Flow.AnyConsiders(attr) {
		return new(edit.Change).Refuse("no method uses %q, and that would hide it", attr.Path())
	}
	return restoreAtSaves(k, values, func(_ *edit.Change, v flow.Value, old, _ string) string {
		switch {
		case !attr.Computed.IsFalse() && v.Method.Phase != flow.Reading:
			return fmt.Sprintf("!%[1]s.IsNull() && !%[1]s.IsUnknown()", old)
		case breach == Dropped && attr.Computed.IsFalse():
			return ""
		}
		return "!" + old + ".IsNull()"
	})
}
