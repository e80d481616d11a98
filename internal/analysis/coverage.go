package analysis

import (
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// coverage tells where the silence of a rule means that it found nothing, and not that it could not look.
func (r *run) coverage(report *Report) suppress.Ran {
	// What could not be read may reach any code, or register any type.
	whole := !r.partial && len(report.Problems) == 0 && len(report.Unfollowed) == 0
	return func(rule string, code workspace.Span) bool {
		if !whole || !r.opts.runs(rule) {
			return false
		}
		if workspace.IsCompanion(code.File.Path) {
			return rule == rules.BadExample.Name
		}
		function, reached := functionAround(code), false
		for _, found := range r.found {
			if !slices.Contains(found.files, code.File) {
				continue
			}
			if !found.thorough || len(found.unfinished) > 0 || slices.Contains(found.stopped, rule) {
				return false
			}
			reached = reached || function == nil || found.reaches(function)
		}
		return reached
	}
}

// functionAround returns the function that holds all of a span, or nil.
func functionAround(code workspace.Span) *workspace.Decl {
	if d := code.Decl(); d != nil && d.Kind == token.FUNC && d.Span.End >= code.End {
		return d
	}
	return nil
}

func (r *result) reaches(function *workspace.Decl) bool {
	for d := range r.reads.Decls {
		if d == function {
			return true
		}
	}
	return false
}
