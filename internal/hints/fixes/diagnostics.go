package fixes

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// AppendDiagnostics hands the diagnostics of a conversion to the caller, and returns if they hold an error.
func (k Kit) AppendDiagnostics(d flow.Diagnostic) hints.Offer {
	return unsafe("Append the diagnostics", func() *edit.Change { return appendDiagnostics(k, d) })
}

func appendDiagnostics(k Kit, d flow.Diagnostic) *edit.Change {
	c, fn, statement := new(edit.Change), functionAround(d.Site), edit.StatementAt(d.Site)
	if reliesOnFailing(k, d.Site) {
		return c.Refuse("it fails for a null or unknown value that is valid, so test for that first")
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

// reliesOnFailing reports whether a conversion fails for a whole value that is null or unknown. Such a configuration
// works only because the error is dropped.
func reliesOnFailing(k Kit, call workspace.Span) bool {
	for _, m := range k.Flow.Methods() {
		for _, u := range m.Unrepresentables() {
			if u.Site == call && u.Input.Attribute != nil && !u.Input.Element && m.May(u, flow.Succeeds) {
				return true
			}
		}
	}
	return false
}
