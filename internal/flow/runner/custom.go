package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Probe asks a question of an attribute's custom type. It gives the zero Span where there is none, or it is too complex.
func (a *Analysis) Probe(attribute *schemaindex.Attribute, question func(framework.Probe) workspace.Span) (answer workspace.Span) {
	a.Hooks.Call = a.instance.Answer
	a.Aside(Budget, func() {
		if probe, ok := a.instance.Probe(attribute.Type); ok {
			answer = question(probe)
		}
	})
	return answer
}
