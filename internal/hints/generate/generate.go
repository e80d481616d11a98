// Package generate writes the Go code that follows from a schema: model structs and maps of attribute types.
package generate

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Actions returns what can be generated for the schema, nested attribute or model at a byte offset.
func Actions(_ *analysis.Report, _ *workspace.File, _ int) []hints.Fix { return nil }
