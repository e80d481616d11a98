package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// RemoveWithoutError keeps Read from failing in the branch in which it removes the resource.
func RemoveWithoutError(removal flow.Write, err flow.Diagnostic) hints.Offer {
	return unsafe("Remove it without an error", func() *edit.Change {
		c, raise := new(edit.Change), err.SiteIn(removal.Site)
		rest := edit.StatementsFrom(raise)
		isTheRemoval := func(s ast.Stmt) bool { return raise.File.Span(s) == removal.Site }
		if !slices.ContainsFunc(rest, isTheRemoval) || !alwaysRaises(err, raise) {
			return nil
		}
		if !removal.SinglesOutAnswer() {
			return c.Refuse("other failures lead here too, and would then remove the resource")
		}
		statement, isCall := rest[0].(*ast.ExprStmt)
		if !isCall {
			return nil
		}
		span := raise.File.Span(statement)
		switch _, method := syntax.MethodCall(statement.X); {
		case span == err.Site && (method == "AddError" || method == "AddAttributeError"):
			return c.ReplaceHead(span, syntax.ReceiverOf(span).Text()+"."+strings.Replace(method, "Error", "Warning", 1))
		case method == "Append" && len(statement.X.(*ast.CallExpr).Args) == 1:
			return c.DeleteStatement(span)
		}
		return nil
	})
}

// RemoveWhenGone has Read remove the resource when its lookup fails with the error that other code takes for a missing
// object: Delete, after the call that it forgives, or else most of the other resources that test one,
// in its package if any does.
func (k Kit) RemoveWhenGone(lookup flow.Call, forgiven workspace.Span) hints.Offer {
	return unsafe("Remove it when it is not found", func() *edit.Change {
		lookup := lookup.PastClient()
		c, fn := new(edit.Change), functionAround(lookup.Site)
		err, branch := failureBranch(lookup.Site)
		if branch == nil || len(branch.Body.List) == 0 || !fn.isAround(lookup.Method.Span) || !comparesWithNil(branch.Cond, token.NEQ, err) {
			return c.Refuse("Read has no branch of its own for the failure of that call")
		}
		removal := fmt.Sprintf("%s.State.RemoveResource(%s)", fn.param(c, "Response"), fn.param(c, "Context"))
		if objection := objectionToResult(lookup.Site, branch); objection != nil {
			return k.removeForNil(c, lookup.Site, objection, removal)
		}
		tests := errorTestCounts{}
		if theirs, branch := failureBranch(forgiven); branch != nil {
			errorTests(c, forgiven.File, branch, theirs, lookup.Site.File, tests)
		}
		for _, inPackage := range []bool{true, false} {
			if len(tests) == 0 {
				k.removalTests(c, lookup.Site.File, inPackage, tests)
			}
		}
		test := strings.Replace(tests.usual(), errorStandIn, err, 1)
		if test == "" {
			return c.Refuse("no single test of the error shows how to know a missing object")
		}
		return c.InsertBefore(fn.File.Span(branch.Body.List[0]), fmt.Sprintf("if %s {\n%s\nreturn\n}", test, removal))
	})
}

// errorStandIn takes the place of the error's variable in a test.
const errorStandIn = "\x00"

// errorTestCounts says how often code makes each test of an error.
type errorTestCounts map[string]int

// usual returns the test that is made more than twice as often as all others together, or "".
func (tests errorTestCounts) usual() string {
	total := 0
	for _, count := range tests {
		total += count
	}
	for test, count := range tests {
		if count > 2*(total-count) {
			return test
		}
	}
	return ""
}

// failureBranch returns the variable that gets a call's last result, and the if statement that has or follows the call.
func failureBranch(call workspace.Span) (err string, _ *ast.IfStmt) {
	if !call.IsValid() {
		return "", nil
	}
	assignment, assigns := parentOf(call).(*ast.AssignStmt)
	rest := edit.StatementsFrom(call)
	if !assigns || len(rest) == 0 {
		return "", nil
	}
	if rest[0] == ast.Stmt(assignment) && len(rest) > 1 {
		rest = rest[1:]
	}
	branch, _ := rest[0].(*ast.IfStmt)
	return call.File.Span(assignment.Lhs[len(assignment.Lhs)-1]).Text(), branch
}

// resultOf returns the variable that gets the first result of a call in an assignment.
func resultOf(call workspace.Span) string {
	return call.File.Span(parentOf(call).(*ast.AssignStmt).Lhs[0]).Text()
}

// objectionToResult returns the branch that follows the one for a call's failure, if it tests the result and leaves.
func objectionToResult(call workspace.Span, failure *ast.IfStmt) *ast.IfStmt {
	rest := edit.StatementsFrom(call.File.Span(failure))
	if len(rest) < 2 {
		return nil
	}
	if next, isIf := rest[1].(*ast.IfStmt); isIf && jumps(next) && mentionsAny(next.Cond, map[string]bool{resultOf(call): true}) {
		return next
	}
	return nil
}

// removeForNil puts the removal in the place of Read's error for a nil result, if another resource removes itself when the
// same method gives it nil.
func (k Kit) removeForNil(c *edit.Change, lookup workspace.Span, objection *ast.IfStmt, removal string) *edit.Change {
	_, method := syntax.MethodCall(syntax.CallAt(lookup))
	body := objection.Body.List
	if method != "" && comparesWithNil(objection.Cond, token.EQL, resultOf(lookup)) && len(body) == 2 && isReturn(body[1]) {
		for file, branch := range k.removingBranches {
			if nilResultTested(file, branch) == method {
				return c.ReplaceExpression(lookup.File.Span(body[0]), removal)
			}
		}
	}
	return c.Refuse("Read also refuses some results, and one of those may be how the API says that it is gone")
}

// nilResultTested returns the method for whose nil result a branch is taken, or "".
func nilResultTested(file *workspace.File, branch *ast.IfStmt) string {
	comparison, compares := firstEvaluated(branch.Cond).(*ast.BinaryExpr)
	if operator, _ := splitChain(branch.Cond); !compares || operator == token.LAND || !asksForAbsence(comparison) {
		return ""
	}
	result := file.Span(comparison.X)
	declaration, assigns := edit.NodeAt(edit.DeclarationOf(result, result.Text())).(*ast.AssignStmt)
	if !assigns || !syntax.IsName(declaration.Lhs[0], result.Text()) {
		return ""
	}
	_, method := syntax.MethodCall(declaration.Rhs[0])
	return method
}

// removingBranches yields each if statement of the provider that removes a resource.
func (k Kit) removingBranches(yield func(*workspace.File, *ast.IfStmt) bool) {
	for _, d := range k.View.Mentions(workspace.FrameworkModule+"/resource", "RemoveResource") {
		node := d.Syntax().Node
		if node == nil {
			continue
		}
		for n := range ast.Preorder(node) {
			branch, isIf := n.(*ast.IfStmt)
			if isIf && slices.ContainsFunc(branch.Body.List, isRemoval) && !yield(d.File(), branch) {
				return
			}
		}
	}
}

// removalTests adds the tests under which code removes a resource, in a file's package or else in the others.
// It leaves out those of an error's text, which may name the other resource.
func (k Kit) removalTests(c *edit.Change, to *workspace.File, inPackage bool, tests errorTestCounts) {
	for file, branch := range k.removingBranches {
		isOutOfReach := func(n ast.Node) bool {
			pkg, _ := syntax.Imported(file, n)
			return pkg != "" && !k.canImport(to, pkg)
		}
		if inPackage != (file.PkgPath == to.PkgPath) || !inPackage && syntax.Has(branch.Cond, isOutOfReach) {
			continue
		}
		if assertion := assertionIn(branch); assertion != nil && isError(file, assertion.X) {
			addAssertion(c, file, assertion, to, tests)
		}
		_, operands := splitChain(branch.Cond)
		if call, ok := operands[len(operands)-1].(*ast.CallExpr); ok && len(call.Args) > 0 && isError(file, call.Args[0]) {
			addTest(c, file, call, file.Span(call.Args[0]).Text(), to, tests)
		}
	}
}

func isRemoval(s ast.Stmt) bool {
	statement, ok := s.(*ast.ExprStmt)
	if !ok {
		return false
	}
	_, method := syntax.MethodCall(statement.X)
	return method == "RemoveResource"
}

// isError reports whether an expression is a variable whose Error method its function calls.
func isError(file *workspace.File, e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && syntax.Has(syntax.FunctionAround(file.Span(e)).Body, func(n ast.Node) bool {
		receiver, method := syntax.MethodCall(n)
		return method == "Error" && syntax.IsName(receiver, id.Name)
	})
}

// errorTests adds the calls on an error that the conditions of a statement make.
func errorTests(c *edit.Change, from *workspace.File, statement ast.Stmt, err string, to *workspace.File, tests errorTestCounts) {
	var visit func(condition ast.Expr)
	visit = func(condition ast.Expr) {
		switch e := ast.Unparen(condition).(type) {
		case *ast.UnaryExpr:
			visit(e.X)
		case *ast.CallExpr:
			addTest(c, from, e, err, to, tests)
		case *ast.BinaryExpr:
			if e.Op == token.LAND || e.Op == token.LOR {
				visit(e.X)
				visit(e.Y)
			}
		}
	}
	for n := range ast.Preorder(statement) {
		branch, isIf := n.(*ast.IfStmt)
		if !isIf {
			continue
		}
		visit(branch.Cond)
		if assertion := assertionIn(branch); assertion != nil && syntax.IsName(assertion.X, err) {
			addAssertion(c, from, assertion, to, tests)
		}
	}
}

// testedBy returns a call's first argument or, if that is the text of an error, the error. It is nil if there is none.
func testedBy(call *ast.CallExpr) ast.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	if err, method := syntax.MethodCall(call.Args[0]); method == "Error" {
		return err
	}
	return call.Args[0]
}

// addTest adds a call that tests an error, as another file would write it, unless it needs anything local.
func addTest(c *edit.Change, from *workspace.File, call *ast.CallExpr, err string, to *workspace.File, tests errorTestCounts) {
	if !syntax.IsName(testedBy(call), err) {
		return
	}
	function, arguments := spellIn(c, from, call.Fun, to), []string{errorStandIn + strings.TrimPrefix(from.Span(call.Args[0]).Text(), err)}
	for _, e := range call.Args[1:] {
		arguments = append(arguments, spellIn(c, from, e, to))
	}
	if function != "" && !slices.Contains(arguments, "") {
		tests[function+"("+strings.Join(arguments, ", ")+")"]++
	}
}

// assertionIn returns the assertion of `if _, ok := x.(T); ok`, or nil for any other statement.
func assertionIn(branch *ast.IfStmt) *ast.TypeAssertExpr {
	init, assigns := branch.Init.(*ast.AssignStmt)
	answer, isName := branch.Cond.(*ast.Ident)
	if !assigns || !isName || len(init.Lhs) != 2 || !syntax.IsName(init.Lhs[1], answer.Name) {
		return nil
	}
	assertion, _ := init.Rhs[0].(*ast.TypeAssertExpr)
	return assertion
}

// addAssertion adds a test of an error's type, as another file would write it.
func addAssertion(c *edit.Change, from *workspace.File, assertion *ast.TypeAssertExpr, to *workspace.File, tests errorTestCounts) {
	star, named := "", assertion.Type
	if pointer, ok := named.(*ast.StarExpr); ok {
		star, named = "*", pointer.X
	}
	if name := spellIn(c, from, named, to); name != "" {
		tests[fmt.Sprintf("_, ok := %s.(%s%s); ok", errorStandIn, star, name)]++
	}
}

// spellIn spells a literal, or a name that is not local, as another file would write it. It returns "" for anything else.
func spellIn(c *edit.Change, from *workspace.File, e ast.Expr, to *workspace.File) string {
	span := from.Span(e)
	_, isName := e.(*ast.Ident)
	_, isLiteral := e.(*ast.BasicLit)
	switch pkg, name := syntax.Imported(from, e); {
	case pkg != "":
		return c.Import(to, pkg) + "." + name
	case isLiteral, isName && from.PkgPath == to.PkgPath && !edit.DeclarationOf(span, span.Text()).IsValid():
		return span.Text()
	}
	return ""
}
