// Package flow runs a type's methods on every path at once.
package flow

import "github.com/tfpf-ls/tfpf-ls/internal/schemaindex"

// An Analysis is what one type's methods do.
type Analysis struct{}

// ChecksAtPlan reports whether ModifyPlan or a plan modifier may raise a diagnostic that depends on all of attrs.
func (a *Analysis) ChecksAtPlan(_ ...*schemaindex.Attribute) bool { return false }
