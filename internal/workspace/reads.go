package workspace

import (
	"maps"
	"slices"
	"strings"
)

// Reads are the answers that a view gave.
type Reads struct {
	origin       *modules
	packages     []packageReads
	initializers map[string][]*Decl
	searches     []search
}

type packageReads struct {
	path      string
	facts     *PackageFacts // a copy; nil when there was no such package
	answers   []answer
	inits     []*Decl
	readInits bool
	files     []*File
	readFiles bool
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
			r := &packageReads{path: path, inits: inits, readInits: readInits, readFiles: v.listed[path]}
			if p != nil {
				r.facts = new(p.PackageFacts)
			}
			if p != nil && r.readFiles {
				r.files = p.Files
			}
			byPath[path] = r
		}
	}
	for q, d := range v.answers {
		if r := byPath[q.pkg]; r != nil {
			r.answers = append(r.answers, answer{declName{q.recv, q.name}, d})
		}
	}
	reads := &Reads{origin: v.snapshot.modules, initializers: v.initializers, searches: slices.Collect(maps.Keys(v.searches))}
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
	if r.origin != s.modules || last.FrameworkVersion != s.FrameworkVersion {
		return false
	}
	for importPath, decls := range r.initializers {
		if last != s && !slices.Equal(decls, s.Initializers(importPath)) {
			return false
		}
	}
	if last != s && slices.ContainsFunc(r.searches, func(search search) bool { return !search.holds(last, s) }) {
		return false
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
	if p == nil || r.facts == nil {
		return p == nil && r.facts == nil
	}
	if p.PackageFacts != *r.facts || r.readInits && !slices.Equal(p.Inits, r.inits) || r.readFiles && !slices.Equal(p.Files, r.files) {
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

// A search is for the declarations that mention a name of the package home.
type search struct {
	home, name   string
	outsideBuild bool
}

func (s search) in(p *Package) (decls []*Decl) {
	if p == nil || s.name == "" {
		return nil
	}
	files := p.Files
	if s.outsideBuild {
		files = p.asides()
	}
	for _, f := range files {
		if p.Path != s.home && !f.HasImport(s.home) || !strings.Contains(f.Text, s.name) {
			continue
		}
		for _, d := range f.Decls {
			if d.names(s.name) {
				decls = append(decls, d)
			}
		}
	}
	return decls
}

// holds reports whether the search finds the same in two snapshots. It looks only at the packages that differ.
func (s search) holds(last, now *Snapshot) bool {
	for _, packages := range []map[string]*Package{last.local, now.local} {
		for path := range packages {
			if before, after := last.local[path], now.local[path]; before != after && !slices.Equal(s.in(before), s.in(after)) {
				return false
			}
		}
	}
	return true
}
