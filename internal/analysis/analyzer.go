package analysis

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// An Analyzer examines successive snapshots of one module, and repeats only the work that an edit has outdated.
// The zero Analyzer is ready to use. It is safe for concurrent use: calls share their work and do not wait for each other.
type Analyzer struct {
	finder extract.Finder

	mu       sync.Mutex
	results  map[resultKey]cached
	snapshot *workspace.Snapshot // the last one, and its catalog
	catalog  *extract.Catalog

	lastBearings *bearings // nil until there has been a whole report

	forked bool
}

// Fork returns an analyzer for trying edits out, which starts with all that a knows and leaves a as it is.
// Whatever the focus, it examines again each type that it knows and an edit has outdated.
func (a *Analyzer) Fork() *Analyzer {
	a.mu.Lock()
	defer a.mu.Unlock()
	return &Analyzer{finder: a.finder.Fork(), results: maps.Clone(a.results), snapshot: a.snapshot, catalog: a.catalog, forked: true}
}

// Analyze reports on a snapshot. It fails only when ctx is cancelled.
func (a *Analyzer) Analyze(ctx context.Context, s *workspace.Snapshot, opts Options) (*Report, error) {
	r := a.newRun(ctx, s, opts)
	if a.isFresh() {
		go guard("", r.readAhead) // the report meets the same fault, and names it
	}
	return r.await(func() *Report { return r.analyzeCatalog(r.discover(ctx, s)) })
}

func (a *Analyzer) newRun(ctx context.Context, s *workspace.Snapshot, opts Options) *run {
	opts.Helpers = cmp.Or(opts.Helpers, DefaultHelpers)
	r := &run{Analyzer: a, ctx: ctx, snapshot: s, opts: opts, focus: s.File(opts.Focus), reached: map[*workspace.Decl]bool{}}
	a.mu.Lock()
	defer a.mu.Unlock()
	r.bearings = a.lastBearings
	return r
}

func (r *run) await(analyze func() *Report) (*Report, error) {
	// The interpreter stops when it is cancelled, but the first reading of a dependency does not.
	report, _ := workspace.Await(r.ctx, analyze)
	if r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	return report, nil
}

// analyzeCatalog returns nil when it is cancelled.
func (r *run) analyzeCatalog(catalog *extract.Catalog, problem string) *Report {
	r.examine(catalog.Listed)
	r.examine(slices.DeleteFunc(slices.Clone(catalog.Constructors), func(e *extract.Entry) bool {
		return !r.unreached(cmp.Or(r.snapshot.Current(e.Witness), e.Witness))
	}))
	structs, unfollowed := catalog.Structs(r.ctx, r.snapshot, r.unreached)
	r.examine(structs)
	if r.ctx.Err() != nil {
		return nil
	}
	report := r.report(catalog, unfollowed, problem)
	if !r.partial {
		r.forgetTheRest()
	}
	if !r.partial && !r.opts.SchemasOnly {
		r.takeBearings(report)
	}
	return report
}

// A run is the making of one report.
type run struct {
	*Analyzer
	ctx      context.Context
	snapshot *workspace.Snapshot
	opts     Options
	focus    *workspace.File
	bearings *bearings
	early    bool // it is for Glance or Nearby

	entries []*extract.Entry
	found   []*result // in step with entries
	reached map[*workspace.Decl]bool
	partial bool
	done    int
}

// unreached reports whether a constructor or Schema method belongs to none of the types examined so far.
// While some are left out, that is taken to hold only for the file in focus and the types near it.
func (r *run) unreached(d *workspace.Decl) bool {
	return !r.reached[d] && (!r.partial || r.early || d.File() == r.focus)
}

// examine gets the result of each entry, from the cache where that still holds.
func (r *run) examine(entries []*extract.Entry) {
	if r.opts.only != nil {
		r.partial, entries = true, r.opts.only.among(entries)
	}
	results, outdated := make([]*result, len(entries)), make([]*result, len(entries))
	for i, e := range entries {
		if found, serves := r.recall(r.key(e)); serves {
			results[i] = found
		} else {
			outdated[i] = found
		}
	}

	wanted := r.wanted(entries, results, outdated)
	total := r.done + len(wanted)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range wanted {
		group.Go(func() error {
			if r.ctx.Err() == nil {
				results[i] = examine(r.ctx, r.snapshot, entries[i], r.opts)
				r.keep(entries[i], results[i], total)
			}
			return nil
		})
	}
	_ = group.Wait() // the workers return no errors
	for i, result := range results {
		r.partial = r.partial || result == nil
		if result != nil {
			r.entries, r.found = append(r.entries, entries[i]), append(r.found, result)
			for _, d := range result.witnesses {
				r.reached[d] = true
			}
		}
	}
}

// wanted returns the indexes of the entries to examine now. With a focus, those are the ones that involve its
// file, or failing that its package, or a few that import it.
func (r *run) wanted(entries []*extract.Entry, results, outdated []*result) []int {
	var missing, inFile, inPackage, importers []int
	covered := false
	for i, e := range entries {
		if results[i] != nil {
			covered = covered || slices.Contains(results[i].files, r.focus)
			continue
		}
		missing = append(missing, i)
		if r.focus == nil {
			continue
		}
		isFocus := func(f *workspace.File) bool { return f.Path == r.focus.Path }
		if slices.ContainsFunc(e.Files, isFocus) || outdated[i] != nil && (r.forked || slices.ContainsFunc(outdated[i].files, isFocus)) {
			inFile = append(inFile, i)
		} else if slices.ContainsFunc(e.Files, func(f *workspace.File) bool { return f.PkgPath == r.focus.PkgPath }) {
			inPackage = append(inPackage, i)
		} else if slices.ContainsFunc(e.Files, r.importsFocus) {
			importers = append(importers, i)
		}
	}
	switch {
	case r.opts.Focus == "" || r.early:
		return missing
	case len(inFile) > 0 || covered:
		return inFile
	case len(inPackage) > 0 || r.focus == nil:
		return inPackage
	}
	return importers[:min(len(importers), maxImporters)]
}

func (r *run) importsFocus(f *workspace.File) bool {
	p := r.snapshot.Package(f.PkgPath)
	return p != nil && slices.ContainsFunc(p.Files, func(f *workspace.File) bool { return f.HasImport(r.focus.PkgPath) })
}

// maxImporters is how many types are examined for a file in a package that only serves other packages.
const maxImporters = 8
