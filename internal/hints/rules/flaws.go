package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// reportFlaw reports an attribute for which its schema is rejected.
func reportFlaw(p *Pass, span workspace.Span, attr *schemaindex.Attribute, flaw lifecycle.Flaw) *hints.Finding {
	return p.Report(span, attr, "%q %s, so the provider will not load", attr.Path(), flaw)
}
