package fixes

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// AppendDiagnostics hands the diagnostics of a conversion to the caller, and returns if they hold an error.
func (k Kit) AppendDiagnostics(d flow.Diagnostic) hints.Offer {
	return unsafe("Append the diagnostics", func() *edit.Change { return appendDiagnostics(k, d) })
}

func appendDiagnostics(k Kit, d flow.Diagnostic) *edit.Change {
	c, fn, statement := new(edit.Change), functionAround(d.Site), edit.StatementAt(d.Site)
	if len(failingWhileValid(k, d.Site)) > 0 {
		return c.Refuse("it fails for a null or unknown value that is valid, so test for that first")
	}
	if returned := fn.returnedDiagnostics(); returned != "" && statement == d.Site {
		return c.Replace(statement, returned+".Append("+d.Site.Text()+"...)")
	}
	stop := ""
	if !d.ComesFromSave() && fn.Signature.Results == nil && fn.Parameter("Response") != "" {
		stop = "\n" + fn.returnOnError(c)
	}
	assignment, assigns := edit.NodeAt(statement).(*ast.AssignStmt)
	if statement == d.Site {
		return c.Replace(statement, fn.report(c, d.Site.Text())+stop)
	}
	if !assigns || len(assignment.Lhs) != 1 || statement.File.Span(assignment.Rhs[0]) != d.Site {
		return nil
	}
	if name := statement.File.Span(assignment.Lhs[0]).Text(); name != "_" {
		return c.InsertAfter(statement, fn.report(c, name)+stop)
	}
	return c.Replace(statement, fn.report(c, d.Site.Text())+stop)
}

// RaiseOnResponse moves one error to the response, from a local variable that has other uses too.
func RaiseOnResponse(d flow.Diagnostic) hints.Offer {
	return unsafe("Raise it on the response", func() *edit.Change {
		c, fn, variable := new(edit.Change), functionAround(d.Asker()), collectorOf(d)
		if !variable.IsValid() || fn.Parameter("Response") == "" {
			return nil
		}
		// Code further on may count on finding the error in the variable.
		rest := edit.StatementsFrom(d.Asker())
		if len(rest) < 2 || !jumps(rest[len(rest)-1]) || slices.ContainsFunc(rest[1:], func(s ast.Stmt) bool { return mentionsAny(s, map[string]bool{variable.Text(): true}) }) {
			return nil
		}
		uses := usesOf(variable.Text(), edit.DeclarationOf(variable, variable.Text()), fn)
		isPassed := func(use workspace.Span) bool { _, passed := parentOf(use).(*ast.CallExpr); return passed }
		if !slices.ContainsFunc(uses, isPassed) {
			return nil // the variable might be left without a use
		}
		return c.Replace(variable, fn.diagnostics(c))
	})
}

// failingWhileValid returns the values on which a conversion fails although nothing is wrong with them: a whole one that
// is null or unknown, or an unknown element. Such a configuration works only because the error is dropped.
func failingWhileValid(k Kit, call workspace.Span) (failing []flow.Unrepresentable) {
	for _, m := range k.Flow.Methods() {
		for _, u := range m.Unrepresentables() {
			if u.Site == call && u.Input.Attribute != nil && (!u.Input.Element || !u.Null) && m.May(u, flow.Succeeds) {
				failing = append(failing, u)
			}
		}
	}
	return failing
}

// returnedDiagnostics returns the variable that the function's last statement returns as its diagnostics, if that is in
// scope at the place and is not assigned anew after it, and else "".
func (fn function) returnedDiagnostics() string {
	if fn.Body == nil || fn.Signature.Results == nil || len(fn.Body.List) == 0 {
		return ""
	}
	results := fn.Signature.Results.List
	end, returns := fn.Body.List[len(fn.Body.List)-1].(*ast.ReturnStmt)
	if !returns || len(end.Results) == 0 || !isDiagnosticsType(fn.File, results[len(results)-1].Type) {
		return ""
	}
	variable, ok := end.Results[len(end.Results)-1].(*ast.Ident)
	if !ok || !edit.DeclarationOf(fn.place, variable.Name).IsValid() || !sameVariable(fn.File.Span(end), fn.place, variable.Name) {
		return ""
	}
	overwrites := func(n ast.Node) bool {
		s, assigns := n.(*ast.AssignStmt)
		return assigns && fn.File.Span(s).End > fn.place.Start && slices.Contains(assignedBy(s), variable.Name)
	}
	if syntax.Has(fn.Body, overwrites) {
		return ""
	}
	return variable.Name
}
