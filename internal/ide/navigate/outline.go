package navigate

import (
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Symbol is a type or an attribute, by its Terraform name.
type Symbol struct {
	Name      string // "lab_group", "rule_id", or where it has no parent "lab_group.rules.rule_id"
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

// DocumentSymbols returns the types and attributes that a file declares, as a tree. An attribute that is written apart
// from its parent, as in a helper, stands at the top level. Code that types share is listed once.
func DocumentSymbols(r *analysis.Report, f *workspace.File) []Symbol {
	o := &outline{file: f, listed: map[place]bool{}}
	for _, t := range r.Involving(f) {
		o.add(Target{t, t.Schema.Root}, &Symbol{})
	}
	sortSymbols(o.top)
	return o.top
}

type outline struct {
	file   *workspace.File
	top    []Symbol
	listed map[place]bool
}

// A place tells apart the attributes that one key declares in a loop.
type place struct {
	span workspace.Span
	name string
}

func (o *outline) add(t Target, parent *Symbol) {
	var s Symbol
	if t.Attribute.IsRoot() || t.Attribute.Key.File == o.file {
		s = symbolOf(t)
	}
	at := place{s.Selection, t.Attribute.Name}
	if s.Span.File != o.file || o.listed[at] {
		s = Symbol{}
	}
	o.listed[at] = true
	for _, child := range t.Attribute.Children {
		o.add(Target{t.Type, child}, &s)
	}
	sortSymbols(s.Children)
	switch {
	case parent.Span.Contains(s.Span) && t.Attribute.Name != "":
		s.Name = t.Attribute.Name
		parent.Children = append(parent.Children, s)
	case s.Span.IsValid():
		o.top = append(o.top, s)
	}
}

func sortSymbols(symbols []Symbol) {
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return a.Span.Compare(b.Span) })
}

func symbolOf(t Target) Symbol {
	a := t.Attribute
	if a.IsRoot() {
		span, selection := typeSpans(t.Type)
		return Symbol{Name: t.String(), Detail: t.Type.Kind.String(), Kind: TypeSymbol, Span: span, Selection: selection}
	}
	s := Symbol{Name: t.String(), Detail: detail(a), Kind: AttributeSymbol, Span: entrySpan(a), Selection: unquoted(a.Key)}
	if a.Nesting != schemaindex.NotNested {
		s.Kind = ObjectSymbol
	}
	return s
}

// typeSpans returns the declaration that holds a type's schema, and what stands for the type in it.
func typeSpans(t *schemaindex.Type) (span, selection workspace.Span) {
	method := t.Methods["Schema"]
	selection = t.Schema.Root.Literal.FirstLine().Or(method).Or(t.Decl)
	if !selection.IsValid() {
		return selection, selection
	}
	decl := selection.Decl()
	switch {
	case decl == nil:
		return selection, selection
	case decl.Span.Contains(method):
		return decl.Span, method
	}
	return decl.Span, selection
}

// entrySpan returns an attribute's key, together with its literal where that follows at once.
func entrySpan(a *schemaindex.Attribute) workspace.Span {
	span := a.Key
	if span.IsValid() && a.Literal.File == span.File && a.Literal.Start >= span.End &&
		strings.TrimLeft(span.File.Text[span.End:a.Literal.Start], ":]=& \t") == "" {
		span.End = a.Literal.End
	}
	return span
}
