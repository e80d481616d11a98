package workspace

// A View looks names up in a snapshot and remembers the answers, so that what was computed from them can be
// reused with any later snapshot that gives the same ones. It must offer no way to the snapshot or to a package
// that it does not remember. It is not safe for concurrent use.
type View struct {
	snapshot     *Snapshot
	packages     map[string]*Package
	answers      map[question]*Decl
	inits        map[string][]*Decl
	initializers map[string][]*Decl
	listed       map[string]bool // the packages whose files were asked for
	searches     map[search]bool
}

type question struct{ pkg, recv, name string }

// NewView returns a view that has looked nothing up.
func (s *Snapshot) NewView() *View {
	return &View{
		snapshot: s, packages: map[string]*Package{}, answers: map[question]*Decl{}, inits: map[string][]*Decl{},
		initializers: map[string][]*Decl{}, listed: map[string]bool{}, searches: map[search]bool{},
	}
}

// Root is the folder of go.mod.
func (v *View) Root() string { return v.snapshot.Root }

// ModulePath is the path of the main module.
func (v *View) ModulePath() string { return v.snapshot.ModulePath }

// FrameworkVersion is [Snapshot.FrameworkVersion].
func (v *View) FrameworkVersion() string { return v.snapshot.FrameworkVersion }

// Package describes a package that is [Snapshot.Relevant], and returns nil for any other.
func (v *View) Package(importPath string) *PackageFacts {
	if p := v.relevant(importPath); p != nil {
		return &p.PackageFacts
	}
	return nil
}

func (v *View) relevant(importPath string) *Package {
	p, ok := v.packages[importPath]
	if !ok {
		p = v.snapshot.Relevant(importPath)
		v.packages[importPath] = p
	}
	return p
}

// Files returns the files of a relevant package. What asks for them is outdated by any edit to the package.
func (v *View) Files(importPath string) []*File {
	v.listed[importPath] = true
	if p := v.relevant(importPath); p != nil {
		return p.Files
	}
	return nil
}

// LookupAnywhere is like Lookup for a package-level name, but also reads a dependency that is not relevant.
// Such a one is in the module cache, where nothing changes.
func (v *View) LookupAnywhere(importPath, name string) *Decl {
	return v.LookupDeclared(importPath, "", name)
}

// LookupDeclared is like LookupAnywhere, but also finds a method.
func (v *View) LookupDeclared(importPath, recv, name string) *Decl {
	if d := v.Lookup(importPath, recv, name); d != nil {
		return d
	}
	return v.snapshot.declared(importPath, recv, name)
}

// Mentions returns the declarations of the main module that have a name in their code, and could mean the one of
// the package home by it.
func (v *View) Mentions(home, name string) (decls []*Decl) {
	s := search{home: home, name: name}
	v.searches[s] = true
	for _, p := range v.snapshot.Packages() {
		decls = append(decls, s.in(p)...)
	}
	return decls
}

// Lookup finds a declaration in a relevant package: a method when recv names a type.
func (v *View) Lookup(importPath, recv, name string) *Decl {
	p := v.relevant(importPath)
	d := p.Lookup(recv, name)
	if p == nil && v.snapshot.mayAppear(importPath) || p != nil && !p.frozen {
		v.answers[question{importPath, recv, name}] = d
	}
	return d
}

// Inits returns the init functions of a relevant package.
func (v *View) Inits(importPath string) []*Decl {
	if p := v.relevant(importPath); p != nil {
		v.inits[importPath] = p.Inits
	}
	return v.inits[importPath]
}

// Initializers is [Snapshot.Initializers].
func (v *View) Initializers(importPath string) []*Decl {
	v.initializers[importPath] = v.snapshot.Initializers(importPath)
	return v.initializers[importPath]
}
