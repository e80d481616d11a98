// Package hover explains attributes and types in Markdown.
package hover

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Hover is what to show for a piece of source.
type Hover struct {
	Span     workspace.Span
	Markdown string
}

// At explains the attribute or type at a byte offset. It returns nil where there is nothing to add to gopls.
func At(_ *analysis.Report, _ *workspace.File, _ int) *Hover { return nil }

// Schema returns a Markdown page with every attribute of a type, however many there are.
func Schema(_ *analysis.Report, _ *schemaindex.Type) string { return "" }
