package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const authorDecides = "only the author can say what should happen instead"

// GuardCrash keeps an operation from meeting the value on which it panics. It changes nothing for any other value.
func (k Kit) GuardCrash(crash flow.Crash) hints.Offer {
	return func(r *hints.Remedies) { k.remedyFor(crash)(r) }
}

func (k Kit) remedyFor(crash flow.Crash) hints.Offer {
	if err, raised := crash.ErrorBefore(); raised && err.SiteIn(crash.Site).SameDecl(crash.Site) && crash.Cause != flow.FailedResult {
		return k.ReturnAfterError(err, err.SiteIn(crash.Site), crash.Site)
	}
	title, build := "Guard it", guardOperand
	switch in := crash.Input(); {
	case crash.Cause == flow.NoValue:
		title, build = "Count null and unknown as zero", countAsZero
	case crash.Cause == flow.ShortSplit:
		title, build = "Report an error for too few parts", refuseShortSplit
	case wrapperOf(crash) != nil:
		title, build = "Make it null when it is nil", wrapPointer
	case in.Source == flow.Imported && in.Attribute.Required.IsTrue() && crash.Cause == flow.KnownNil:
		title, build = "Allocate it when it is nil", allocate
	case crash.Cause == flow.NilBody:
		title, build = "Report an error when it is nil", refuseNilBody
	case crash.Cause == flow.FailedResult && failureTestAfter(crash) != nil:
		title, build = "Test the error first", moveAfterFailureTest
	case isNotFound(crash):
		title, build = "Handle not finding it", handleNotFound
	}
	return unsafe(title, func() *edit.Change { return build(crash) })
}

func countAsZero(crash flow.Crash) *edit.Change {
	c, file := new(edit.Change), crash.Site.File
	call, isCall := parentOf(crash.Operation()).(*ast.CallExpr)
	if !isCall || len(call.Args) != 1 || !edit.IsLiteral(file.Span(call.Args[0])) {
		return c.Refuse("the options are not written in the call")
	}
	options := c.Framework(file, "types/basetypes", "CollectionLengthOptions")
	return c.Replace(file.Span(call.Args[0]), options+"{UnhandledNullAsZero: true, UnhandledUnknownAsZero: true}")
}

// failureTestAfter returns the branch that returns if a call has failed, where only the crash, a declaration that the
// branch does not need, lies between the two. Otherwise it returns nil.
func failureTestAfter(crash flow.Crash) *ast.IfStmt {
	rest := edit.StatementsFrom(crash.Source.Site)
	if len(rest) < 3 || !crash.Site.File.Span(rest[1]).Contains(crash.Site) {
		return nil
	}
	call, assigns := rest[0].(*ast.AssignStmt)
	use, declares := rest[1].(*ast.AssignStmt)
	branch, isIf := rest[2].(*ast.IfStmt)
	if !assigns || !declares || !isIf || use.Tok != token.DEFINE || len(use.Lhs) != 1 || !isRepeatable(crash.Site.File.Span(use)) {
		return nil
	}
	text := func(e ast.Expr) string { return crash.Site.File.Span(e).Text() }
	if !comparesWithNil(branch.Cond, token.NEQ, text(call.Lhs[len(call.Lhs)-1])) || !alwaysReturns(branch.Body) || mentionsAny(branch, map[string]bool{text(use.Lhs[0]): true}) {
		return nil
	}
	return branch
}

func moveAfterFailureTest(crash flow.Crash) *edit.Change {
	use := edit.StatementAt(crash.Site)
	return new(edit.Change).DeleteLines(use).InsertAfter(use.File.Span(failureTestAfter(crash)), use.Text())
}

func refuseShortSplit(crash flow.Crash) *edit.Change {
	c, fn, parts, split := new(edit.Change), functionAround(crash.Site), variableIn(crash.Operand()), crash.Source.Site
	call := syntax.CallAt(split)
	if parts == "" || call == nil || len(call.Args) < 2 || !split.SameDecl(crash.Site) || !evaluatedFirst(crash.Operation(), parts) {
		return c.Refuse("the parts have no name where they are used")
	}
	rest := edit.StatementsFrom(crash.Site)
	needed := highestIndex(fn.File, rest, parts) + 1
	summary := "Invalid import ID"
	if !crash.SplitsImportID() {
		summary = "Invalid " + crash.Argument.Name
	}
	detail := fmt.Sprintf(`%s.Sprintf("Expected %d parts, separated by %%q.", %s)`, c.Import(fn.File, "fmt"), needed, fn.File.Span(call.Args[1]).Text())
	return c.InsertBefore(crash.Site, fmt.Sprintf("if len(%s) < %d {\n%s.AddError(%q, %s)\n%s\n}", parts, needed, fn.diagnostics(c), summary, detail, fn.bareReturn(c)))
}

// highestIndex returns the greatest number with which some statements index a variable, up to the first that may leave
// or test its length.
func highestIndex(file *workspace.File, statements []ast.Stmt, variable string) (highest int) {
	for i, s := range statements {
		if _, branches := s.(*ast.IfStmt); branches && i > 0 {
			break
		}
		for n := range ast.Preorder(s) {
			if element, ok := n.(*ast.IndexExpr); ok && file.Span(element.X).Text() == variable {
				index, _ := strconv.Atoi(file.Span(element.Index).Text())
				highest = max(highest, index)
			}
		}
	}
	return highest
}

// A presence is how the code can ask whether an operation is safe.
type presence struct{ there, missing string }

func presenceOf(crash flow.Crash) (p presence, ok bool) {
	operand := crash.Operand().Text()
	switch index, fixed := crash.FixedIndex(); {
	case crash.WritesToMap() || !isRepeatable(crash.Operand()):
		return p, false
	case crash.Cause != flow.KnownShort && crash.Cause != flow.EmptyReply && !fixed:
		return presence{operand + " != nil", operand + " == nil"}, true
	case fixed && index == 0:
		return presence{"len(" + operand + ") > 0", "len(" + operand + ") == 0"}, true
	}
	index := crash.Site.Text()
	return presence{index + " < len(" + operand + ")", index + " >= len(" + operand + ")"}, isRepeatable(crash.Site)
}

// isRepeatable reports whether an expression calls nothing but the framework's accessors of elements.
func isRepeatable(expression workspace.Span) bool {
	node := edit.NodeAt(expression)
	return node != nil && !syntax.Has(node, func(n ast.Node) bool {
		_, method := syntax.MethodCall(n)
		_, isCall := n.(*ast.CallExpr)
		return isCall && method != "Elements"
	})
}

func guardOperand(crash flow.Crash) *edit.Change {
	c, file := new(edit.Change), crash.Site.File
	test, ok := presenceOf(crash)
	rest := edit.StatementsFrom(crash.Site)
	if !ok || len(rest) == 0 {
		return c.Refuse(authorDecides)
	}
	for _, n := range syntax.Around(crash.Operation()) {
		if branch, isIf := n.(*ast.IfStmt); isIf && file.Span(branch.Cond).Contains(crash.Site) {
			return guardCondition(c, crash, branch.Cond, test)
		}
	}
	isAbsentInput := crash.Input().Attribute != nil
	if !isAbsentInput && crash.Cause != flow.NilField || !evaluatedFirst(crash.Operation(), crash.Operand().Text()) {
		return c.Refuse(authorDecides)
	}
	run, fn := dependents(file, rest, crash.Operand().Text()), functionAround(crash.Site)
	first, last := file.Span(run[0]), file.Span(run[len(run)-1])
	switch {
	case crash.Method.Phase == flow.Validating && fn.Signature.Results == nil && run[len(run)-1] == fn.Body.List[len(fn.Body.List)-1]:
		return c.InsertBefore(first, fmt.Sprintf("if %s {\nreturn\n}", test.missing))
	case crash.Method.FollowsImport() || slices.ContainsFunc(run, func(s ast.Stmt) bool { return !setsField(s) }):
		return c.Refuse(authorDecides) // what an import does not fill in is lost
	case fillsOtherFields(crash):
		return c.Refuse("the other fields of the struct would be left out with it")
	}
	return c.InsertBefore(first, "if "+test.there+" {").InsertAfter(last, "}")
}

// fillsOtherFields reports whether the operation is in a struct literal that also has values from elsewhere.
func fillsOtherFields(crash flow.Crash) bool {
	file, operand := crash.Site.File, crash.Operand().Text()
	isOwnField := func(e ast.Expr) bool {
		pair, keyed := e.(*ast.KeyValueExpr)
		return keyed && !is[*ast.BasicLit](pair.Value) && !file.Span(e).Contains(crash.Site) && !selects(file, e, operand)
	}
	return slices.ContainsFunc(syntax.Around(crash.Operation()), func(n ast.Node) bool {
		literal, ok := n.(*ast.CompositeLit)
		return ok && edit.StatementAt(crash.Site).Contains(file.Span(n)) && slices.ContainsFunc(literal.Elts, isOwnField)
	})
}

// guardCondition adds a test to the operand of && or || that has the operation. What is missing equals nothing.
func guardCondition(c *edit.Change, crash flow.Crash, condition ast.Expr, test presence) *edit.Change {
	file := crash.Site.File
	if _, operands := splitChain(condition); len(operands) > 1 {
		i := slices.IndexFunc(operands, func(e ast.Expr) bool { return file.Span(e).Contains(crash.Site) })
		return guardCondition(c, crash, operands[i], test)
	}
	span := file.Span(ast.Unparen(condition))
	comparison, compares := ast.Unparen(condition).(*ast.BinaryExpr)
	switch {
	case crash.Cause == flow.FailedResult && compares && comparison.Op == token.NEQ:
		return c.Replace(span, "("+test.missing+" || "+span.Text()+")")
	case crash.Cause == flow.FailedResult && (!compares || comparison.Op != token.EQL), crash.Cause == flow.NilResult:
		return c.Refuse(authorDecides)
	case crash.Input().Attribute == nil && crash.Cause == flow.KnownNil, syntax.Has(condition, asksForAbsence):
		return c.Refuse(authorDecides)
	}
	return c.Replace(span, test.there+" && "+span.Text())
}

// asksForAbsence reports whether a node is a test that something is missing, which it is too if its holder is.
func asksForAbsence(n ast.Node) bool {
	comparison, ok := n.(*ast.BinaryExpr)
	return ok && comparison.Op == token.EQL && syntax.IsName(comparison.Y, "nil")
}

// dependents returns the first statement, and those that follow it without a gap and use an operand or what such a
// statement has declared.
func dependents(file *workspace.File, statements []ast.Stmt, operand string) []ast.Stmt {
	derived := map[string]bool{}
	for i, s := range statements {
		if i > 0 && !mentionsAny(s, derived) && !selects(file, s, operand) {
			return statements[:i]
		}
		for _, name := range assignedBy(s) {
			derived[name] = true
		}
	}
	return statements
}

// setsField reports whether a statement only assigns to a field, which keeps its value if the statement is skipped.
func setsField(s ast.Stmt) bool {
	assignment, ok := s.(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return false
	}
	_, ok = assignment.Lhs[0].(*ast.SelectorExpr)
	return ok
}
