package navigate

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
)

// MaxSymbols is the most that one search returns.
const MaxSymbols = 100

// WorkspaceSymbols returns the types and attributes whose full names hold the words of a query in order, the best
// first and without children. An empty query lists types.
func WorkspaceSymbols(r *analysis.Report, query string) []Symbol {
	s := &search{query: bytes.ToLower(bytes.TrimSpace([]byte(query)))}
	s.words = bytes.FieldsFunc(s.query, func(r rune) bool { return r == ' ' || r == '.' })
	var name []byte
	for _, t := range r.Types {
		name = s.visit(Target{t, t.Schema.Root}, append(name[:0], t.Address()...))
	}
	s.keepBest()
	var symbols []Symbol
	for _, h := range s.hits {
		if symbol := symbolOf(h.target); symbol.Span.IsValid() {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

type search struct {
	query []byte
	words [][]byte
	hits  []hit
}

type hit struct {
	target Target
	match  match
	length int
}

// A match says how well a name fits a query. A smaller one is better.
type match uint8

const (
	wholeName match = iota // the query is the name, or its last parts
	inLastPart
	inName
	scattered
	noMatch
)

// visit builds each full name in one buffer, which it returns: the largest providers have hundreds of thousands.
func (s *search) visit(t Target, name []byte) []byte {
	if m := s.match(name); m != noMatch {
		s.hits = append(s.hits, hit{t, m, len(name)})
		if len(s.hits) >= 2*MaxSymbols {
			s.keepBest()
		}
	}
	if len(s.words) == 0 {
		return name
	}
	length := len(name)
	for _, child := range t.Attribute.Children {
		name = s.visit(Target{t.Type, child}, append(append(name[:length], '.'), child.Name...))
	}
	return name
}

func (s *search) match(name []byte) match {
	rest := name
	for _, word := range s.words {
		var found bool
		_, rest, found = bytes.Cut(rest, word)
		if !found {
			return noMatch
		}
	}
	switch before, atEnd := bytes.CutSuffix(name, s.query); {
	case atEnd && (len(before) == 0 || before[len(before)-1] == '.'):
		return wholeName
	case bytes.Contains(name[bytes.LastIndexByte(name, '.')+1:], s.query):
		return inLastPart
	case bytes.Contains(name, s.query):
		return inName
	}
	return scattered
}

func (s *search) keepBest() {
	slices.SortStableFunc(s.hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.match, b.match), cmp.Compare(a.length, b.length)) })
	s.hits = s.hits[:min(len(s.hits), MaxSymbols)]
}
