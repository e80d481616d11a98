package fixes

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// WithholdError is for a check that [SkipWhileUnknown] cannot part from the others. It lets the check run, and adds
// to the condition of its error that the value is known. So it does for each of the method's mistakes that follows from the same test.
func WithholdError(first flow.Rejection, mistakes []flow.Rejection) hints.Offer {
	return unsafe("Raise the error only once it is known", func() *edit.Change { return withholdErrors(first, mistakes) })
}

func withholdErrors(first flow.Rejection, mistakes []flow.Rejection) *edit.Change {
	x := rejectionOf(first)
	if x.value() == "" || x.skipWhileUnknown().Applicable() {
		return nil
	}
	c, done := new(edit.Change), map[workspace.Span]bool{}
	for _, r := range mistakes {
		raise := r.Error.SiteIn(x.test)
		if r.Test() == x.test && r.Use.Input == x.use.Input && !done[raise] {
			done[raise] = true
			rejectionOf(r).withholdError(c)
		}
	}
	return c
}

func (x rejection) withholdError(c *edit.Change) *edit.Change {
	file, value, branch := x.test.File, x.value(), x.branchOfError()
	if branch == nil || !sameVariable(x.test, x.diag.SiteIn(x.test), value) || !x.isSafeAt(branch, value) || x.isCountedOn(branch) {
		return c.Abandon()
	}
	if operator, _ := splitChain(branch.Cond); operator == token.LOR && ast.Unparen(branch.Cond) == branch.Cond {
		return c.Abandon() // the other alternatives are checks of their own
	}
	return c.Insert(file, int(file.Span(branch.Cond).End), " && !"+value+".IsUnknown()")
}

// branchOfError returns the `if` without an `else` that does nothing but raise the error, and perhaps leave. It is nil
// if there is none, or if it is in a loop that the test is not in, and so serves other values too.
func (x rejection) branchOfError() *ast.IfStmt {
	file, raise := x.test.File, x.diag.SiteIn(x.test)
	var found *ast.IfStmt
	for _, n := range file.Enclosing(raise) {
		switch n := n.(type) {
		case *ast.IfStmt:
			if found == nil {
				found = n
			}
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			if !file.Span(n).Contains(x.test) {
				return nil
			}
		}
	}
	if found == nil || found.Else != nil || len(found.Body.List) == 0 || file.Span(found.Body.List[0]) != edit.StatementAt(raise) {
		return nil
	}
	if rest := found.Body.List[1:]; len(rest) > 1 || len(rest) == 1 && !jumps(rest[0]) {
		return nil
	}
	return found
}

// isCountedOn reports whether a branch leaves, and later code does more with the value than test or compare it.
func (x rejection) isCountedOn(branch *ast.IfStmt) bool {
	span := x.test.File.Span(branch)
	return jumps(branch) && slices.ContainsFunc(x.use.Method.Uses(), func(use flow.Use) bool {
		_, compared := parentOf(use.Site).(*ast.BinaryExpr)
		return use.Input == x.use.Input && x.diag.Before(use.Event) && !span.Contains(use.Site) && !use.IsTest() && !compared
	})
}

// isSafeAt reports whether the end of a branch's condition can name the value without following a nil pointer.
func (x rejection) isSafeAt(branch *ast.IfStmt, value string) bool {
	file := x.test.File
	holdsBranch := func(s ast.Stmt) bool { return file.Span(s).Contains(file.Span(branch)) }
	return !strings.Contains(value, ".") || file.Span(branch.Cond).Contains(x.test) ||
		evaluatedFirst(x.test, value) && slices.ContainsFunc(edit.StatementsFrom(x.test), holdsBranch)
}
