package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// IsPlanCheck reports whether a modifier is one of the generated checks.
func IsPlanCheck(call *schemaindex.Call) bool {
	return !call.IsFramework() && slices.Contains(planCheckHelper.funcs, call.Name)
}

// CheckAtPlan gives the first of the attributes that a validator relates one of the generated checks, as an error or a warning.
func (k Kit) CheckAtPlan(function string, validator *schemaindex.Call, members []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		r.Add("Also check at plan time (rejects an unknown that would turn out null)", hints.Unsafe, addPlanCheck(k, function, "SeverityError", validator, members))
		r.Add("Also warn at plan time", hints.Unsafe, addPlanCheck(k, function, "SeverityWarning", validator, members))
	}
}

func addPlanCheck(k Kit, function, severity string, validator *schemaindex.Call, members []*schemaindex.Attribute) *edit.Change {
	host, change := members[0], new(edit.Change)
	args := []string{change.Framework(host.Literal.File, "diag", severity)}
	if call, ok := edit.NodeAt(validator.Span).(*ast.CallExpr); ok && host.Literal.Contains(validator.Span) {
		// The validator's own words are right wherever the literal is used.
		args = append(args, host.Literal.File.Range(int(host.Literal.File.Span(call.Fun).End)+1, int(validator.Span.End)-1).Text())
	} else {
		// A path into one element of a collection cannot be spelled from its target.
		intoElement := func(a schemaindex.Arg) bool { return strings.Contains(a.Path.String(), "[") }
		if !host.Key.SameDecl(host.Literal) || slices.ContainsFunc(validator.Args, intoElement) {
			change.Abandon()
		}
		for _, other := range members[1:] {
			args = append(args, pathExpression(change, host, other))
		}
	}
	k.updateHelper(change, planCheckHelper) // or the new check would have its fault
	check := k.useHelper(change, planCheckHelper, function, host)
	return appendModifier(change, host, check+"("+argumentList(args)+")")
}
