package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
)

// This file asks the go command where modules are. That may download them, or hang, so no lock is held meanwhile.

// findTimeout bounds the search for a module that was not needed when the workspace was loaded.
const findTimeout = time.Minute

// An errand is one call of go/packages.
type errand struct {
	query  []string // import paths
	owners []string // the modules that should have them
	began  time.Time
	done   chan struct{}
	missed bool // somebody has gone on without its answer
	apart  bool // it is no part of a Load or Refresh
}

// A failedSearch is one to which go list gave no answer, so that the module may well exist.
type failedSearch struct {
	importPath string
	reason     error
}

// locate finds the modules that provide importPaths, in one call of go/packages.
func (m *modules) locate(ctx context.Context, importPaths ...string) ([]*packages.Package, error) {
	m.mu.Lock()
	e := m.begin(importPaths...)
	m.mu.Unlock()
	if e == nil {
		return nil, nil
	}
	return m.run(ctx, e)
}

// begin returns an errand for the import paths whose modules nobody has asked for, or nil. The caller holds mu.
func (m *modules) begin(importPaths ...string) *errand {
	e := newErrand()
	for _, path := range importPaths {
		owner := m.owner(path)
		isNew := m.errands[owner] == nil && m.found[owner] == nil && m.failed[owner] == nil && !m.asked[path] && !m.asked[owner]
		if owner != "" && isNew && module.CheckImportPath(path) == nil {
			m.assign(e, path, owner)
		}
	}
	if len(e.query) == 0 {
		return nil
	}
	return e
}

func newErrand() *errand { return &errand{began: time.Now(), done: make(chan struct{})} }

// assign adds a package to an errand. The caller holds mu.
func (m *modules) assign(e *errand, importPath, owner string) {
	m.errands[owner], m.asked[importPath] = e, true
	e.query, e.owners = append(e.query, importPath), append(e.owners, owner)
}

// runApart runs an errand in the background. The caller holds mu.
func (m *modules) runApart(e *errand) {
	e.apart = true
	go func() {
		tooLong := fmt.Errorf("go list did not find it within %v", m.timeout)
		ctx, cancel := context.WithTimeoutCause(cmp.Or(m.tool.opts.Lifetime, context.Background()), m.timeout, tooLong)
		defer cancel()
		_, _ = m.run(ctx, e) // it records a failure
	}()
}

// retry searches again for each module whose search has failed. It does not wait.
func (m *modules) retry() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for owner, failed := range m.failed {
		if m.errands[owner] == nil {
			e := newErrand()
			m.assign(e, failed.importPath, owner)
			m.runApart(e)
		}
	}
}

func (m *modules) run(ctx context.Context, e *errand) ([]*packages.Package, error) {
	results, err := m.tool.find(ctx, e.query)
	found := map[string]*dependency{}
	for _, p := range results {
		if p.Module != nil && p.Dir != "" {
			found[p.Module.Path] = newDependency(p)
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	defer close(e.done)
	maps.Copy(m.found, found)
	for _, p := range results {
		if (p.Module == nil || p.Dir == "") && len(p.Errors) > 0 && !strings.Contains(p.Errors[0].Msg, "no required module provides") {
			m.asked[m.owner(p.PkgPath)] = true // the module cannot be had, so its other packages need no search
		}
	}
	for _, owner := range e.owners {
		delete(m.errands, owner)
	}
	switch {
	case err == nil || ctx.Err() == nil:
		m.conclude(e, err)
	case e.apart:
		m.conclude(e, context.Cause(ctx))
	default: // its caller has lost interest, which is no failure: the next to need these packages asks again
		for _, path := range e.query {
			delete(m.asked, path)
		}
		m.conclude(e, nil)
	}
	return results, err
}

// conclude records whether an errand has failed, and makes known what is new. A search that fails again is no news,
// or else each would bring on the next. The caller holds mu.
func (m *modules) conclude(e *errand, failure error) {
	before := len(m.failed)
	for i, owner := range e.owners {
		if failure == nil {
			delete(m.failed, owner)
		} else if m.failed[owner] == nil {
			m.failed[owner] = &failedSearch{e.query[i], failure}
		}
	}
	// A missed errand counts even if it found nothing: what was gone without may be another package of the same module.
	if !e.missed && len(m.failed) == before {
		return
	}
	m.skims.Clear()
	m.lateAnswers.Add(1)
	if tell := m.tool.opts.FoundLate; tell != nil && (e.missed || e.apart) {
		go tell()
	}
}

// lookup returns the module that provides an import path and the package's folder in it. An import that cannot be
// found, or not within the patience of the options, is opaque and no failure.
func (m *modules) lookup(importPath string) (*dependency, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for {
		owner := m.owner(importPath)
		if d := m.found[owner]; d != nil {
			rest, _ := within(owner, importPath)
			return d, filepath.Join(d.dir, filepath.FromSlash(rest))
		}
		if owner == "" || m.failed[owner] != nil {
			return nil, ""
		}
		if e := m.begin(importPath); e != nil {
			m.runApart(e)
		}
		if e := m.errands[owner]; e == nil || !m.await(e) {
			return nil, ""
		}
	}
}

// await lets go of mu until an errand has ended or is overdue, and reports whether it has ended.
func (m *modules) await(e *errand) bool {
	m.mu.Unlock()
	select {
	case <-e.done:
	case <-time.After(time.Until(e.began.Add(cmp.Or(m.tool.opts.Patience, 2*m.timeout)))):
	}
	m.mu.Lock()
	if m.errands[e.owners[0]] == e {
		e.missed = true
		return false
	}
	return true
}

// frameworkVersion returns the version of the framework, if that has been found. If not, it may be asked for again.
func (m *modules) frameworkVersion() (version string, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if framework := m.found[FrameworkModule]; framework != nil {
		return framework.version, true
	}
	clear(m.asked)
	clear(m.failed)
	return "", false
}

// unanswered describes the searches that have failed.
func (m *modules) unanswered() (problems []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for owner, failed := range m.failed {
		problems = append(problems, fmt.Sprintf("%s was not examined: %v", owner, failed.reason))
	}
	return problems
}

// HasFailedSearches reports whether go list has failed over a dependency. Each Refresh has it try again.
func (s *Snapshot) HasFailedSearches() bool { return len(s.modules.unanswered()) > 0 }
