package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
)

// Edit returns a snapshot in which the file at an absolute path has the given text, whatever is on disk.
func (s *Snapshot) Edit(path, text string) *Snapshot {
	return s.withOverlay(path, &overlay{text: text})
}

// Remove returns a snapshot without the file at an absolute path, whatever is on disk.
func (s *Snapshot) Remove(path string) *Snapshot { return s.withOverlay(path, &overlay{removed: true}) }

// Revert undoes Edit and Remove, and reads the file from disk again.
func (s *Snapshot) Revert(path string) *Snapshot { return s.withOverlay(path, nil) }

func (s *Snapshot) withOverlay(path string, o *overlay) *Snapshot {
	isCompanion := s.isCompanion(path)
	if !IsSource(path) && !isCompanion {
		return s
	}
	next := s.clone()
	delete(next.overlays, path)
	if o != nil {
		next.overlays[path] = *o
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	importPath, _ := s.ImportPath(dir)
	if isCompanion {
		next.rereadCompanion(path)
	}
	if old := s.local.get(importPath); old != nil && filepath.Ext(path) == ".go" {
		sources := maps.Clone(old.sources)
		src, exists := next.companions.byPath[path]
		if !isCompanion {
			src, exists = next.readSource(importPath, path, sources[name])
		}
		delete(sources, name)
		if exists {
			sources[name] = src
		}
		next.local = s.local.with(next.packageOf(importPath, dir, sources, old))
	} else if !isCompanion && s.matches(dir) {
		next.local = s.local.with(next.readPackage(context.Background(), importPath, dir, nil))
	}
	next.inheritImports(s, func(p *Package) bool { return p.Dir == dir })
	return next
}

// Refresh returns a snapshot with the changes made on disk, sharing all that is unchanged, or s itself when
// nothing changed. Edits stay in force. After an error, s is still good to use.
func (s *Snapshot) Refresh(ctx context.Context) (*Snapshot, error) {
	if s.modules.outdated() {
		return s.Reload(ctx, s.Options)
	}
	next := s.clone()
	if err := next.readLocal(ctx, next.list()); err != nil {
		return nil, err
	}
	if err := next.locateImports(ctx); err != nil {
		return nil, err
	}
	s.modules.retry()
	next.lateAnswers = s.modules.lateAnswers.Load()
	changed := next.inheritImports(s, func(p *Package) bool { return !p.frozen })
	changed = changed || next.lateAnswers != s.lateAnswers || !maps.Equal(s.companions.byPath, next.companions.byPath)
	if !changed && next.samePackages(s) && slices.Equal(s.problems, next.problems) && s.FrameworkVersion == next.FrameworkVersion {
		return s, nil
	}
	return next, nil
}

// Reload reads the module afresh with other options. Edits stay in force.
func (s *Snapshot) Reload(ctx context.Context, opts Options) (*Snapshot, error) {
	return load(ctx, s.Root, opts, s.overlays)
}

func (s *Snapshot) clone() *Snapshot {
	next := &Snapshot{
		Root: s.Root, ModulePath: s.ModulePath, Options: s.Options, FrameworkVersion: s.FrameworkVersion,
		tool: s.tool, modules: s.modules, overlays: map[string]overlay{}, local: s.local, problems: s.problems,
		companions: s.companions, lateAnswers: s.lateAnswers,
	}
	maps.Copy(next.overlays, s.overlays)
	return next
}

// inheritImports takes over the dependencies that old has read, reading the suspect ones again,
// and reports whether any of those changed.
func (s *Snapshot) inheritImports(old *Snapshot, suspect func(*Package) bool) (changed bool) {
	for importPath, load := range old.imported.Range {
		p := load.(func() *Package)()
		if p == nil {
			continue // it may exist by now
		}
		if suspect(p) {
			fresh := s.readImport(p.Path, p)
			changed, p = changed || fresh != p, fresh
		}
		s.imported.Store(importPath, func() *Package { return p })
	}
	return changed
}
