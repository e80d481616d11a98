package navigate

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A reach tells which declarations a type may use, by the names that its code mentions. So it takes in the code that
// the analysis did not follow. It keeps apart upgraders and movers, whose names may be those of another schema.
type reach struct {
	snapshot     *workspace.Snapshot
	packages     map[string]bool // those of the module that are no mere clients of the API
	implementers map[goName]bool // the structs of types, whose methods serve only those types
	methods      map[goName][]*workspace.Decl
	listed       map[string]bool // the packages whose methods are known
	mentions     map[*workspace.Decl]*mentions
	ofType       map[*schemaindex.Type]declSet
	ofAdopters   map[*schemaindex.Type]declSet
}

type (
	goName  struct{ pkg, name string }
	declSet map[*workspace.Decl]bool
)

// mentions are what one declaration names.
type mentions struct {
	names        []goName
	selected     map[string]bool // fields and methods
	handlesNames bool
}

func newReach(r *analysis.Report) *reach {
	x := &reach{
		snapshot: r.Snapshot, packages: map[string]bool{}, implementers: map[goName]bool{}, methods: map[goName][]*workspace.Decl{},
		listed: map[string]bool{}, mentions: map[*workspace.Decl]*mentions{}, ofType: map[*schemaindex.Type]declSet{},
		ofAdopters: map[*schemaindex.Type]declSet{},
	}
	for _, p := range r.Snapshot.Packages() {
		x.packages[p.Path] = p.UsesFramework || p.Tagged
	}
	for _, t := range slices.Concat(r.Types, r.Functions) {
		x.implementers[goName{t.GoPackage, t.GoName}] = true
	}
	return x
}

// uses reports whether a type may use the code at a span.
func (x *reach) uses(t *schemaindex.Type, at workspace.Span) bool {
	if x.ofType[t] == nil {
		roots := slices.Clone(x.methodsOf(goName{t.GoPackage, t.GoName}))
		x.ofType[t] = x.from(append(roots, t.Decl.Decl(), t.Constructor.Decl(), t.Schema.Root.Literal.Decl())...)
	}
	return x.ofType[t][at.Decl()]
}

// adoptersUse reports whether a type's upgraders or movers may use the code at a span.
func (x *reach) adoptersUse(t *schemaindex.Type, at workspace.Span) bool {
	if x.ofAdopters[t] == nil {
		var roots []*workspace.Decl
		for _, adopter := range t.Adopters {
			roots = append(roots, adopter.Key.Decl(), adopter.Function.Decl())
		}
		x.ofAdopters[t] = x.from(roots...)
	}
	return x.ofAdopters[t][at.Decl()]
}

// selects reports whether a declaration, or one that it may use, selects a field or method by one of some names.
func (x *reach) selects(root *workspace.Decl, names ...string) bool {
	for d := range x.from(root) {
		if slices.ContainsFunc(names, func(name string) bool { return x.mentionsIn(d).selected[name] }) {
			return true
		}
	}
	return false
}

// leadsTo reports whether a function or Go type may run the code at a span.
func (x *reach) leadsTo(name goName, at workspace.Span) bool {
	return x.from(x.declared(name, nil)...)[at.Decl()]
}

// handlesNames reports whether a declaration, or one that it may use, makes paths or has maps by attribute name.
func (x *reach) handlesNames(root *workspace.Decl) bool {
	for d := range x.from(root) {
		if x.mentionsIn(d).handlesNames {
			return true
		}
	}
	return false
}

func (x *reach) from(queue ...*workspace.Decl) declSet {
	reached := declSet{}
	for ; len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if d == nil || reached[d] || !d.File().Local {
			continue
		}
		reached[d] = true
		m := x.mentionsIn(d)
		for _, name := range m.names {
			queue = append(queue, x.declared(name, m.selected)...)
		}
	}
	return reached
}

// declared returns the declaration of a name and, for a Go type, its methods. Of another type's struct it returns only
// the selected ones.
func (x *reach) declared(name goName, selected map[string]bool) []*workspace.Decl {
	d := x.snapshot.Package(name.pkg).Lookup("", name.name)
	if d == nil {
		return nil
	}
	decls := []*workspace.Decl{d}
	if d.Kind == token.TYPE {
		for _, method := range x.methodsOf(name) {
			if !x.implementers[name] || selected[method.Names[0]] {
				decls = append(decls, method)
			}
		}
	}
	return decls
}

var adopterMethods = []string{
	schemaindex.StateUpgrader.Names().Method, schemaindex.IdentityUpgrader.Names().Method, schemaindex.StateMover.Names().Method,
}

func (x *reach) methodsOf(receiver goName) []*workspace.Decl {
	if p := x.snapshot.Package(receiver.pkg); p != nil && !x.listed[p.Path] {
		x.listed[p.Path] = true
		for _, f := range p.Files {
			for _, d := range f.Decls {
				if name := (goName{p.Path, d.Recv}); d.Recv != "" && len(d.Names) > 0 && !slices.Contains(adopterMethods, d.Names[0]) {
					x.methods[name] = append(x.methods[name], d)
				}
			}
		}
	}
	return x.methods[receiver]
}

func (x *reach) mentionsIn(d *workspace.Decl) *mentions {
	if x.mentions[d] != nil {
		return x.mentions[d]
	}
	m, f, seen := &mentions{selected: map[string]bool{}}, d.File(), map[goName]bool{}
	x.mentions[d] = m
	root := d.Syntax().Node
	if root == nil {
		return m
	}
	add := func(name goName) {
		if !seen[name] && x.packages[name.pkg] {
			m.names = append(m.names, name)
		}
		seen[name] = true
		m.handlesNames = m.handlesNames || isTerraforms(name.pkg) && (slices.Contains(stepFunctions, name.name) || slices.Contains(attributeParts, name.name))
	}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok || declares(stack[len(stack)-1], id) {
			return true
		}
		selector, ok := stack[len(stack)-1].(*ast.SelectorExpr)
		if !ok || selector.Sel != id {
			add(goName{f.PkgPath, id.Name})
		} else if i := slices.IndexFunc(f.Imports, func(i workspace.Import) bool { return syntax.IsName(selector.X, i.Name) }); i >= 0 {
			add(goName{f.Imports[i].Path, id.Name})
		} else {
			m.selected[id.Name] = true
			m.handlesNames = m.handlesNames || slices.Contains(stepMethods, id.Name) || slices.Contains(attributeHolders, id.Name)
		}
		return true
	})
	return m
}

// declares reports whether an identifier is the name that its parent gives to something.
func declares(parent ast.Node, id *ast.Ident) bool {
	switch parent := parent.(type) {
	case *ast.Field:
		return slices.Contains(parent.Names, id)
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, id)
	case *ast.TypeSpec:
		return parent.Name == id
	case *ast.FuncDecl:
		return parent.Name == id
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && slices.Contains(parent.Lhs, ast.Expr(id))
	case *ast.RangeStmt:
		return parent.Key == id || parent.Value == id
	}
	return false
}

// globalName returns the package-level name that an identifier, qualified or not, stands for. It is zero for anything else.
func globalName(f *workspace.File, e ast.Node) goName {
	if id, ok := e.(*ast.Ident); ok && !syntax.DeclarationOf(f.Span(id), id.Name).IsValid() {
		return goName{f.PkgPath, id.Name}
	}
	pkg, name := syntax.Imported(f, e)
	return goName{pkg, name}
}
