package analysis

import (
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

	forked bool
}

// Fork returns an analyzer for trying edits out, which starts with all that a knows and leaves a as it is.
// Whatever the focus, it examines again each type that it knows and an edit has outdated.
func (a *Analyzer) Fork() *Analyzer {
	a.mu.Lock()
	defer a.mu.Unlock()
	return &Analyzer{finder: a.finder.Fork(), results: maps.Clone(a.results), snapshot: a.snapshot, catalog: a.catalog, forked: true}
}

type resultKey struct {
	entry       string
	helpers     string
	rules       string
	schemasOnly bool
}

type cached struct {
	result *result
	valid  *workspace.Snapshot // the last snapshot for which it is known to hold
}

// Analyze reports on a snapshot. It fails only when ctx is cancelled.
func (a *Analyzer) Analyze(ctx context.Context, s *workspace.Snapshot, opts Options) (*Report, error) {
	if opts.Helpers == "" {
		opts.Helpers = DefaultHelpers
	}
	r := &run{Analyzer: a, ctx: ctx, snapshot: s, opts: opts, focus: s.File(opts.Focus), reached: map[*workspace.Decl]bool{}}
	// The interpreter stops when it is cancelled, but the first reading of a dependency does not.
	report, _ := workspace.Await(ctx, r.analyze)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return report, nil
}

// analyze returns nil when it is cancelled.
func (r *run) analyze() *Report {
	catalog, problem := r.discover(r.ctx, r.snapshot)
	r.examine(catalog.Listed)
	r.examine(slices.DeleteFunc(slices.Clone(catalog.Constructors), func(e *extract.Entry) bool { return !r.unreached(e.Witness) }))
	structs, unfollowed := catalog.Structs(r.ctx, r.snapshot, r.unreached)
	r.examine(structs)
	if r.ctx.Err() != nil {
		return nil
	}
	if !r.partial {
		r.forgetTheRest()
	}
	return r.report(catalog, unfollowed, problem)
}

func (a *Analyzer) discover(ctx context.Context, s *workspace.Snapshot) (catalog *extract.Catalog, problem string) {
	a.mu.Lock()
	if a.snapshot == s {
		catalog = a.catalog
	}
	a.mu.Unlock()
	if catalog != nil {
		return catalog, ""
	}
	problem = guard("the search for providers", func() { catalog = a.finder.Discover(ctx, s) })
	if problem != "" {
		return &extract.Catalog{}, problem
	}
	if ctx.Err() == nil {
		a.mu.Lock()
		a.snapshot, a.catalog = s, catalog
		a.mu.Unlock()
	}
	return catalog, ""
}

// A run is one call of Analyze.
type run struct {
	*Analyzer
	ctx      context.Context
	snapshot *workspace.Snapshot
	opts     Options
	focus    *workspace.File

	entries []*extract.Entry
	found   []*result // in step with entries
	reached map[*workspace.Decl]bool
	partial bool
	done    int
}

func (r *run) key(e *extract.Entry) resultKey {
	return resultKey{e.Key, r.opts.Helpers, r.opts.only.ruleKey(), r.opts.SchemasOnly}
}

// unreached reports whether a constructor or Schema method belongs to none of the types examined so far.
// While some are left out, that is taken to hold only for the file in focus.
func (r *run) unreached(d *workspace.Decl) bool {
	return !r.reached[d] && (!r.partial || d.File() == r.focus)
}

// examine gets the result of each entry, from the cache where that still holds.
func (r *run) examine(entries []*extract.Entry) {
	if r.opts.only != nil {
		r.partial, entries = true, r.opts.only.among(entries)
	}
	results, outdated := make([]*result, len(entries)), make([]*result, len(entries))
	r.mu.Lock()
	for i, e := range entries {
		c := r.results[r.key(e)]
		if c.result != nil && c.result.reads.Hold(c.valid, r.snapshot) && !slices.ContainsFunc(c.result.unfixed, r.opts.wantsFixes) {
			results[i], r.results[r.key(e)] = c.result, cached{c.result, r.snapshot}
		} else {
			outdated[i] = c.result
		}
	}
	r.mu.Unlock()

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
	case r.opts.Focus == "":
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

func (r *run) keep(e *extract.Entry, result *result, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return // it may have been cut short
	}
	if r.results == nil {
		r.results = map[resultKey]cached{}
	}
	r.results[r.key(e)] = cached{result, r.snapshot}
	r.done++
	if r.opts.Progress != nil {
		r.opts.Progress(r.done, total)
	}
}

// forgetTheRest drops the results for types that are gone, so that memory does not grow with edits.
func (r *run) forgetTheRest() {
	current := make(map[string]bool, len(r.entries))
	for _, e := range r.entries {
		current[e.Key] = true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for key := range r.results {
		if !current[key.entry] {
			delete(r.results, key)
		}
	}
}
