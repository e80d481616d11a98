package fixes

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// WithholdError is for a check that [SkipWhileUnknown] cannot part from the others. It lets the check run, and adds
// to the condition of its error that the value is known.
func WithholdError(r flow.Rejection, mistakes []flow.Rejection) hints.Offer {
	return unsafe("Raise the error only once it is known", func() *edit.Change {
		x := rejectionOf(r)
		if x.skipWhileUnknown().applicable() {
			return nil
		}
		return cureRejection(r, x.withholdErrors(mistakes), mistakes)
	})
}

// withholdErrors returns the guard for the one error, if all of the method's mistakes that follow from the same test can have one.
func (x rejection) withholdErrors(mistakes []flow.Rejection) unknownGuard {
	if !x.canWithhold(mistakes) {
		return x.guard()
	}
	for _, r := range mistakes {
		if r.Test() == x.test && r.Use.Input == x.use.Input && !rejectionOf(r).canWithhold(mistakes) {
			return x.guard()
		}
	}
	return x.guard().at(placement{condition: x.test.File.Span(x.branchOfError().Cond)})
}

func (x rejection) canWithhold(mistakes []flow.Rejection) bool {
	value, branch := x.value(), x.branchOfError()
	if value == "" || !edit.StatementAt(x.test).IsValid() || branch == nil || !sameVariable(x.test, x.diag.SiteIn(x.test), value) || !x.isSafeAt(branch, value) {
		return false
	}
	operator, _ := splitChain(branch.Cond)
	holdsOtherChecks := operator == token.LOR && ast.Unparen(branch.Cond) == branch.Cond
	return !holdsOtherChecks && !x.isCountedOn(branch) && !x.shieldsUnwrapped(branch, mistakes)
}

// shieldsUnwrapped reports whether a branch leaves before other code than the known mistakes uses a variable
// that the test assigns. That code would get the zero.
func (x rejection) shieldsUnwrapped(branch *ast.IfStmt, mistakes []flow.Rejection) bool {
	file, unwrapped := x.test.File, map[string]bool{}
	rest := edit.StatementsFrom(x.test)
	for _, name := range assignedBy(rest[0]) {
		unwrapped[name] = true
	}
	return jumps(branch) && slices.ContainsFunc(rest, func(s ast.Stmt) bool {
		isMistake := func(r flow.Rejection) bool {
			return r.Use.Input == x.use.Input && file.Span(s).Contains(r.Error.SiteIn(x.test))
		}
		return s.Pos() > branch.End() && usesOuter(file, s, unwrapped) && !slices.ContainsFunc(mistakes, isMistake)
	})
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
