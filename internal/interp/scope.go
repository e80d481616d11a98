package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A scope is one local name, and through outer all those declared before it. It is immutable.
type scope struct {
	name  string
	cell  *Cell // nil for a type
	typ   *Type
	outer *scope
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

// A frame is one running function, or the file in which a declaration is being evaluated.
type frame struct {
	m     *Machine
	file  *workspace.File
	scope *scope
	block *scope // the scope outside the innermost block

	body     *ast.BlockStmt
	site     workspace.Span // the call
	entry    cond.Cond
	stmt     ast.Stmt
	results  []*Cell
	returned cond.Cond
	panicked cond.Cond // kept only by an optimistic machine, to which a test that panics is no branch
	targets  []*target
	deferred []deferredCall
	metered  meteredCall

	receiver     *scope // not yet declared while the signature is resolved
	namesResults bool
	askedAnew    bool // the condition of the last if statement has a question that nothing had asked
}

func (f *frame) span(n ast.Node) workspace.Span { return f.file.Span(n) }

func (f *frame) declare(name string, c *Cell) {
	if name != "_" {
		f.scope = &scope{name: name, cell: c, outer: f.scope}
	}
}

func (f *frame) bindTypes(names []string, types []*Type) {
	for i, name := range names {
		f.scope = &scope{name: name, outer: f.scope}
		if i < len(types) {
			f.scope.typ = types[i]
		}
	}
}

// inBlock returns the variable with a name in the innermost block, or nil.
func (f *frame) inBlock(name string) *Cell {
	for s := f.scope; s != f.block; s = s.outer {
		if s.name == name {
			return s.cell
		}
	}
	return nil
}

// open starts a block, and returns what close needs to end it.
func (f *frame) open() (outside *scope) {
	outside, f.block = f.block, f.scope
	return outside
}

func (f *frame) close(outside *scope) { f.scope, f.block = f.block, outside }

func (m *Machine) lookup(pkg, recv, name string) *workspace.Decl {
	if p := standardLibrary()[pkg]; p != nil {
		return p.Lookup(recv, name)
	}
	if m.seesAll {
		return m.View.LookupDeclared(pkg, recv, name)
	}
	return m.View.Lookup(pkg, recv, name)
}

// parse returns a declaration's syntax, and keeps it alive for as long as the machine.
func (m *Machine) parse(d *workspace.Decl) *workspace.Syntax {
	if m.syntax[d] == nil {
		m.syntax[d] = m.await(d)
	}
	return m.syntax[d]
}

func (m *Machine) await(d *workspace.Decl) *workspace.Syntax {
	s, err := d.AwaitSyntax(m.ctx)
	if err != nil {
		m.Abandon("cancelled")
	}
	return s
}

// Reached reports whether the machine has read a declaration's body.
func (m *Machine) Reached(d *workspace.Decl) bool { return m.syntax[d] != nil }

// A nameIn is a name that a file uses, and that is not local.
type nameIn struct {
	file *workspace.File
	name string
}

// packageLevel returns the declaration of a name that is not local, or nil.
func (f *frame) packageLevel(name string) *workspace.Decl {
	key := nameIn{f.file, name}
	d, known := f.m.inPackage[key]
	if !known {
		d = f.findPackageLevel(name)
		f.m.inPackage[key] = d
	}
	return d
}

func (f *frame) findPackageLevel(name string) *workspace.Decl {
	d := f.m.lookup(f.file.PkgPath, "", name)
	for _, i := range f.file.Imports {
		if d == nil && i.Name == "." {
			d = f.m.lookup(i.Path, "", name)
		}
	}
	if d == nil && f.file.Skimmed {
		d = f.m.utility(f.file.PkgPath, name)
	}
	return d
}

// imported returns the path of the package that e names, or "".
func (f *frame) imported(e ast.Expr) string {
	id, ok := e.(*ast.Ident)
	if !ok || f.scope.find(id.Name) != nil {
		return ""
	}
	key := nameIn{f.file, id.Name}
	pkg, known := f.m.imports[key]
	if !known {
		pkg = f.findImport(id)
		f.m.imports[key] = pkg
	}
	return pkg
}

func (f *frame) findImport(id *ast.Ident) string {
	if i := slices.IndexFunc(f.file.Imports, func(i workspace.Import) bool { return i.Name == id.Name }); i >= 0 {
		i := f.file.Imports[i]
		if i.Aliased || !strings.HasPrefix(i.Path, f.m.View.ModulePath()) {
			return i.Path
		}
		if p := f.m.View.Package(i.Path); p != nil && p.Name == id.Name {
			return i.Path
		}
	} else if f.packageLevel(id.Name) != nil {
		return ""
	}
	// A package need not be named after its folder.
	assumed := ""
	for _, i := range f.file.Imports {
		if i.Aliased && i.Name == id.Name {
			return i.Path
		}
		if p := f.m.View.Package(i.Path); p == nil && i.Name == id.Name {
			assumed = i.Path
		} else if p != nil && !i.Aliased && p.Name == id.Name {
			return i.Path
		}
	}
	return assumed
}

func (f *frame) ident(e *ast.Ident) Value {
	if s := f.scope.find(e.Name); s != nil && s.cell != nil {
		return f.m.Load(s.cell)
	} else if s != nil {
		return typeValue{s.typ}
	}
	switch e.Name {
	case "true", "false":
		return Bool{Cond: cond.Of(e.Name == "true")}
	case "nil":
		return Nil{}
	}
	if d := f.packageLevel(e.Name); d != nil {
		return f.m.declared(d, e.Name)
	}
	if t := basic[e.Name]; t != nil {
		return typeValue{t}
	}
	if builtins[e.Name] {
		return &Func{Name: e.Name}
	}
	f.m.noteUnfinished(f.span(e))
	return &Undetermined{Site: f.span(e)}
}

// declared returns what a package-level name stands for.
func (m *Machine) declared(d *workspace.Decl, name string) Value {
	switch pkg := d.File().PkgPath; d.Kind {
	case token.FUNC:
		return &Func{Pkg: pkg, Name: name, Decl: d}
	case token.TYPE:
		return typeValue{m.Type(pkg, name)}
	}
	return m.Load(m.global(d, name))
}

// Lookup returns the function, variable or constant with a name in a package.
func (m *Machine) Lookup(pkg, name string) Value {
	if d := m.lookup(pkg, "", name); d != nil {
		return m.declared(d, name)
	}
	return &Undetermined{}
}
