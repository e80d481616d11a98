package interp

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A utility is a small function that works on its arguments alone, as one does that merges maps or takes an address.
// It is followed even in a dependency that is otherwise opaque. It names no type, variable or constant of any package,
// and calls only other utilities and the plain parts of the standard library. That keeps an API client's code out.

// maxUtilities is how many functions one utility may be made of.
const maxUtilities = 12

// plainPackages are those of the standard library that a utility may use, as it may the type time.Time.
var plainPackages = strings.Fields("cmp fmt iter maps math slices sort strconv strings unicode")

// utilityKey is the key of a verdict in [workspace.File.Derived].
type utilityKey struct{ *workspace.Decl }

// utility returns the declaration of a function of an opaque package if it is a utility, or else nil.
func (m *Machine) utility(pkg, name string) *workspace.Decl {
	d := m.View.SmallFunction(pkg, name)
	if d == nil {
		return nil
	}
	verdict, ok := d.File().Derived.Load(utilityKey{d})
	if !ok {
		verdict = m.standsAlone(d)
		d.File().Derived.Store(utilityKey{d}, verdict)
	}
	if verdict != any(true) {
		return nil
	}
	return d
}

// withUtility gives a call of an opaque package's function its source, if that is a utility.
func (m *Machine) withUtility(c *Call) {
	if c.Decl != nil || c.Receiver != nil || slices.ContainsFunc(c.Args, IsContext) {
		return
	}
	d := m.utility(c.Pkg, c.Name)
	if d == nil {
		return
	}
	fn := *c.Func
	fn.Decl = d
	if !m.onlyComputes(&fn) || !slices.ContainsFunc(c.Args, func(v Value) bool { return !isPlain(v) }) {
		c.Func = &fn
	}
}

// onlyComputes reports whether a function goes from strings and numbers to others. Following it tells nothing unless
// those are known.
func (m *Machine) onlyComputes(fn *Func) bool {
	params, results := m.Signature(fn)
	return !slices.ContainsFunc(append(params, results...), func(t *Type) bool { return t.Kind() != Basic })
}

// instance returns a generic utility with its type arguments, if that is what v is, or else v.
func (m *Machine) instance(v Value) Value {
	if u, ok := v.(*Undetermined); ok && u.constant != nil {
		if d := m.utility(u.constant.Pkg, u.constant.Name); d != nil {
			return m.declared(d, u.constant.Name)
		}
	}
	return v
}

// standsAlone reports whether a function, and each that it mentions, needs nothing but its arguments.
func (m *Machine) standsAlone(d *workspace.Decl) bool {
	all := []*workspace.Decl{d}
	for i := 0; i < len(all); i++ {
		needed, ok := needs(all[i])
		if !ok {
			return false
		}
		for _, name := range needed {
			next := m.View.SmallFunction(name.owner, name.name)
			if next == nil || len(all) > maxUtilities {
				return false
			}
			if !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return true
}

// needs returns the package-level names that a function mentions, apart from its constraints and the plain packages.
// It fails if the function has no body, or is concurrent.
func needs(d *workspace.Decl) (names []member, ok bool) {
	syntax := d.Syntax()
	decl, _ := syntax.Node.(*ast.FuncDecl)
	if syntax.Broken || decl == nil || decl.Body == nil || isConcurrent(decl) {
		return nil, false
	}
	file := d.File()
	for use := range mentions(decl) {
		if use.local != nil || use.Ident == decl.Name || isUniversal(use.Name) || slices.Contains(use.parents, ast.Node(decl.Type.TypeParams)) {
			continue
		}
		selector, qualifies := use.parent(1).(*ast.SelectorExpr)
		i := slices.IndexFunc(file.Imports, func(i workspace.Import) bool { return i.Name == use.Name })
		if !qualifies || i < 0 {
			names = append(names, member{file.PkgPath, use.Name})
		} else if name := (member{file.Imports[i].Path, selector.Sel.Name}); !slices.Contains(plainPackages, name.owner) && name != (member{"time", "Time"}) {
			names = append(names, name)
		}
	}
	return names, true
}

func isUniversal(name string) bool {
	return basic[name] != nil || builtins[name] && name != "recover" || slices.Contains([]string{"_", "true", "false", "nil"}, name)
}

func isConcurrent(decl ast.Node) bool {
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.ChanType, *ast.SelectStmt:
			return true
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}
