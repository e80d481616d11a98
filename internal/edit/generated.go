package edit

import "github.com/tfpf-ls/tfpf-ls/internal/workspace"

// ReplaceEvenIfGenerated is like [Change.Replace], but also edits a generated file. The caller must tell the user that
// generating it again undoes the edit.
func (c *Change) ReplaceEvenIfGenerated(span workspace.Span, text string) *Change {
	if !span.IsValid() || !span.File.Local {
		return c.Abandon()
	}
	c.add(replacement{span: span, text: text})
	return c
}
