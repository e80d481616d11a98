package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// An aside is a file that is not in the build: a companion, or Go source for another platform or tag. Its code is
// never run, but a fix must not break it. It is read only when somebody asks.
type aside struct{ file func() *File }

// IsTest reports whether a file name is that of a Go test.
func IsTest(path string) bool {
	return strings.HasSuffix(path, "_test.go") && !hidden(filepath.Base(path))
}

func newAside(importPath, path string, text func() string) *aside {
	return &aside{sync.OnceValue(func() *File {
		file := NewFile(path, importPath, text())
		file.Local = true
		return file
	})}
}

// asides reads the package's files that are not in the build, sorted by path.
func (p *Package) asides() (files []*File) {
	for _, name := range slices.Sorted(maps.Keys(p.sources)) {
		if a := p.sources[name].aside; a != nil {
			files = append(files, a.file())
		}
	}
	return files
}

// Tests reads the package's tests, whatever their build constraints, sorted by path.
func (p *Package) Tests() []*File {
	return slices.DeleteFunc(p.asides(), func(f *File) bool { return !IsTest(f.Path) })
}

// MentionsOutsideBuild is like Mentions, for the tests and the files behind build constraints.
func (v *View) MentionsOutsideBuild(home, name string) (decls []*Decl) {
	s := search{home: home, name: name, outsideBuild: true}
	v.searches[s] = true
	for _, p := range v.snapshot.Packages() {
		decls = append(decls, s.in(p)...)
	}
	return decls
}
