package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// Compared returns the top-level arguments of which a condition asks whether the plan differs from the state.
func (a *Analysis) Compared(c cond.Cond) (arguments []*schemaindex.Attribute) {
	note := func(attribute *schemaindex.Attribute) {
		for at := range attribute.Lineage() {
			if at.Parent.IsRoot() && at.Configurable().IsTrue() && !slices.Contains(arguments, at) {
				arguments = append(arguments, at)
			}
		}
	}
	for atom := range a.Atoms(c) {
		switch about := atom.About.(type) {
		case fact:
			if about.question == lifecycle.IsEdited {
				note(about.attribute)
			}
		case *interp.Undetermined:
			for _, in := range a.Inputs(about.Taint) {
				if in.Source == State && a.Carries(about.Taint, in.Attribute, Plan, Config) {
					note(in.Attribute)
				}
			}
		}
	}
	return arguments
}
