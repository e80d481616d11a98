package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The writers of a package-level variable are the functions of its file that change it, or name one that does.
type writers struct {
	decls    []*workspace.Decl
	exported bool // other packages can call one of them with something to store
	byMethod bool // one of them is a method that assigns to it as a whole
}

type writersKey string

func (m *Machine) writersOf(f *workspace.File, name string) writers {
	if known, ok := f.Derived.Load(writersKey(name)); ok {
		return known.(writers)
	}
	var w writers
	add := func(writes func(*workspace.Decl) bool) {
		for _, d := range f.Decls {
			if d.Kind == token.FUNC && len(d.Names) > 0 && d.Names[0] != "init" && !slices.Contains(w.decls, d) && writes(d) {
				w.decls = append(w.decls, d)
				w.exported = w.exported || registers(d)
			}
		}
	}
	add(func(d *workspace.Decl) bool {
		return m.anyMention(d, name, func(use mention) bool { return use.Name == name && use.changes() })
	})
	w.byMethod = slices.ContainsFunc(w.decls, func(d *workspace.Decl) bool {
		return d.Recv != "" && m.anyMention(d, name, func(use mention) bool { return use.Name == name && use.isAssigned() })
	})
	for i := 0; i < len(w.decls); i++ {
		add(func(d *workspace.Decl) bool { return m.refersTo(d, w.decls[i], w.decls[i].Names[0]) })
	}
	f.Derived.Store(writersKey(name), w)
	return w
}

// changesGlobals reports whether a function changes a variable of its package, or names a function there that does.
func (m *Machine) changesGlobals(d *workspace.Decl, seen map[*workspace.Decl]bool) bool {
	defer m.Descend().Ascend()
	seen[d] = true
	f := &frame{m: m, file: d.File()}
	return m.anyMention(d, "", func(use mention) bool {
		named := f.packageLevel(use.Name)
		if named == nil || seen[named] || use.Name == "_" {
			return false
		}
		return named.Kind == token.VAR && use.changes() || named.Kind == token.FUNC && m.changesGlobals(named, seen)
	})
}

// registers reports whether a function has the shape of one that fills a registry for other packages.
func registers(d *workspace.Decl) bool {
	fn := d.Signature()
	return fn != nil && fn.Recv == nil && fn.Name.IsExported() && fn.Type.Params.NumFields() > 0 && fn.Type.Results == nil
}

// changes reports whether a statement assigns to a mention or to a part of it, or only calls a method of those.
func (m mention) changes() bool {
	var target ast.Node = m.Ident
	for _, n := range slices.Backward(m.parents) {
		switch n := n.(type) {
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.CallExpr:
			if n.Pos() != target.Pos() {
				return false
			}
		case *ast.StarExpr, *ast.ParenExpr:
		case *ast.AssignStmt:
			return target.Pos() < n.TokPos
		case *ast.ExprStmt, *ast.IncDecStmt:
			return true
		default:
			return false
		}
		target = n
	}
	return false
}

// isAssigned reports whether a mention is itself on the left of an assignment.
func (m mention) isAssigned() bool {
	assignment, ok := m.parent(1).(*ast.AssignStmt)
	return ok && m.Pos() < assignment.TokPos
}

// mayWrite reports whether an init function refers to a variable, or to a function that changes it.
func (m *Machine) mayWrite(init, variable *workspace.Decl, name string) bool {
	return m.refersTo(init, variable, name) || slices.ContainsFunc(m.writersOf(variable.File(), name).decls, func(writer *workspace.Decl) bool {
		return m.refersTo(init, writer, writer.Names[0])
	})
}

// refersTo reports whether from may refer to a name that another declaration declares. Without types, any member
// with a method's name may be that method.
func (m *Machine) refersTo(from, to *workspace.Decl, name string) bool {
	if to.Recv != "" {
		return m.selects(from, name)
	}
	f, home := &frame{m: m, file: from.File()}, to.File().PkgPath
	return m.anyMention(from, name, func(use mention) bool {
		if use.Name == name && f.packageLevel(name) == to {
			return true
		}
		selector, ok := use.parent(1).(*ast.SelectorExpr)
		return ok && selector.Sel.Name == name && f.imported(use.Ident) == home
	})
}

func (m *Machine) selects(d *workspace.Decl, name string) bool {
	for n := range ast.Preorder(m.syntaxWith(d, name)) {
		if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel.Name == name {
			return true
		}
	}
	return false
}

// anyMention tests the mentions of names that are not local, in a declaration that has a word in its text.
func (m *Machine) anyMention(d *workspace.Decl, word string, test func(mention) bool) bool {
	for use := range mentions(m.syntaxWith(d, word)) {
		if use.local == nil && test(use) {
			return true
		}
	}
	return false
}

// syntaxWith returns a declaration's syntax, or an empty node if its text lacks a word, which saves parsing it.
// It does not count as reaching the declaration.
func (m *Machine) syntaxWith(d *workspace.Decl, word string) ast.Node {
	if !strings.Contains(d.Span.Text(), word) {
		return &ast.BadDecl{}
	}
	if s := m.await(d); s.Node != nil {
		return s.Node
	}
	return &ast.BadDecl{}
}
