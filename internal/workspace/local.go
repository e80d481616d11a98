package workspace

import (
	"iter"
	"maps"
	"slices"
	"sync"
)

// localPackages are the packages of the main module. All the snapshots that descend from one load share what it read,
// and each has its own record of the changes since. So neither an edit nor a comparison visits the other packages.
type localPackages struct {
	loaded  map[string]*Package // by import path
	changed map[string]*Package // likewise; nil for one that is gone

	initializers *initializers
}

// initializers are the init functions in the files that import each package.
type initializers struct {
	once     sync.Once
	byImport map[string][]*Decl
}

func (l localPackages) get(importPath string) *Package {
	if p, changed := l.changed[importPath]; changed {
		return p
	}
	return l.loaded[importPath]
}

// all yields them in no particular order.
func (l localPackages) all(yield func(*Package) bool) {
	for path, p := range l.loaded {
		if _, changed := l.changed[path]; !changed && !yield(p) {
			return
		}
	}
	for _, p := range l.changed {
		if p != nil && !yield(p) {
			return
		}
	}
}

// with returns the packages with one added or replaced.
func (l localPackages) with(p *Package) localPackages {
	if old := l.get(p.Path); old == nil || !slices.Equal(old.Inits, p.Inits) {
		l.initializers = new(initializers)
	}
	changed := make(map[string]*Package, len(l.changed)+1)
	maps.Copy(changed, l.changed)
	changed[p.Path], l.changed = p, changed
	return l
}

// replacedBy returns a whole new set of packages, as the successor of l.
func (l localPackages) replacedBy(packages []*Package) localPackages {
	byPath := make(map[string]*Package, len(packages))
	for _, p := range packages {
		byPath[p.Path] = p
	}
	if l.loaded == nil {
		return localPackages{loaded: byPath, initializers: new(initializers)}
	}
	for path, p := range l.loaded {
		switch byPath[path] {
		case p:
			delete(byPath, path)
		case nil:
			byPath[path] = nil
		}
	}
	return localPackages{l.loaded, byPath, new(initializers)}
}

// Matches reports whether an import path is that of one of the [Snapshot.Packages].
func (s *Snapshot) Matches(importPath string) bool { return s.local.get(importPath) != nil }

// Changes yields the two versions of each package of the main module that differs from what it was in another
// snapshot, with nil for one that does not exist. The snapshots must descend from the same load.
func (s *Snapshot) Changes(last *Snapshot) iter.Seq2[*Package, *Package] {
	return func(yield func(before, after *Package) bool) {
		for path, after := range s.local.changed {
			if before := last.local.get(path); before != after && !yield(before, after) {
				return
			}
		}
		for path, before := range last.local.changed {
			_, seen := s.local.changed[path]
			if after := s.local.loaded[path]; !seen && before != after && !yield(before, after) {
				return
			}
		}
	}
}

// samePackages reports whether [Snapshot.Changes] has none.
func (s *Snapshot) samePackages(last *Snapshot) bool {
	for range s.Changes(last) {
		return false
	}
	return true
}

// Current returns the declaration that has the name of one from an earlier snapshot, or nil.
func (s *Snapshot) Current(d *Decl) *Decl {
	return s.Package(d.File().PkgPath).Lookup(d.Recv, d.Names[0])
}
