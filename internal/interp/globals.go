package interp

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// global returns a package-level variable or constant. On first use it evaluates the declaration, and then runs
// the init functions that may change it.
func (m *Machine) global(d *workspace.Decl, name string) *Cell {
	key := member{d.File().PkgPath, name}
	if c := m.globals[key]; c != nil {
		return c
	}
	c := &Cell{born: cond.True, value: &Undetermined{Site: d.Span.FirstLine()}}
	m.globals[key] = c
	if m.parse(d).Broken {
		return c
	}
	path, repeating := m.Path, m.repeating
	m.Path, m.repeating = cond.True, 0
	m.initializing++
	finished := false
	defer func() {
		m.initializing--
		if !finished { // the run was abandoned, and later ones must not take half a value for the whole
			c.value = &Undetermined{Type: c.Type, Site: d.Span.FirstLine()}
		}
	}()
	f := &frame{m: m, file: d.File()}
	f.valueSpecs(m.parse(d).Node.(*ast.GenDecl), name, func(declared string, value *Cell) {
		if declared == name {
			*c = *value
		}
	})
	if d.Kind == token.VAR && d.File().Local {
		m.initialize(d, name, c)
	}
	m.Path, m.repeating, finished = path, repeating, true
	m.settled[c] = versionOf(c)
	return c
}

// IsInitializing reports whether the code that is running gives a package-level variable its first value.
func (m *Machine) IsInitializing() bool { return m.initializing > 0 }

// A version tells whether a variable has been assigned, or has gained an entry. A change to a field, or to an entry
// that it had, goes unseen.
type version struct {
	assigned workspace.Span
	entries  int
}

func versionOf(c *Cell) version {
	if dict, ok := c.value.(*Map); ok {
		return version{c.Site, len(dict.Elems)}
	}
	return version{assigned: c.Site}
}

// settleGlobals takes the package-level variables to be as the program's start leaves them.
func (m *Machine) settleGlobals() {
	for c := range m.settled {
		m.settled[c] = versionOf(c)
	}
}

// forgetHistory makes undetermined each package-level variable that runs have changed since it settled, because what
// it holds depends on which calls came before.
func (m *Machine) forgetHistory() {
	for c, settled := range m.settled {
		if versionOf(c) != settled {
			c.value = &Undetermined{Type: c.Type, Site: c.Site}
		}
	}
}

// initialize runs the init functions that mention a variable, or a function that changes it. Those may be in any
// package that imports it, as when it is a registry.
func (m *Machine) initialize(d *workspace.Decl, name string, c *Cell) {
	pkg, w := d.File().PkgPath, m.writersOf(d.File(), name)
	inits, filled, cut := m.View.Inits(pkg), false, false
	if !m.Whole && (len(w.decls) > 0 || token.IsExported(name)) {
		inits = slices.Concat(inits, m.View.Initializers(pkg))
	}
	for _, init := range inits {
		if m.mayWrite(init, d, name) {
			m.Init(init)
			filled, cut = true, cut || m.cutShort[init]
		}
	}
	// Code that the machine did not run may have filled it, or the part of an init function that never ran.
	// Schemas are asked for first, but any other code may follow a method that has assigned it.
	if w.exported && !filled && !m.Whole || cut || !m.Optimistic && (w.byMethod || m.awaitsValue(c)) {
		c.value = &Undetermined{Type: c.Type, Site: d.Span.FirstLine()}
	}
}

// awaitsValue reports whether a variable is a nil pointer or map. It is of no use so, and main or a constructor must fill it.
func (m *Machine) awaitsValue(c *Cell) bool {
	kind := m.Underlying(c.Type).Kind()
	return !m.Whole && is[Nil](c.value) && (kind == PointerKind || kind == MapKind)
}

// Init runs an init function, unless it has run.
func (m *Machine) Init(d *workspace.Decl) {
	if m.ranInit[d] {
		return
	}
	m.ranInit[d] = true
	path, finished := m.Path, false
	defer func() {
		if !finished {
			m.forgetWrites(d)
		}
	}()
	if d.Kind == token.FUNC {
		m.Call(&Func{Pkg: d.File().PkgPath, Name: "init", Decl: d})
	} else if !m.parse(d).Broken {
		(&frame{m: m, file: d.File()}).valueSpecs(m.parse(d).Node.(*ast.GenDecl), "", func(string, *Cell) {})
	}
	m.Path, finished = path, true
}

// forgetWrites makes undetermined each variable that an abandoned init function may have left half filled.
func (m *Machine) forgetWrites(init *workspace.Decl) {
	m.cutShort[init] = true
	for name, c := range m.globals {
		if d := m.lookup(name.owner, "", name.name); d != nil && d.Kind == token.VAR && d.File().Local && m.mayWrite(init, d, name.name) {
			c.value = &Undetermined{Type: c.Type, Site: init.Span.FirstLine()}
		}
	}
}

// valueSpecs evaluates a var or const declaration: all of it, or only the line that declares one name.
func (f *frame) valueSpecs(decl *ast.GenDecl, only string, declare func(string, *Cell)) {
	var last *ast.ValueSpec // a constant without a value repeats it
	for index, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Values) > 0 || decl.Tok == token.VAR || last == nil {
			last = spec
		}
		if only != "" && !slices.ContainsFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == only }) {
			continue
		}
		outside := f.open()
		if decl.Tok == token.CONST {
			f.declare("iota", f.m.NewCell(nil, &Const{Value: constant.MakeInt64(int64(index))}))
		}
		var values []Value
		t := f.typeOf(last.Type)
		if len(last.Values) > 0 {
			values = f.values(last.Values, len(spec.Names))
		}
		f.close(outside)
		for i, name := range spec.Names {
			if values == nil {
				declare(name.Name, f.m.NewCell(t, f.m.Zero(t, f.span(name))))
			} else {
				declare(name.Name, f.variable(name, t, values[i], last.Type == nil))
			}
		}
	}
}

// variable returns a new variable that holds v. With infer, it has the type of v.
func (f *frame) variable(name *ast.Ident, t *Type, v Value, infer bool) *Cell {
	f.noteError(name, v)
	// What looks like a struct or a pointer may have come as an interface, so only other types are inferred.
	if infer {
		switch v.(type) {
		case *Const, *Slice, *Map, Nil:
			t = v.GoType()
		}
	}
	return f.m.NewCell(t, v)
}

// Resolve returns the constant of an irrelevant package that v is, reading that package. Other values are returned as they are.
func (m *Machine) Resolve(v Value) Value {
	if !m.Optimistic {
		return v
	}
	return m.readConstant(v)
}

// resolveAgainst is like Resolve in any run, for a constant that is compared with an input or a known string. That
// tells which configurations take a branch, and which of them a validator refuses.
func (m *Machine) resolveAgainst(v, other Value) Value {
	if isInputOrString(other) {
		return m.readConstant(v)
	}
	return v
}

// conversionOfInput returns the string type of an opaque package that fn names, if it is applied to an input or a known
// string. Any other such conversion is taken for a call, which spares reading the package.
func (m *Machine) conversionOfInput(fn *Undetermined, args []Value) *Type {
	if fn.constant == nil || len(args) != 1 || !slices.ContainsFunc(m.Alts(args[0]), func(alt Alt) bool { return isInputOrString(alt.Value) }) {
		return nil
	}
	if t := NamedType(fn.constant.Pkg, fn.constant.Name); m.shape(t) == basic["string"] {
		return t
	}
	return nil
}

func isInputOrString(v Value) bool {
	_, known := AsString(v)
	u, undetermined := v.(*Undetermined)
	return known || undetermined && u.Free
}

func (m *Machine) readConstant(v Value) Value {
	u, ok := v.(*Undetermined)
	if !ok || u.constant == nil {
		return v
	}
	d := m.View.LookupAnywhere(u.constant.Pkg, u.constant.Name)
	if d == nil || d.Kind != token.CONST {
		return v
	}
	return m.Load(m.global(d, u.constant.Name))
}
