package analysis

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file lets a feature ask its own questions about one type. Nothing here is cached, or changes a report.

// A Listing is a type that has not been examined.
type Listing struct {
	Type *schemaindex.Type // with its names and its methods, and without a schema

	snapshot *workspace.Snapshot
	entry    *extract.Entry
}

// Listings yields the types of a snapshot, first those that a provider lists. Each costs a run of its constructor,
// so those whose files have the end of a name that is looked for come before the others.
func (a *Analyzer) Listings(ctx context.Context, s *workspace.Snapshot, name string) iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		yieldAll := func(entries []*extract.Entry) bool {
			for _, e := range likeliestFirst(entries, name) {
				l := Listing{snapshot: s, entry: e}
				guard("a type in "+where(e), func() { l.Type = e.Identify(ctx, s.NewView()) })
				if ctx.Err() != nil || l.Type != nil && !yield(l) {
					return false
				}
			}
			return true
		}
		catalog, _ := a.discover(ctx, s)
		if yieldAll(catalog.Listed) && yieldAll(catalog.Constructors) {
			structs, _ := catalog.Structs(ctx, s, func(*workspace.Decl) bool { return true })
			yieldAll(structs)
		}
	}
}

func likeliestFirst(entries []*extract.Entry, name string) []*extract.Entry {
	_, suffix, _ := strings.Cut(name, "_")
	var likely, others []*extract.Entry
	for _, e := range entries {
		if slices.ContainsFunc(e.Files, func(f *workspace.File) bool { return strings.Contains(f.Text, suffix+`"`) }) {
			likely = append(likely, e)
		} else {
			others = append(others, e)
		}
	}
	return append(likely, others...)
}

// Listing returns that of one of the report's types or functions.
func (r *Report) Listing(t *schemaindex.Type) Listing { return Listing{t, r.Snapshot, r.makers[t]} }

// A Subject is a type whose methods have been traced. It keeps alive the machine that ran them, which stops once the
// context is cancelled. It is not safe for concurrent use.
type Subject struct {
	Type *schemaindex.Type // its attributes are not those of any report
	Flow *flow.Analysis    // to be asked within its Try
	View *workspace.View
}

// Trace reads the type and runs its methods.
func (l Listing) Trace(ctx context.Context) (*Subject, error) {
	var r result
	subject := &Subject{View: l.snapshot.NewView()}
	r.guard(l.Type.Address(), func() {
		instance := l.entry.Read(ctx, subject.View)
		r.typ = instance.Model
		subject.Type, subject.Flow = r.typ, r.runMethods(instance, flow.Trace)
	})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(r.problems) > 0:
		return nil, errors.New(strings.Join(r.problems, "\n"))
	}
	return subject, nil
}

// Check applies one of the rules that look at one type. Neither settings nor suppressions hide any of its findings.
func (s *Subject) Check(rule string, opts Options) []*hints.Finding {
	r := result{typ: s.Type}
	r.check(s.Flow, s.View, Options{Helpers: cmp.Or(opts.Helpers, DefaultHelpers), only: &scope{rules: []string{rule}}})
	return r.findings
}

// Mend works out the fixes of a finding that Check has returned.
func (s *Subject) Mend(f *hints.Finding) {
	r := result{findings: []*hints.Finding{f}}
	r.buildFixes(Options{WantsFixes: AllFixes}, s.Flow.Try)
}
