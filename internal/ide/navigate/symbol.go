package navigate

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/usage"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A symbol is the attributes that must keep one name because they share a place that spells it, such as the tag of
// a model that serves a resource and a data source. A constant is no such place, but each mention of it is.
type symbol struct {
	*nameIndex
	origin    workspace.Span // where it was asked for
	targets   []Target
	types     []*schemaindex.Type // those of the targets
	refs      []spelledRef
	spellings map[workspace.Span]bool
	doubts    []workspace.Span               // the spellings that may be of this symbol or of something else
	uses      map[workspace.Span][]usage.Use // of the name, by any type

	joined map[Target]bool
}

// followedSymbolAt returns the symbol whose name is spelled at a byte offset, as far as the analysis has followed it.
// It returns nil when there is none.
func followedSymbolAt(r *analysis.Report, f *workspace.File, offset int) *symbol {
	if workspace.IsCompanion(f.Path) {
		return usedSymbolAt(r, f, offset)
	}
	origin, targets := spelledAt(r, f, offset)
	if len(targets) == 0 {
		return nil
	}
	return newSymbol(newNameIndex(r, targets[0].Attribute.Name), origin, targets)
}

// symbolAt is like followedSymbolAt, but searches the whole module for what the analysis has missed, and for uses.
func symbolAt(r *analysis.Report, f *workspace.File, offset int) *symbol {
	s := followedSymbolAt(r, f, offset)
	if s == nil && !workspace.IsCompanion(f.Path) {
		s = straySymbolAt(r, f, offset)
	}
	if s != nil {
		s.gatherStrays()
		s.gatherUses()
	}
	return s
}

func newSymbol(index *nameIndex, origin workspace.Span, targets []Target) *symbol {
	s := &symbol{nameIndex: index, origin: origin, spellings: map[workspace.Span]bool{}, joined: map[Target]bool{}}
	s.join(targets)
	return s
}

// join adds attributes, and all that share a spelling with them.
func (s *symbol) join(targets []Target) {
	for queue := slices.Clone(targets); len(queue) > 0; queue = queue[1:] {
		target := queue[0]
		if s.joined[target] {
			continue
		}
		s.joined[target], s.targets = true, append(s.targets, target)
		if !slices.Contains(s.types, target.Type) {
			s.types = append(s.types, target.Type)
		}
		for _, ref := range s.refsTo(target) {
			s.refs = append(s.refs, ref)
			for _, at := range ref.spellings {
				if !s.spellings[at] {
					s.spellings[at], queue = true, append(queue, s.targetsAt(at)...)
				}
			}
		}
	}
}

func (s *symbol) has(t Target) bool { return s.joined[t] }

// places returns where the name stands, without quotes, and whether each place is a schema key.
func (s *symbol) places() map[workspace.Span]bool {
	if s == nil {
		return nil
	}
	places := map[workspace.Span]bool{}
	add := func(span workspace.Span, key bool) {
		span = unquoted(span)
		if span.IsValid() {
			places[span] = places[span] || key
		}
	}
	for at := range s.spellings {
		add(at, false)
	}
	for at, uses := range s.uses {
		if slices.ContainsFunc(uses, s.ownsNow) {
			add(at, false)
		}
	}
	for _, ref := range s.refs {
		add(ref.Span, false)
		add(ref.Use.Or(ref.Span), ref.Kind == schemaindex.SchemaKey)
	}
	return places
}

func (s *symbol) sortedSpellings() []workspace.Span {
	return slices.SortedFunc(maps.Keys(s.spellings), workspace.Span.Compare)
}
