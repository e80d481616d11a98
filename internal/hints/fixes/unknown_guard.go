package fixes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An unknownGuard keeps an unknown value from one failure. It is data rather than an edit, so that guards can be joined.
type unknownGuard struct {
	placement
	tests []string     // of which any one passes the code over
	edits *edit.Change // that are made besides or instead, or the refusal

	input   flow.Input
	tested  workspace.Span // where the code looks at it
	failure workspace.Span // in the function that has the guard
}

// A placement says where and how a guard's tests are written. Guards with the same one share an `if`.
type placement struct {
	first, last workspace.Span // the statements that are passed over; a jump has only the first
	jump        string         // "continue", or a return statement
	prelude     string         // what a jump's tests need before them, such as "v, ok := x.(T); ok && "
	condition   workspace.Span // that the tests are added to, in the place of all the above
}

func (g unknownGuard) at(p placement) unknownGuard {
	g.placement = p
	return g
}

// instead returns a guard that is just some edits, or a refusal.
func (g unknownGuard) instead(c *edit.Change) unknownGuard {
	g.edits = c
	return g
}

func (g unknownGuard) refuse(reason string) unknownGuard {
	return g.instead(new(edit.Change).Refuse("%s", reason))
}

func (g unknownGuard) applicable() bool { return g.change().Applicable() }

func (g unknownGuard) change() *edit.Change {
	c := new(edit.Change)
	if g.edits != nil {
		c.Include(g.edits)
	}
	switch {
	case g.jump != "":
		c.InsertBefore(g.first, fmt.Sprintf("if %s%s {\n%s\n}", g.prelude, anyOf(g.tests), g.jump))
	case g.first.IsValid():
		c.InsertBefore(g.first, "if "+noneOf(g.tests)+" {").InsertAfter(g.last, "}")
	case g.condition.IsValid():
		c.Insert(g.condition.File, int(g.condition.End), " && "+noneOf(g.tests))
	}
	return c
}

// anyOf joins the alternatives of a condition, one to a line if there are many.
func anyOf(tests []string) string {
	if len(tests) > 2 {
		return strings.Join(tests, " ||\n")
	}
	return strings.Join(tests, " || ")
}

func noneOf(tests []string) string { return "!" + strings.Join(tests, " && !") }

// covers reports whether another guard is needless beside this one.
func (g unknownGuard) covers(other unknownGuard) bool {
	if !g.first.IsValid() || g.input != other.input || len(other.tests) > 1 || other.first.IsValid() && other.first.Start <= g.first.Start {
		return false
	}
	file, last := g.first.File, g.last
	if g.jump != "" {
		rest := edit.StatementsFrom(g.first)
		last = file.Span(rest[len(rest)-1])
	}
	return file.Range(int(g.first.Start), int(last.End)).Contains(other.failure)
}

// hoisted moves a jump up, above those checks just before it which reject the same unknown value and do nothing else.
func (g unknownGuard) hoisted(mistakes []flow.Rejection) unknownGuard {
	if g.jump == "" || g.prelude != "" || len(g.tests) != 1 {
		return g
	}
	place := g.first
	for _, s := range slices.Backward(statementsBefore(place)) {
		span := place.File.Span(s)
		isCheck := func(r flow.Rejection) bool {
			x := rejectionOf(r)
			return r.Use.Input == g.input && edit.StatementAt(x.test) == span && span.Contains(x.diag.SiteIn(x.test)) &&
				slices.Equal(x.guard().tests, g.tests) && sameVariable(place, span, x.value()) &&
				evaluatedFirst(x.test, x.value()) && !x.holdsOtherCheck([]ast.Stmt{s})
		}
		switch {
		case len(assignedBy(s)) == 0 && slices.ContainsFunc(mistakes, isCheck):
			g.first = span
		case !onlyDeclares(s):
			return g
		}
	}
	return g
}

// onlyDeclares reports whether a statement declares variables, and calls nothing but make for that.
func onlyDeclares(s ast.Stmt) bool {
	assignment, assigns := s.(*ast.AssignStmt)
	return (isDeclaration(s) || assigns && assignment.Tok == token.DEFINE) && !syntax.Has(s, func(n ast.Node) bool {
		call, calls := n.(*ast.CallExpr)
		return calls && !syntax.IsName(call.Fun, "make")
	})
}

// joinGuards makes one change of a finding's own guard and some others, without those that are needless or do not fit.
func joinGuards(own unknownGuard, others []unknownGuard, mistakes []flow.Rejection) *edit.Change {
	all := append([]unknownGuard{own}, others...)
	for i, g := range all {
		all[i] = g.hoisted(mistakes)
	}
	needed := slices.DeleteFunc(slices.Clone(all), func(g unknownGuard) bool {
		return slices.ContainsFunc(all, func(other unknownGuard) bool { return other.covers(g) })
	})
	var changes []*edit.Change
	for _, g := range needed {
		g.tests = testsAt(g.placement, needed) // so those that share an `if` make the same edit, which counts once
		changes = append(changes, g.change())
	}
	merged, _ := edit.Merge(changes...)
	return merged
}

// testsAt returns the tests of all guards with a placement, in the order in which the code looks at their values.
func testsAt(p placement, guards []unknownGuard) (tests []string) {
	for _, g := range slices.SortedStableFunc(slices.Values(guards), func(a, b unknownGuard) int { return a.tested.Compare(b.tested) }) {
		for _, test := range g.tests {
			if g.placement == p && !slices.Contains(tests, test) {
				tests = append(tests, test)
			}
		}
	}
	return tests
}
