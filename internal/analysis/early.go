package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/rules"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file has the early reports on an edit. They cost the same however many types the module has, since they go by
// what the last whole report knew. They are good only for the findings in one file, and only through [Shown.Next].

// manyTypes is the number of types from which a report on them all takes longer than the examination of one.
var manyTypes = 50

// Nearby reports on the types that involve the file in focus, and on those that share a finding with them. It returns nil if those are not known,
// or a report on all will not take long.
func (a *Analyzer) Nearby(ctx context.Context, s *workspace.Snapshot, opts Options) (*Report, error) {
	r := a.newRun(ctx, s, opts)
	if r.focus == nil || r.bearings == nil || r.bearings.types < manyTypes || len(r.bearings.involved[opts.Focus]) == 0 {
		return nil, nil
	}
	return r.await(r.analyzePart)
}

func (r *run) analyzePart() *Report {
	catalog, problem := r.discover(r.ctx, r.snapshot)
	if problem != "" {
		return nil
	}
	examine := func(entries []*extract.Entry) *Report {
		part := catalog.Part(r.focus.Path, entries)
		if part == nil {
			return nil
		}
		r.early, r.partial, r.entries, r.found, r.reached = true, true, nil, nil, map[*workspace.Decl]bool{}
		if r.opts.glance != nil {
			r.recallWitnesses(part.Listed)
		}
		return r.analyzeCatalog(part, "")
	}
	involved := r.bearings.involved[r.focus.Path]
	report := examine(involved)
	if others := r.fellowSufferers(); report != nil && len(others) > 0 {
		return examine(slices.Concat(involved, others))
	}
	return report
}

// recallWitnesses takes for reached what only the entries' methods reached when they were last run. A glance would otherwise
// take a Schema method or a constructor among that for a type of its own.
func (r *run) recallWitnesses(entries []*extract.Entry) {
	for _, e := range entries {
		if full, _ := r.kept(e); full != nil {
			for _, d := range full.witnesses {
				if !slices.Contains(full.schemaCode, d) {
					r.reached[r.snapshot.Current(d)] = true
				}
			}
		}
	}
}

// fellowSufferers returns the entries that have not been examined, and whose findings may be merged with those that have.
func (r *run) fellowSufferers() (others []*extract.Entry) {
	examined, seen := map[string]bool{}, map[cause]bool{}
	for _, e := range r.entries {
		examined[e.Key] = true
	}
	for _, found := range r.found {
		for _, c := range found.causes() {
			if !seen[c] {
				others, seen[c] = append(others, r.bearings.sufferers[c]...), true
			}
		}
	}
	return slices.DeleteFunc(others, func(e *extract.Entry) bool { return examined[e.Key] })
}

// bearings are what a whole report knows of how the findings in each file depend on the rest of the module.
type bearings struct {
	types      int
	involved   map[string][]*extract.Entry // by path
	sufferers  map[cause][]*extract.Entry
	precedents map[hints.Precedent]workspace.Span
	unfinished unfinishedCode
}

// A cause is a file with code for which a rule's findings in several types may be merged into one, in any of their files.
type cause struct{ rule, path string }

func (r *result) causes() (causes []cause) {
	for _, f := range r.findings {
		if f.Cause.IsValid() {
			causes = append(causes, cause{f.Rule, f.Cause.File.Path})
		}
	}
	return causes
}

func (r *run) takeBearings(report *Report) {
	b := &bearings{len(r.found), map[string][]*extract.Entry{}, map[cause][]*extract.Entry{}, report.precedents, report.unfinished.met}
	for i, found := range r.found {
		for _, f := range found.files {
			b.involved[f.Path] = append(b.involved[f.Path], r.entries[i])
		}
		for _, c := range found.causes() {
			b.sufferers[c] = append(b.sufferers[c], r.entries[i])
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastBearings = b
}

// leavesOut reports whether a finding in the file in focus may be missing only because the report is not whole.
func (r *Report) leavesOut(f *hints.Finding) bool {
	needsAllTypes := f.Rule == unusedIgnore || cmp.Or(rules.Named(f.Rule), &rules.Rule{}).CheckModule != nil
	return r.Partial && (needsAllTypes || !r.Options.examines(f.Rule) || !r.Options.glance.sees(f))
}

// examines reports whether a rule is applied to each type, whether or not its findings are wanted.
func (o Options) examines(rule string) bool {
	return o.only.hasRule(rule) && o.glance.hasRule(rule)
}
