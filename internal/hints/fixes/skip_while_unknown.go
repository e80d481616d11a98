package fixes

import (
	"cmp"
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

// A rejection is a check that raises an error for an unknown value.
type rejection struct {
	use  flow.Use
	diag flow.Diagnostic
	test workspace.Span // the use, or the call of the helper that has it
}

func rejectionOf(r flow.Rejection) rejection { return rejection{r.Use, r.Error, r.Test()} }

const skipsOthers = "other checks would be skipped with it"

// SkipWhileUnknown keeps a check from running while the value that it uses is unknown. Every other check must still
// run, and the guard must not look at the value any sooner than the code did.
func SkipWhileUnknown(r flow.Rejection, mistakes []flow.Rejection) hints.Offer {
	return unsafe("Skip the check while it is unknown", func() *edit.Change { return cureRejection(r, rejectionOf(r).skipWhileUnknown(), mistakes) })
}

// guard returns one that has no place yet, and so is not applicable.
func (x rejection) guard() unknownGuard {
	return unknownGuard{tests: []string{x.value() + ".IsUnknown()"}, input: x.use.Input, tested: x.test, failure: x.diag.SiteIn(x.test)}
}

func (x rejection) skipWhileUnknown() unknownGuard {
	g, value := x.guard(), x.value()
	if value == "" {
		return g.refuse("the value has no name where it is tested")
	}
	check, reason := x.statements()
	if reason != "" {
		return g.refuse(reason)
	}
	file, fn := x.test.File, functionAround(x.test)
	first, last := file.Span(check[0]), file.Span(check[len(check)-1])
	endsFunction := last == file.Span(fn.Body.List[len(fn.Body.List)-1])
	canPrecede := evaluatedFirst(x.test, value)
	branch, shared := x.branch(), x.holdsOtherCheck(check)
	switch {
	case shared && branch != nil && len(check) == 1 && (branch.Else == nil || !x.dependsOnValue(check)(branch.Else)):
		return g.instead(x.guardOperand(new(edit.Change), branch.Cond, value))
	case shared:
		return g.refuse(skipsOthers)
	case canPrecede && endsFunction && fn.Signature.Results == nil:
		return g.at(placement{first: first, jump: "return"})
	case branch != nil && branch.Else == nil && len(check) == 1:
		return g.instead(x.guardOperand(new(edit.Change), branch.Cond, value))
	case !canPrecede:
		return g.refuse("a guard would run before the test that protects the value")
	case jumpPast(last) != "":
		return g.at(placement{first: first, jump: jumpPast(last)})
	case endsFunction:
		return g.refuse("the function has no result to give for an unknown value")
	}
	return g.at(placement{first: first, last: last})
}

// value spells the tested value as the function with the test can name it, or returns "".
func (x rejection) value() string {
	name := variableIn(syntax.ReceiverOf(x.use.Site))
	if x.test == x.use.Site {
		return cmp.Or(name, assertedIn(syntax.ReceiverOf(x.use.Site)))
	}
	if name == "" {
		return ""
	}
	parameter, fields, selects := strings.Cut(name, ".")
	argument := variableIn(argumentFor(x.test, x.use.Site, parameter))
	switch {
	case argument == "" || !selects:
		return argument
	case x.use.Input.Attribute.Parent.IsRoot():
		return argument + "." + fields
	}
	return "" // the helper may be what tests the object around it for nil
}

// assertedIn returns the x of x.(T), if that is a variable or an entry of one such as attributes["name"], and else "".
func assertedIn(expression workspace.Span) string {
	assertion, asserts := edit.NodeAt(expression).(*ast.TypeAssertExpr)
	if !asserts {
		return ""
	}
	holder := assertion.X
	if entry, ok := holder.(*ast.IndexExpr); ok && is[*ast.BasicLit](entry.Index) {
		holder = entry.X
	}
	if !is[*ast.Ident](holder) {
		return ""
	}
	return expression.File.Span(assertion.X).Text()
}

// statements returns the run of statements that make up the check: from the test to the error, and on to the last
// that relies on them. If they cannot be skipped together, it says why.
func (x rejection) statements() (check []ast.Stmt, reason string) {
	file, raise := x.test.File, x.diag.SiteIn(x.test)
	rest := edit.StatementsFrom(x.test)
	end := slices.IndexFunc(rest, func(s ast.Stmt) bool { return file.Span(s).Contains(raise) })
	if end < 0 {
		return nil, "the error is raised outside the block that tests the value"
	}
	// After a check that leaves the block, the code may count on the value being known.
	leaves := slices.ContainsFunc(rest[:end+1], jumps)
	derived, unrelated := map[string]bool{}, len(rest)
	for i, s := range rest {
		span := file.Span(s)
		_, unconditional := s.(*ast.ExprStmt)
		switch {
		case i == 0 || i == end && unconditional || usesOuter(file, s, derived) || (i <= end || leaves) && x.usesValue(span):
			end = max(end, i)
			for _, name := range assignedBy(s) {
				derived[name] = true
			}
		case x.raisesIn(span):
			unrelated = min(unrelated, i)
		}
	}
	if unrelated <= end {
		return nil, skipsOthers
	}
	check = rest[:end+1]
	if setsForOthers(file, check, rest[end+1:]) {
		return nil, "later code needs what the check works out"
	}
	return check, ""
}

func (x rejection) usesValue(statement workspace.Span) bool {
	return slices.ContainsFunc(x.use.Method.Uses(), func(use flow.Use) bool {
		return use.Input == x.use.Input && (statement.Contains(use.Site) || slices.ContainsFunc(use.Callers, statement.Contains))
	})
}

func (x rejection) raisesIn(statement workspace.Span) bool {
	return slices.ContainsFunc(x.use.Method.Diagnostics(), func(d flow.Diagnostic) bool { return d.Raised && statement.Contains(d.SiteIn(statement)) })
}

// branch returns the `if` that has the test in its condition and the error in its first branch, or nil.
func (x rejection) branch() *ast.IfStmt {
	file := x.test.File
	for _, n := range file.Enclosing(x.test) {
		if s, ok := n.(*ast.IfStmt); ok && file.Span(s.Cond).Contains(x.test) && file.Span(s.Body).Contains(x.diag.SiteIn(x.test)) {
			return s
		}
	}
	return nil
}

// guardOperand puts the guard on those operands of a condition that use the value, after any that come before them.
func (x rejection) guardOperand(c *edit.Change, condition ast.Expr, value string) *edit.Change {
	file := x.test.File
	uses := func(e ast.Expr) bool { return x.usesValue(file.Span(e)) }
	operator, operands := splitChain(condition)
	if operator == token.LAND {
		first := operands[slices.IndexFunc(operands, uses)]
		if inner, _ := splitChain(first); inner == token.LOR && !slices.ContainsFunc(operands, func(e ast.Expr) bool { return e != first && uses(e) }) {
			return x.guardOperand(c, first, value)
		}
		operands = []ast.Expr{first}
	}
	operands = operands[slices.IndexFunc(operands, uses):]
	for !uses(operands[len(operands)-1]) {
		operands = operands[:len(operands)-1]
	}
	if inner, _ := splitChain(operands[0]); len(operands) == 1 && inner == token.LAND {
		return x.guardOperand(c, operands[0], value)
	}
	if !uses(firstEvaluated(operands[0])) {
		return c.Refuse("a guard would run before the test that protects the value")
	}
	return guardAlternatives(c, file, operands, value)
}

// guardAlternatives rewrites neighbouring operands of an || so that none of them holds for an unknown value.
func guardAlternatives(c *edit.Change, file *workspace.File, operands []ast.Expr, value string) *edit.Change {
	whole := file.Range(int(file.Span(operands[0]).Start), int(file.Span(operands[len(operands)-1]).End))
	isUnknown := value + ".IsUnknown()"
	var kept []string
	for _, operand := range operands {
		if text := file.Span(operand).Text(); text != isUnknown {
			kept = append(kept, text)
		}
	}
	switch {
	case len(kept) == 0:
		return c.Refuse("the check is about nothing else")
	case len(kept) > 1:
		return c.Replace(whole, "!"+isUnknown+" && ("+strings.Join(kept, " || ")+")")
	case kept[0] == value+".IsNull()":
		return c.Replace(whole, kept[0])
	}
	return c.Replace(whole, "!"+isUnknown+" && "+kept[0])
}
