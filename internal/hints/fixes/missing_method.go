package fixes

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// RemoveRenewal deletes an assignment to RenewAt.
func RemoveRenewal(renewal flow.Renewal) hints.Offer {
	return unsafe("Remove the RenewAt", func() *edit.Change {
		statement := edit.StatementAt(renewal.Site)
		s, ok := edit.NodeAt(statement).(*ast.AssignStmt)
		if !ok || len(s.Lhs) != 1 {
			return nil
		}
		if c := new(edit.Change).ReplaceExpression(statement.File.Span(s.Rhs[0]), ""); !c.Applicable() {
			return c // it has the last use of a variable
		}
		return new(edit.Change).DeleteLines(statement)
	})
}

// NameAfterResource gives a list resource the name of the one resource whose name is a slip of the keys away.
func NameAfterResource(list *schemaindex.Type, resources []*schemaindex.Type) hints.Offer {
	return func(r *hints.Remedies) {
		near := slices.DeleteFunc(slices.Clone(resources), func(t *schemaindex.Type) bool { return levenshtein.Distance(t.Name, list.Name, nil) > 2 })
		suffix, err := strconv.Unquote(list.NameSpan.Text())
		prefix, isSuffix := strings.CutSuffix(list.Name, suffix)
		if len(near) != 1 || err != nil || !isSuffix || !strings.HasPrefix(near[0].Name, prefix) || !list.NameSpan.SameDecl(list.Methods["Metadata"]) {
			return
		}
		r.Add("Name it "+near[0].Name, hints.Unsafe, new(edit.Change).Replace(list.NameSpan, strconv.Quote(near[0].Name[len(prefix):])))
	}
}
