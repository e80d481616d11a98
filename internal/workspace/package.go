package workspace

import (
	"go/token"
	"slices"
	"strings"
)

// FrameworkModule is the module path of terraform-plugin-framework. Its companion modules, such as the
// validators, have it as a prefix.
const FrameworkModule = "github.com/hashicorp/terraform-plugin-framework"

// A Package is the files of one directory that are part of the build, tests aside.
// Two snapshots share the *Package of a directory that did not change.
type Package struct {
	PackageFacts
	Path  string
	Dir   string
	Files []*File // sorted by path
	Inits []*Decl // init functions, and declarations such as var _ = register()

	Local bool // it belongs to the main module

	frozen  bool // it is in the module cache, where nothing changes
	decls   map[declName]*Decl
	sources map[string]source // every Go file of the directory by base name, in the build or not
}

// PackageFacts are what holds of a package as a whole, and few edits change.
type PackageFacts struct {
	Name          string
	UsesFramework bool // it imports the framework or a companion module, or is part of one
	Tagged        bool // it has tfsdk struct tags
}

type declName struct{ recv, name string }

// NewPackage indexes the declarations of files.
func NewPackage(importPath string, files ...*File) *Package {
	p := &Package{Path: importPath, Files: files}
	p.UsesFramework = strings.HasPrefix(importPath, FrameworkModule)
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	size := 0
	for _, f := range files {
		size += len(f.Decls)
	}
	p.decls = make(map[declName]*Decl, size)
	for _, f := range files {
		if p.Name == "" || p.Name == "_" {
			p.Name = f.PkgName
		}
		p.UsesFramework, p.Tagged = p.UsesFramework || f.UsesFramework(), p.Tagged || f.Tagged
		for _, d := range f.Decls {
			p.add(d)
		}
	}
	return p
}

func (p *Package) add(d *Decl) {
	for _, name := range d.Names {
		key := declName{d.Recv, name}
		if d.Kind == token.FUNC && key == (declName{"", "init"}) || d.Kind == token.VAR && strings.HasPrefix(d.Span.Text(), "var _ = ") {
			p.Inits = append(p.Inits, d)
		} else if p.decls[key] == nil {
			p.decls[key] = d
		}
	}
}

// Lookup returns the declaration of a package-level name, or of a method when recv names a type.
// A nil package declares nothing.
func (p *Package) Lookup(recv, name string) *Decl {
	if p == nil {
		return nil
	}
	return p.decls[declName{recv, name}]
}

// UsesFramework reports whether the file imports the framework or a companion module.
func (f *File) UsesFramework() bool {
	return slices.ContainsFunc(f.Imports, func(i Import) bool { return strings.HasPrefix(i.Path, FrameworkModule) })
}
