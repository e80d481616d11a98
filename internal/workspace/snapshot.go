package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Snapshot is a module at one moment, unsaved buffers included. It never changes, and is safe for concurrent use.
type Snapshot struct {
	Root       string // the folder of go.mod
	ModulePath string
	Options    Options

	// FrameworkVersion is the version of terraform-plugin-framework in the build, such as "v1.19.0".
	// It is empty when the module does not use the framework, or takes it from a folder of no known version.
	FrameworkVersion string

	tool     *goTool
	modules  *modules
	overlays map[string]overlay
	local    localPackages // what ./... matches
	problems []string

	lateAnswers int64 // those of its modules that it has taken in

	companions companions

	imported sync.Map // import path to func() *Package, for every other package that somebody asked for
}

// Packages returns the packages of the main module, sorted by path.
func (s *Snapshot) Packages() []*Package {
	return slices.SortedFunc(s.local.all, func(a, b *Package) int { return strings.Compare(a.Path, b.Path) })
}

// Initializers returns the init functions of the main module's packages that import a package, which may fill a
// registry in it.
func (s *Snapshot) Initializers(importPath string) []*Decl {
	index := s.local.initializers
	index.once.Do(func() {
		index.byImport = map[string][]*Decl{}
		for _, p := range s.Packages() {
			for _, d := range p.Inits {
				for _, i := range d.File().Imports {
					if s.local.get(i.Path) != nil {
						index.byImport[i.Path] = append(index.byImport[i.Path], d)
					}
				}
			}
		}
	})
	return index.byImport[importPath]
}

// UsesFramework reports whether any package of the main module imports the framework.
func (s *Snapshot) UsesFramework() bool {
	for p := range s.local.all {
		if p.UsesFramework {
			return true
		}
	}
	return false
}

// Package returns a package by import path, reading a dependency on first use.
// It returns nil for the standard library and for a package that is missing.
func (s *Snapshot) Package(importPath string) *Package {
	if p := s.local.get(importPath); p != nil {
		return p
	}
	load, ok := s.imported.Load(importPath)
	if !ok {
		load, _ = s.imported.LoadOrStore(importPath, sync.OnceValue(func() *Package { return s.readImport(importPath, nil) }))
	}
	return load.(func() *Package)()
}

// Relevant is like Package, but returns nil for a dependency that does not use the framework, such as a cloud's
// API client. It avoids reading one where its go.mod tells.
func (s *Snapshot) Relevant(importPath string) *Package {
	if p := s.local.get(importPath); p != nil {
		return p
	}
	if d, _ := s.modules.lookup(importPath); d != nil && d.plain && !d.mutable {
		return nil
	}
	if p := s.Package(importPath); p != nil && (p.UsesFramework || !p.frozen) {
		return p
	}
	return nil
}

func (s *Snapshot) readImport(importPath string, old *Package) *Package {
	d, dir := s.modules.lookup(importPath)
	if rest, inModule := within(s.ModulePath, importPath); d == nil && inModule {
		dir = filepath.Join(s.Root, filepath.FromSlash(rest))
	} else if d == nil {
		return nil
	}
	if p := s.readPackage(context.Background(), importPath, dir, old); len(p.Files) > 0 {
		if p != old {
			p.frozen = d != nil && !d.mutable
		}
		return p
	}
	return nil
}

// File returns the file at an absolute path, or nil when it is not part of the main module's build.
func (s *Snapshot) File(path string) *File {
	importPath, ok := s.ImportPath(filepath.Dir(path))
	if p := s.local.get(importPath); ok && p != nil {
		return p.sources[filepath.Base(path)].file
	}
	return nil
}

// ImportPath returns the import path of a folder below the module's root.
func (s *Snapshot) ImportPath(dir string) (string, bool) {
	rel, err := filepath.Rel(s.Root, dir)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return strings.TrimSuffix(s.ModulePath+"/"+filepath.ToSlash(rel), "/."), true
}

func (s *Snapshot) isLocal(importPath, dir string) bool {
	path, ok := s.ImportPath(dir)
	return ok && path == importPath && len(longestOwner(s.modules.required, importPath)) < len(s.ModulePath)
}

// Problems describes each file or folder of the main module, and each dependency, that could not be examined.
func (s *Snapshot) Problems() []string {
	problems := slices.Concat(s.problems, s.modules.unanswered())
	for p := range s.local.all {
		for _, src := range p.sources {
			if src.problem != "" {
				problems = append(problems, src.problem)
			}
		}
	}
	slices.Sort(problems)
	return problems
}
