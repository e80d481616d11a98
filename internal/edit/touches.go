package edit

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Touches reports whether the change edits anything within a span.
func (c *Change) Touches(span workspace.Span) bool {
	return slices.ContainsFunc(c.edits, func(r replacement) bool { return span.Contains(r.span) })
}
