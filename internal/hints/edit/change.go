// Package edit builds changes to Go source and turns them into the new text of files.
package edit

import (
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Change is a set of edits that belong together. The zero Change is empty and ready to use.
type Change struct {
	edits []replacement
}

type replacement struct {
	span workspace.Span
	text string
}

// Replace puts text in the place of a span.
func (c *Change) Replace(span workspace.Span, text string) *Change {
	c.edits = append(c.edits, replacement{span, text})
	return c
}

// Applicable reports whether the change does something, and only to files that may be edited.
func (c *Change) Applicable() bool { return c != nil && len(c.edits) > 0 }
