package interp

import "github.com/tfpf-ls/tfpf-ls/internal/workspace"

// Source returns the function's declaration or literal, which is the zero Span for one without source.
func (f *Func) Source() workspace.Span {
	switch {
	case f.literal != nil:
		return f.file.Span(f.literal)
	case f.Decl != nil:
		return f.Decl.Span
	}
	return workspace.Span{}
}
