package navigate

import (
	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A symbol is the attributes that must keep one name because they share a place that spells it, such as the tag of
// a model that serves a resource and a data source.
type symbol struct {
	name    string
	origin  workspace.Span // where it was asked for
	targets []Target
	refs    []typedRef // without Go fields
}

type typedRef struct {
	schemaindex.Ref
	owner *schemaindex.Type
}

func (r typedRef) target() Target { return Target{r.owner, r.Attribute} }

// symbolAt returns the symbol whose name is spelled at a byte offset. It has no targets when there is none.
func symbolAt(r *analysis.Report, f *workspace.File, offset int) *symbol {
	origin, queue := spelledAt(r, f, offset)
	if len(queue) == 0 {
		return &symbol{}
	}
	s := &symbol{name: queue[0].Attribute.Name, origin: origin}
	index := newNameIndex(r, s.name)
	joined, followed := map[Target]bool{}, map[workspace.Span]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		target := queue[0]
		if joined[target] {
			continue
		}
		joined[target] = true
		s.targets = append(s.targets, target)
		for _, ref := range index.refsTo(target) {
			s.refs = append(s.refs, ref)
			if ref.Span.IsValid() && !followed[ref.Span] {
				followed[ref.Span] = true
				queue = append(queue, index.targetsAt(ref.Span)...)
			}
		}
	}
	return s
}

// places returns where the name stands, without quotes, and whether each place is a schema key.
func (s *symbol) places() map[workspace.Span]bool {
	places := map[workspace.Span]bool{}
	add := func(span workspace.Span, key bool) {
		span = unquoted(span)
		if span.IsValid() {
			places[span] = places[span] || key
		}
	}
	for _, ref := range s.refs {
		add(ref.Span, false)
		add(ref.Use.Or(ref.Span), ref.Kind == schemaindex.SchemaKey)
	}
	return places
}

// A nameIndex holds the refs to attributes of one name. It reads a type only when a query reaches it.
type nameIndex struct {
	report   *analysis.Report
	name     string
	files    map[*workspace.File]bool
	types    map[*schemaindex.Type]bool
	bySpan   map[workspace.Span][]Target
	byTarget map[Target][]typedRef
}

func newNameIndex(r *analysis.Report, name string) *nameIndex {
	return &nameIndex{
		report: r, name: name, files: map[*workspace.File]bool{}, types: map[*schemaindex.Type]bool{},
		bySpan: map[workspace.Span][]Target{}, byTarget: map[Target][]typedRef{},
	}
}

func (x *nameIndex) refsTo(target Target) []typedRef {
	x.read(target.Type)
	return x.byTarget[target]
}

func (x *nameIndex) targetsAt(span workspace.Span) []Target {
	if !x.files[span.File] {
		x.files[span.File] = true
		for _, t := range x.report.Involving(span.File) {
			x.read(t)
		}
	}
	return x.bySpan[span]
}

func (x *nameIndex) read(t *schemaindex.Type) {
	if x.types[t] {
		return
	}
	x.types[t] = true
	for ref := range refsOf(t) {
		if ref.Attribute.Name == x.name && !isField(ref) {
			target := Target{t, ref.Attribute}
			x.bySpan[ref.Span] = append(x.bySpan[ref.Span], target)
			x.byTarget[target] = append(x.byTarget[target], typedRef{ref, t})
		}
	}
}
