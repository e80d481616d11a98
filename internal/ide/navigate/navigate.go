// Package navigate makes an attribute's name one symbol, wherever it is written: in a schema key, a tfsdk tag, a
// path or a map of attribute types, and in the repository's examples, manual and tests.
//
// It runs beside gopls, so it navigates only from strings and tags, and never from a Go identifier.
package navigate

import (
	"context"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Definition returns the schema keys of the attributes named at a byte offset.
func Definition(r *analysis.Report, f *workspace.File, offset int) []workspace.Span {
	var keys []workspace.Span
	_, targets := spelledAt(r, f, offset)
	if workspace.IsCompanion(f.Path) {
		if s := usedSymbolAt(r, f, offset); s != nil {
			targets = s.targets[:1]
		}
	}
	for _, t := range targets {
		keys = append(keys, unquoted(t.Attribute.Key))
	}
	return sortSpans(keys)
}

// References returns every place that spells the name at a byte offset, or uses a constant that does, and the
// statements that give the attribute a value. It needs a report that is not Partial.
func References(ctx context.Context, r *analysis.Report, f *workspace.File, offset int, withKeys bool) []workspace.Span {
	s := symbolAt(r, f, offset)
	if s == nil {
		return nil
	}
	spans := s.assignments(ctx)
	for span, key := range s.places() {
		if withKeys || !key {
			spans = append(spans, span)
		}
	}
	return sortSpans(spans)
}

// A Highlight is one occurrence of a name.
type Highlight struct {
	Span workspace.Span
	Key  bool // it declares the attribute
}

// Highlights returns the references that lie in the file itself, but for those that take a search of the module.
func Highlights(r *analysis.Report, f *workspace.File, offset int) []Highlight {
	var highlights []Highlight
	for span, key := range followedSymbolAt(r, f, offset).places() {
		if span.File == f {
			highlights = append(highlights, Highlight{span, key})
		}
	}
	slices.SortFunc(highlights, func(a, b Highlight) int { return a.Span.Compare(b.Span) })
	return highlights
}

func sortSpans(spans []workspace.Span) []workspace.Span {
	spans = slices.DeleteFunc(spans, func(s workspace.Span) bool { return !s.IsValid() })
	slices.SortFunc(spans, workspace.Span.Compare)
	return slices.Compact(spans)
}

func isQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '`') && strings.IndexByte(text[1:], text[0]) == len(text)-2
}

// unquoted narrows the span of a string literal to its contents.
func unquoted(s workspace.Span) workspace.Span {
	if isQuoted(s.Text()) {
		s.Start, s.End = s.Start+1, s.End-1
	}
	return s
}
