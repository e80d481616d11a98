package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Overwrite is an assignment to a variable or a field that may have held a framework value.
type Overwrite struct {
	framework.Event
	Old interp.Value
	// InCopy says that a whole struct was assigned. The site is then where the source's field got its value.
	InCopy bool
}

func (r *Run) noteOverwrite(old interp.Value, site workspace.Span) {
	isValue := func(alt interp.Alt) bool { _, ok := alt.Value.(*framework.Value); return ok }
	choice, several := old.(*interp.Choice)
	if !r.IsReplay() && (isValue(interp.Alt{Value: old}) || several && slices.ContainsFunc(choice.Alts, isValue)) {
		inCopy := site.IsValid() && site.FirstLine() != r.a.Site()
		r.Overwrites = append(r.Overwrites, Overwrite{framework.Event{Site: site, When: r.a.Path, Time: r.a.Now()}, old, inCopy})
	}
}
