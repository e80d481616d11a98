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
// object: Delete, after the call that it forgives, or else most of the other resources of the package that test one.
func (k Kit) RemoveWhenGone(lookup flow.Call, forgiven workspace.Span) hints.Offer {
	return unsafe("Remove it when it is not found", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(lookup.Site)
		err, branch := failureBranch(lookup.Site)
		if branch == nil || len(branch.Body.List) == 0 || !fn.isAround(lookup.Method.Span) || !isNotNil(branch.Cond, err) {
			return c.Refuse("Read has no branch of its own for the failure of that call")
		}
		if objectsToResult(lookup.Site, branch) {
			return c.Refuse("Read also refuses some results, and one of those may be how the API says that it is gone")
		}
		tests := errorTestCounts{}
		if theirs, branch := failureBranch(forgiven); branch != nil {
			errorTests(c, forgiven.File, branch, theirs, lookup.Site.File, tests)
		}
		if len(tests) == 0 {
			k.removalTests(c, lookup.Site.File, tests)
		}
		test := strings.Replace(tests.usual(), errorStandIn, err, 1)
		if test == "" {
			return c.Refuse("no single test of the error shows how to know a missing object")
		}
		return c.InsertBefore(fn.File.Span(branch.Body.List[0]),
			fmt.Sprintf("if %s {\n%s.State.RemoveResource(%s)\nreturn\n}", test, fn.param(c, "Response"), fn.param(c, "Context")))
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

// objectsToResult reports whether the branch for a call's failure is followed by one that tests its result and leaves.
func objectsToResult(call workspace.Span, failure *ast.IfStmt) bool {
	result, rest := call.File.Span(parentOf(call).(*ast.AssignStmt).Lhs[0]).Text(), edit.StatementsFrom(call.File.Span(failure))
	if len(rest) < 2 {
		return false
	}
	next, isIf := rest[1].(*ast.IfStmt)
	return isIf && jumps(next) && mentionsAny(next.Cond, map[string]bool{result: true})
}

func isNotNil(e ast.Expr, variable string) bool {
	comparison, ok := e.(*ast.BinaryExpr)
	return ok && comparison.Op == token.NEQ && syntax.IsName(comparison.X, variable) && syntax.IsName(comparison.Y, "nil")
}

// removalTests adds the tests under which the code of a file's package starts by removing a resource.
// It leaves out those of an error's text, which may name the other resource.
func (k Kit) removalTests(c *edit.Change, to *workspace.File, tests errorTestCounts) {
	for _, d := range k.View.Mentions(to.PkgPath, "RemoveResource") {
		node := d.Syntax().Node
		if node == nil || d.File().PkgPath != to.PkgPath {
			continue
		}
		for n := range ast.Preorder(node) {
			branch, isIf := n.(*ast.IfStmt)
			if !isIf || !slices.ContainsFunc(branch.Body.List, isRemoval) {
				continue
			}
			if assertion := assertionIn(branch); assertion != nil && isError(d.File(), assertion.X) {
				addAssertion(c, d.File(), assertion, to, tests)
			}
			_, operands := splitChain(branch.Cond)
			if call, ok := operands[len(operands)-1].(*ast.CallExpr); ok && len(call.Args) > 0 && isError(d.File(), call.Args[0]) {
				addTest(c, d.File(), call, d.File().Span(call.Args[0]).Text(), to, tests)
			}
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
