package runner

import (
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// SparesNull reports whether one of the provider's own modifiers never forces replacement while the prior value of
// its attribute is null.
func (a *Analysis) SparesNull(owner *schemaindex.Attribute, modifier *schemaindex.Call) bool {
	return slices.ContainsFunc(a.Runs, func(r *Run) bool {
		if r.Phase != Planning || r.Owner != owner || r.Span != modifier.Span.FirstLine() {
			return false
		}
		replaces := false
		a.Under(r.Returns, func() {
			replaces = a.Can(a.And(a.Truth(a.Field(r.response, "RequiresReplace")), r.Input(State, owner).Null()))
		})
		return !replaces
	})
}
