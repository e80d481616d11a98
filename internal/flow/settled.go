package flow

import "github.com/tfpf-ls/tfpf-ls/internal/schemaindex"

// IsSettledByCreate reports whether a top-level argument cannot change in place: it forces replacement, or Update sends
// others and has no use for it.
func (a *Analysis) IsSettledByCreate(attr *schemaindex.Attribute) bool {
	leftOut := a.Update != nil && len(a.Update.Sent().Inputs()) > 0 && a.Update.Ignores(attr)
	return attr.Parent.IsRoot() && (leftOut || attr.Modifier(schemaindex.Replacing) != nil)
}
