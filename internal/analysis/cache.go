package analysis

import (
	"context"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/extract"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file keeps catalogs and results for as long as what they read stays the same. Finding that out may take the
// reading of a dependency, or the go command, so it is never done under the analyzer's lock.

type resultKey struct {
	entry       string
	helpers     string
	rules       string
	schemasOnly bool
	glance      bool
}

func (k resultKey) ofGlance() resultKey {
	k.glance = true
	return k
}

type cached struct {
	result *result
	valid  *workspace.Snapshot // the last snapshot for which it is known to hold
}

func (a *Analyzer) discover(ctx context.Context, s *workspace.Snapshot) (catalog *extract.Catalog, problem string) {
	a.mu.Lock()
	catalog, last := a.catalog, a.snapshot
	a.mu.Unlock()
	problem = guard("the search for providers", func() {
		if catalog == nil || !catalog.Holds(last, s) {
			catalog = a.finder.Discover(ctx, s)
		}
	})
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

func (r *run) key(e *extract.Entry) resultKey {
	return resultKey{e.Key, r.opts.Helpers, r.opts.only.ruleKey(), r.opts.SchemasOnly, r.opts.glance != nil}
}

// recall returns the result that is kept under a key, or nil, and whether it serves this run.
func (r *run) recall(key resultKey) (found *result, serves bool) {
	r.mu.Lock()
	c := r.results[key]
	r.mu.Unlock()
	if c.result == nil || c.result.judged != r.opts.glance.judges() || !c.result.reads.Hold(c.valid, r.snapshot) || slices.ContainsFunc(c.result.unfixed, r.opts.wantsFixes) {
		return c.result, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.results[key] == c {
		r.results[key] = cached{c.result, r.snapshot}
	}
	return c.result, true
}

func (r *run) keep(e *extract.Entry, result *result, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return // it may have been cut short
	}
	if r.results == nil {
		r.results = map[resultKey]cached{}
	}
	delete(r.results, r.key(e).ofGlance()) // a full result supersedes it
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
