package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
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
	e := &errand{began: time.Now(), done: make(chan struct{})}
	for _, path := range importPaths {
		owner := m.owner(path)
		if owner != "" && m.errands[owner] == nil && m.found[owner] == nil && !m.asked[path] && !m.asked[owner] && module.CheckImportPath(path) == nil {
			m.errands[owner], m.asked[path] = e, true
			e.query, e.owners = append(e.query, path), append(e.owners, owner)
		}
	}
	if len(e.query) == 0 {
		return nil
	}
	return e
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
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			m.asked[owner] = true
			m.problems = append(m.problems, fmt.Sprintf("%s was not examined: go list did not find it within %v", owner, findTimeout))
		}
	}
	if e.missed { // even if it found nothing: what was gone without may be another package of the same module
		m.skims.Clear()
		m.lateAnswers.Add(1)
		if tell := m.tool.opts.FoundLate; tell != nil {
			go tell()
		}
	}
	return results, err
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
		if owner == "" {
			return nil, ""
		}
		if e := m.begin(importPath); e != nil {
			go func() {
				ctx, cancel := context.WithTimeout(context.Background(), findTimeout)
				defer cancel()
				_, _ = m.run(ctx, e)
			}()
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
	case <-time.After(time.Until(e.began.Add(cmp.Or(m.tool.opts.Patience, 2*findTimeout)))):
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
	return "", false
}

// unanswered describes the searches that were given up.
func (m *modules) unanswered() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.problems)
}
