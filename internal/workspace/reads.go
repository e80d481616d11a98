package workspace

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Reads are the answers that a view gave.
type Reads struct {
	origin       *modules
	local        []packageReads // sorted by path
	others       []packageReads // of packages that are missing, or that ./... does not match
	initializers map[string][]*Decl
	searches     []search
}

type packageReads struct {
	path      string
	facts     *PackageFacts // a copy; nil when there was no such package
	answers   []answer
	absent    []declName
	inits     []*Decl
	readInits bool
	files     []*File
	readFiles bool
}

// An answer is a declaration, and which of its names was asked for. A large module's reads have millions.
type answer struct {
	decl *Decl
	name int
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
		if r := byPath[q.pkg]; r != nil && d != nil {
			r.answers = append(r.answers, answer{d, slices.Index(d.Names, q.name)})
		} else if r != nil {
			r.absent = append(r.absent, declName{q.recv, q.name})
		}
	}
	reads := &Reads{origin: v.snapshot.modules, initializers: v.initializers, searches: slices.Collect(maps.Keys(v.searches))}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		r := *byPath[path]
		r.answers, r.absent = slices.Clone(r.answers), slices.Clone(r.absent) // without the room to grow
		if v.snapshot.Matches(path) {
			reads.local = append(reads.local, r)
		} else {
			reads.others = append(reads.others, r)
		}
	}
	return reads
}

func (s *Snapshot) mayAppear(importPath string) bool {
	_, inModule := within(s.ModulePath, importPath)
	return inModule
}

// Hold reports whether s gives the same answers as the snapshot last, in which they are known to hold.
func (r *Reads) Hold(last, s *Snapshot) bool { return r.HoldAlike(last, s, nil) }

// HoldAlike is like Hold, but in the main module it takes a declaration for the answer if the two are alike.
func (r *Reads) HoldAlike(last, s *Snapshot, alike func(answer, now *Decl) bool) bool {
	if r.origin != s.modules || last.FrameworkVersion != s.FrameworkVersion || last.lateAnswers != s.lateAnswers {
		return false
	}
	for importPath, decls := range r.initializers {
		if last.local.initializers != s.local.initializers && !slices.Equal(decls, s.Initializers(importPath)) {
			return false
		}
	}
	for before, after := range s.Changes(last) {
		if slices.ContainsFunc(r.searches, func(search search) bool { return !slices.Equal(search.in(before), search.in(after)) }) {
			return false
		}
		i, read := slices.BinarySearchFunc(r.local, cmp.Or(before, after).Path, func(r packageReads, path string) int { return cmp.Compare(r.path, path) })
		if read && !r.local[i].hold(after, alike) {
			return false
		}
	}
	return !slices.ContainsFunc(r.others, func(read packageReads) bool { return !read.hold(s.Relevant(read.path), nil) })
}

func (r *packageReads) hold(p *Package, alike func(answer, now *Decl) bool) bool {
	if p == nil || r.facts == nil {
		return p == nil && r.facts == nil
	}
	if p.PackageFacts != *r.facts || r.readInits && !slices.Equal(p.Inits, r.inits) || r.readFiles && !slices.Equal(p.Files, r.files) {
		return false
	}
	appeared := func(n declName) bool { return p.Lookup(n.recv, n.name) != nil }
	differs := func(a answer) bool {
		now := p.Lookup(a.decl.Recv, a.decl.Names[a.name])
		return now != a.decl && (alike == nil || now == nil || !alike(a.decl, now))
	}
	return !slices.ContainsFunc(r.answers, differs) && !slices.ContainsFunc(r.absent, appeared)
}

// Decls yields every declaration that was found.
func (r *Reads) Decls(yield func(*Decl) bool) {
	for _, read := range slices.Concat(r.local, r.others) {
		for _, a := range read.answers {
			if !yield(a.decl) {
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
