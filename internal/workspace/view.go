package workspace

import (
	"maps"
	"slices"
)

// A View looks names up in a snapshot and remembers the answers, so that what was computed from them can be
// reused with any later snapshot that gives the same ones. It is not safe for concurrent use.
type View struct {
	snapshot     *Snapshot
	packages     map[string]*Package
	answers      map[question]*Decl
	inits        map[string][]*Decl
	initializers map[string][]*Decl
}

type question struct{ pkg, recv, name string }

// NewView returns a view that has looked nothing up.
func (s *Snapshot) NewView() *View {
	return &View{snapshot: s, packages: map[string]*Package{}, answers: map[question]*Decl{}, inits: map[string][]*Decl{}, initializers: map[string][]*Decl{}}
}

// Snapshot returns the snapshot behind the view. What is read from it directly is not remembered.
func (v *View) Snapshot() *Snapshot { return v.snapshot }

// Package is [Snapshot.Relevant]. Use it for facts about the package, and Lookup for its declarations.
func (v *View) Package(importPath string) *Package {
	p, ok := v.packages[importPath]
	if !ok {
		p = v.snapshot.Relevant(importPath)
		v.packages[importPath] = p
	}
	return p
}

// Lookup finds a declaration in a relevant package: a method when recv names a type.
func (v *View) Lookup(importPath, recv, name string) *Decl {
	p := v.Package(importPath)
	d := p.Lookup(recv, name)
	if p == nil && v.snapshot.mayAppear(importPath) || p != nil && !p.frozen {
		v.answers[question{importPath, recv, name}] = d
	}
	return d
}

// Inits returns the init functions of a relevant package.
func (v *View) Inits(importPath string) []*Decl {
	if p := v.Package(importPath); p != nil {
		v.inits[importPath] = p.Inits
	}
	return v.inits[importPath]
}

// Initializers is [Snapshot.Initializers].
func (v *View) Initializers(importPath string) []*Decl {
	v.initializers[importPath] = v.snapshot.Initializers(importPath)
	return v.initializers[importPath]
}

// Reads are the answers that a view gave.
type Reads struct {
	origin       *modules
	packages     []packageReads
	initializers map[string][]*Decl
}

type packageReads struct {
	path          string
	name          string
	usesFramework bool
	answers       []answer
	inits         []*Decl
	readInits     bool
}

type answer struct {
	declName
	decl *Decl
}

// Reads returns what the view has been asked so far, leaving out dependencies that cannot change.
func (v *View) Reads() *Reads {
	byPath := map[string]*packageReads{}
	for path, p := range v.packages {
		if p == nil && v.snapshot.mayAppear(path) || p != nil && !p.frozen {
			inits, readInits := v.inits[path]
			byPath[path] = &packageReads{path: path, inits: inits, readInits: readInits}
			if p != nil {
				byPath[path].name, byPath[path].usesFramework = p.Name, p.UsesFramework
			}
		}
	}
	for q, d := range v.answers {
		if r := byPath[q.pkg]; r != nil {
			r.answers = append(r.answers, answer{declName{q.recv, q.name}, d})
		}
	}
	reads := &Reads{origin: v.snapshot.modules, initializers: v.initializers}
	for r := range maps.Values(byPath) {
		reads.packages = append(reads.packages, *r)
	}
	return reads
}

func (s *Snapshot) mayAppear(importPath string) bool {
	_, inModule := within(s.ModulePath, importPath)
	return inModule
}

// Hold reports whether s gives the same answers as the snapshot last, in which they are known to hold.
func (r *Reads) Hold(last, s *Snapshot) bool {
	if r.origin != s.modules {
		return false
	}
	for importPath, decls := range r.initializers {
		if last != s && !slices.Equal(decls, s.Initializers(importPath)) {
			return false
		}
	}
	for _, read := range r.packages {
		if p := s.local[read.path]; p != nil && p == last.local[read.path] {
			continue
		}
		if !read.hold(s.Relevant(read.path)) {
			return false
		}
	}
	return true
}

func (r *packageReads) hold(p *Package) bool {
	if p != nil && (p.Name != r.name || p.UsesFramework != r.usesFramework || r.readInits && !slices.Equal(p.Inits, r.inits)) {
		return false
	}
	return !slices.ContainsFunc(r.answers, func(a answer) bool { return p.Lookup(a.recv, a.name) != a.decl })
}

// Decls yields every declaration that was found.
func (r *Reads) Decls(yield func(*Decl) bool) {
	for _, read := range r.packages {
		for _, a := range read.answers {
			if a.decl != nil && !yield(a.decl) {
				return
			}
		}
	}
}
