package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// RemoveWhenGone has Read remove the resource when its lookup fails with the error that other code takes for a missing
// object: Delete, after the call that it forgives, or else all the other resources of the package that test one.
func (k Kit) RemoveWhenGone(lookup flow.Call, forgiven workspace.Span) hints.Offer {
	return unsafe("Remove it when it is not found", func() *edit.Change {
		c, fn := new(edit.Change), functionAround(lookup.Site)
		err, branch := failureBranch(lookup.Site)
		if branch == nil || len(branch.Body.List) == 0 || !fn.isBodyOf(lookup.Method) || !isNotNil(branch.Cond, err) {
			return c.Refuse("Read has no branch of its own for the failure of that call")
		}
		if objectsToResult(lookup.Site, branch) {
			return c.Refuse("Read also refuses some results, and one of those may be how the API says that it is gone")
		}
		tests := map[string]bool{}
		if theirs, branch := failureBranch(forgiven); branch != nil {
			errorTests(c, forgiven.File, branch, theirs, lookup.Site.File, tests)
		}
		if len(tests) == 0 {
			k.removalTests(c, lookup.Site.File, tests)
		}
		if len(tests) != 1 {
			return c.Refuse("no single test of the error shows how to know a missing object")
		}
		test := strings.Replace(slices.Collect(maps.Keys(tests))[0], errorStandIn, err, 1)
		return c.InsertBefore(fn.File.Span(branch.Body.List[0]),
			fmt.Sprintf("if %s {\n%s.State.RemoveResource(%s)\nreturn\n}", test, fn.param(c, "Response"), fn.param(c, "Context")))
	})
}

// errorStandIn takes the place of the error's variable in a test.
const errorStandIn = "\x00"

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
func (k Kit) removalTests(c *edit.Change, to *workspace.File, tests map[string]bool) {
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
func errorTests(c *edit.Change, from *workspace.File, statement ast.Stmt, err string, to *workspace.File, tests map[string]bool) {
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
		if branch, isIf := n.(*ast.IfStmt); isIf {
			visit(branch.Cond)
		}
	}
}

// addTest adds a call whose first argument is an error, as another file would write it, unless it needs anything local.
func addTest(c *edit.Change, from *workspace.File, call *ast.CallExpr, err string, to *workspace.File, tests map[string]bool) {
	if len(call.Args) == 0 || !syntax.IsName(call.Args[0], err) {
		return
	}
	var words []string
	for _, e := range append([]ast.Expr{call.Fun}, call.Args[1:]...) {
		span := from.Span(e)
		_, isName := e.(*ast.Ident)
		_, isLiteral := e.(*ast.BasicLit)
		switch pkg, name := syntax.Imported(from, e); {
		case pkg != "":
			words = append(words, c.Import(to, pkg)+"."+name)
		case isLiteral, isName && from.PkgPath == to.PkgPath && !edit.DeclarationOf(span, span.Text()).IsValid():
			words = append(words, span.Text())
		default:
			return
		}
	}
	tests[words[0]+"("+strings.Join(append([]string{errorStandIn}, words[1:]...), ", ")+")"] = true
}
