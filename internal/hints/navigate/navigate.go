// Package navigate makes an attribute's name one symbol, wherever it is written.
package navigate

import (
	"context"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Definition returns the schema keys of the attributes named at a byte offset.
func Definition(_ *analysis.Report, _ *workspace.File, _ int) []workspace.Span { return nil }

// References returns every place that spells the name at a byte offset. It needs a report that is not Partial.
func References(_ *analysis.Report, _ *workspace.File, _ int, withKeys bool) []workspace.Span {
	return nil
}

// A Highlight is one occurrence of a name.
type Highlight struct {
	Span workspace.Span
	Key  bool // it declares the attribute
}

// Highlights returns the references that lie in the file itself.
func Highlights(_ *analysis.Report, _ *workspace.File, _ int) []Highlight { return nil }

// PrepareRename returns the name at a byte offset, without quotes, or an error that tells the user why it cannot be
// renamed. It returns neither for a position that belongs to gopls. It needs a report that is not Partial.
func PrepareRename(_ *analysis.Report, _ *workspace.File, _ int) (workspace.Span, error) {
	return workspace.Span{}, nil
}

// Rename changes the name at a byte offset in every place at once. Its results are like those of [PrepareRename].
func Rename(_ *analysis.Report, _ *workspace.File, _ int, newName string) (*edit.Change, error) {
	return nil, nil
}

// A Completion is a name that may be written at the cursor.
type Completion struct {
	Name    string
	Detail  string         // such as "string, required"
	Doc     string         // the attribute's description, as plain text
	Replace workspace.Span // on the cursor's line, and holding the cursor
	Text    string         // what takes its place: the name, with any quotes that are missing
}

// Complete offers attribute names in a path or a tfsdk tag, the best first. It reads the text before the cursor, and
// only where a name belongs does it analyze s, or a copy in which the half-typed line is mended.
func Complete(_ context.Context, _ *analysis.Analyzer, _ *workspace.Snapshot, _ analysis.Options, _ *workspace.File, _ int) ([]Completion, error) {
	return nil, nil
}

// An InlayHint is a label to show after a model field.
type InlayHint struct {
	Offset int
	Label  string // such as "optional, computed"
}

// InlayHints returns the hints within a span, in order.
func InlayHints(_ *analysis.Report, _ workspace.Span) []InlayHint { return nil }

// A Symbol is a type or an attribute, by its Terraform name.
type Symbol struct {
	Name      string // "lab_group", "rule_id", or in a search "lab_group.rules.rule_id"
	Detail    string // "resource" or "string, computed"
	Kind      SymbolKind
	Span      workspace.Span // all of it; holds Selection and the children's spans
	Selection workspace.Span // its name
	Children  []Symbol
}

// A SymbolKind says what a Symbol stands for.
type SymbolKind uint8

// The kinds of Symbol.
const (
	TypeSymbol      SymbolKind = iota // a resource, a data source or the like
	ObjectSymbol                      // a nested attribute or a block
	AttributeSymbol                   // any other attribute
)

// DocumentSymbols returns the types and attributes that a file declares, as a tree.
func DocumentSymbols(_ *analysis.Report, _ *workspace.File) []Symbol { return nil }

// WorkspaceSymbols returns the best matches for a query, without children.
func WorkspaceSymbols(_ *analysis.Report, query string) []Symbol { return nil }

// TypesAt returns the types that the code at a byte offset belongs to, or else all that involve the file.
func TypesAt(_ *analysis.Report, _ *workspace.File, _ int) []*schemaindex.Type { return nil }
