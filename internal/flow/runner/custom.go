package runner

import (
	"github.com/tfpf-ls/tfpf-ls/internal/framework"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Probe asks questions of an attribute's custom type, if it has one that can be probed. They may be cut short.
func (a *Analysis) Probe(attribute *schemaindex.Attribute, questions func(framework.Probe)) {
	a.Hooks.Call = a.instance.Answer
	a.Aside(Budget, func() {
		if probe, ok := a.instance.Probe(attribute.Type); ok {
			questions(probe)
		}
	})
}
