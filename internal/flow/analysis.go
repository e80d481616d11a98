// Package flow runs a type's methods on every path at once.
package flow

import (
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex/extract"
)

// An Analysis is what one type's methods do.
type Analysis struct{}

// Analyze runs the methods of a type.
func Analyze(*extract.Instance) *Analysis { return &Analysis{} }

// None returns the analysis of a type whose methods were not run.
func None(*extract.Instance) *Analysis { return &Analysis{} }

// Ask runs questions within a budget.
func (a *Analysis) Ask(questions func()) { questions() }

// ChecksAtPlan reports whether ModifyPlan or a plan modifier may raise a diagnostic that depends on all of attrs.
func (a *Analysis) ChecksAtPlan(_ ...*schemaindex.Attribute) bool { return false }
