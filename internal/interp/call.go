package interp

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Call is a call whose function and arguments have been evaluated.
type Call struct {
	*Func
	Args   []Value
	Spread bool // the last argument is followed by "..."

	Site workspace.Span
	expr *ast.CallExpr
}

// Arg returns an argument, or an Undetermined if the call lacks it.
func (c *Call) Arg(i int) Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return &Undetermined{Site: c.Site}
}

// ArgSite returns where an argument is written.
func (c *Call) ArgSite(i int) workspace.Span {
	if c.expr == nil || i >= len(c.expr.Args) {
		return c.Site
	}
	return c.Site.File.Span(c.expr.Args[i])
}

// NameSite returns where the function is named.
func (c *Call) NameSite() workspace.Span {
	if c.expr == nil {
		return c.Site
	}
	return c.Site.File.Span(baseName(c.expr.Fun))
}

// Rest returns the variadic arguments, which start at index from.
func (m *Machine) Rest(c *Call, from int, t *Type) Value {
	if c.Spread {
		return c.Arg(from)
	}
	if from >= len(c.Args) {
		return Nil{Type: t}
	}
	s := &Slice{Type: t, Site: c.Site}
	for i := from; i < len(c.Args); i++ {
		s.Elems = append(s.Elems, m.NewElem(t.elem(), c.Args[i], c.ArgSite(i)))
	}
	return s
}

// Call calls a function value.
func (m *Machine) Call(fn Value, args ...Value) Value { return m.dispatch(fn, Call{Args: args}) }

// prepare evaluates the function and the arguments of a call, which may be dispatched now or later.
func (f *frame) prepare(e *ast.CallExpr, wanted count) (Value, Call) {
	fn := f.callee(e.Fun)
	c := Call{Site: f.span(e), expr: e, Spread: e.Ellipsis.IsValid(), Args: make([]Value, 0, len(e.Args))}
	a := f.arityToCheck(fn)
	each := f.expectArity(e, a, wanted)
	for _, arg := range e.Args {
		v := f.evalMany(arg, each)
		if results, ok := v.(Tuple); ok {
			c.Args = append(c.Args, results...)
		} else {
			c.Args = append(c.Args, v)
		}
	}
	f.expectArguments(a, &c)
	return fn, c
}

// callee evaluates what is called. Unlike eval, it knows that the member of an Undetermined is a method.
func (f *frame) callee(e ast.Expr) Value {
	m := f.m
	sel, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok {
		return f.eval(e)
	}
	if pkg := f.imported(sel.X); pkg != "" {
		return f.importedCallee(pkg, sel)
	}
	name, use := sel.Sel.Name, f.span(sel.Sel)
	operand := f.place(sel.X)
	return m.byType(operand, func(x place, v Value) Value {
		s := m.find(v.GoType(), name)
		if is[typeValue](v) || s != nil && (s.method != nil || s.field != nil) {
			return m.member(x, name, use)
		}
		if s != nil && len(s.via) > 0 {
			x = m.follow(x, s.via, use)
			v = m.Force(m.load(x))
			if !is[*Undetermined](v) && !is[Nil](v) {
				return m.member(x, name, use)
			}
		}
		if _, inField := sel.X.(*ast.SelectorExpr); is[Nil](v) && v.GoType() == nil && (inField || s != nil && len(s.via) > 0) {
			m.panics(use) // a field of interface type that holds nothing
			return nil
		}
		if u, ok := v.(*Undetermined); ok {
			m.touch(u, use)
		}
		if s == nil {
			m.noteMissingMember(operand, v, name, use)
		}
		return &Func{Name: name, Receiver: v}
	})
}

// importedCallee evaluates the pkg.Name that is called. Nothing but the call sees it, so all calls of a function share one value.
func (f *frame) importedCallee(pkg string, e *ast.SelectorExpr) Value {
	m, key := f.m, member{pkg, e.Sel.Name}
	if m.Path == cond.False {
		return &Undetermined{}
	}
	if known := m.callees[key]; known != nil {
		return known
	}
	callee := f.qualified(pkg, e)
	if d := m.lookup(pkg, "", key.name); d != nil && d.Kind == token.FUNC || d == nil && m.View.Package(pkg) == nil {
		m.callees[key] = callee
	}
	return callee
}

func (m *Machine) dispatch(fn Value, c Call) Value {
	return m.Each(fn, func(fn Value) Value {
		if m.Path == cond.False {
			return nil
		}
		m.Spend(1)
		m.clock++
		c := c
		switch fn := fn.(type) {
		case typeValue:
			return m.convert(c.Arg(0), fn.typ, c.Site)
		case *yielder:
			fn.yield(c.Args)
			return Bool{Cond: cond.True}
		case *Func:
			c.Func = fn
		case *Undetermined:
			if t := m.conversionOfInput(fn, c.Args); t != nil {
				return m.convert(c.Args[0], t, c.Site)
			}
			c.Func = fn.constant
			if c.Func == nil {
				c.Func = &Func{Receiver: fn}
			}
		default:
			return nil
		}
		return m.invoke(&c)
	})
}

func (m *Machine) invoke(c *Call) Value {
	if c.Pkg == "" && c.Receiver == nil {
		return m.builtin(c)
	}
	if c.abstract && len(c.Args) > 0 {
		return m.dispatch(m.member(m.temporary(c.Args[0]), c.Name, c.Site), Call{Args: c.Args[1:], Spread: c.Spread, Site: c.Site})
	}
	if c.Recv != "" && c.Receiver == nil && len(c.Args) > 0 {
		method := *c.Func
		method.Receiver = c.Args[0]
		c.Func, c.Args, c.expr = &method, c.Args[1:], nil
	}
	if m.Hooks.Call != nil {
		if result, ok := m.Hooks.Call(c); ok {
			return result
		}
	}
	return m.Proceed(c)
}

// Proceed makes a call as if there were no hook.
func (m *Machine) Proceed(c *Call) Value {
	defer m.Descend().Ascend()
	if c.literal != nil {
		return m.enter(c, &frame{file: c.file, scope: c.scope, body: c.literal.Body}, c.literal.Type)
	}
	if result, ok := m.standard(c); ok {
		return result
	}
	m.withUtility(c)
	if c.Decl == nil {
		return m.external(c, nil)
	}
	f := &frame{m: m, file: c.Decl.File()}
	follow := m.Follows == nil || f.file.Path == "" || f.file.Skimmed || m.Follows(c.Decl) || m.isAccessor(c)
	var decl *ast.FuncDecl
	if follow && !m.parse(c.Decl).Broken {
		decl = m.parse(c.Decl).Node.(*ast.FuncDecl)
	} else {
		decl = m.header(c.Decl)
	}
	if decl == nil {
		return m.external(c, nil)
	}
	f.bindTypeParams(decl, c)
	if m.givenUp[c.Decl] {
		m.GaveUp++
	}
	if !follow || decl.Body == nil || m.traitsOf(c.Decl).opaque || m.givenUp[c.Decl] {
		return m.external(c, f.typesOf(fieldTypes(decl.Type.Results)...))
	}
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		f.receiver = &scope{name: fieldNames(decl.Recv)[0], cell: m.NewCell(f.typeOf(decl.Recv.List[0].Type), m.receiverFor(c, decl))}
	}
	f.body = decl.Body
	attempt := m.attempt
	if m.traitsOf(c.Decl).reflects {
		attempt = m.attemptReflection
	}
	if result, ok := attempt(c, f, decl.Type); ok {
		return result
	}
	return m.external(c, f.typesOf(fieldTypes(decl.Type.Results)...))
}

// enter runs a function's body.
func (m *Machine) enter(c *Call, f *frame, signature *ast.FuncType) Value {
	f.m, f.site, f.entry, f.block = m, c.Site, m.Path, f.scope
	resultTypes := f.typesOf(fieldTypes(signature.Results)...)
	if m.circling(c, f.body) {
		return m.external(c, resultTypes)
	}
	if len(m.stack) >= maxDepth {
		m.Abandon("calls are nested more than %d deep", maxDepth)
	}
	f.bindParams(signature.Params, c)
	f.namesResults = len(resultTypes) > 0 && len(signature.Results.List[0].Names) > 0
	for i, name := range fieldNames(signature.Results) {
		result := &Cell{Type: resultTypes[i], born: m.Path}
		if f.namesResults {
			m.Store(result, m.Zero(resultTypes[i], f.span(signature.Results)), workspace.Span{})
		}
		f.declare(name, result)
		f.results = append(f.results, result)
	}
	f.expectEnding()
	started := m.clock
	m.stack = append(m.stack, f)
	for _, s := range f.body.List {
		f.exec(s, "")
	}
	m.Path = m.Or(m.Path, f.returned)
	for _, deferred := range slices.Backward(f.deferred) {
		m.Under(deferred.when, func() { m.dispatch(deferred.fn, deferred.call) })
	}
	m.stack = m.stack[:len(m.stack)-1]

	if len(f.results) != 1 {
		results := make(Tuple, len(f.results))
		for i, result := range f.results {
			results[i] = m.Load(result)
		}
		return results
	}
	result := m.Load(f.results[0])
	if s := StructOf(result); s != nil && s.made >= started && c.Decl != nil {
		s.Maker = c
	}
	// The cell ends with the call. An expression uses the result once, but any other caller may keep it and use it again.
	if s, ok := result.(*Struct); ok && !f.namesResults && c.expr != nil {
		s.unowned = true
	}
	return result
}

// StructOf returns the struct that v is or points at, or nil.
func StructOf(v Value) *Struct {
	if p, ok := v.(Pointer); ok {
		v = p.Cell.value
	}
	s, _ := v.(*Struct)
	return s
}

// circling reports whether a function is calling itself under conditions that the machine cannot decide, which
// would never end. Recursion on known values goes on.
func (m *Machine) circling(c *Call, body *ast.BlockStmt) bool {
	rounds := 0
	for _, f := range m.stack {
		if f.body == body && f.entry != m.Path && f.entry != m.Or(m.Path, f.panicked) {
			rounds++
		}
	}
	return rounds > 0 && !m.descendsValue(c, rounds)
}

func (f *frame) bindParams(params *ast.FieldList, c *Call) {
	m := f.m
	names, types := fieldNames(params), fieldTypes(params)
	if len(c.Args) == 1 && len(names) > 1 && is[*Undetermined](c.Args[0]) && !isVariadic(types[len(types)-1]) {
		c.Args = m.spread(c.Args[0], len(names))
	}
	cells := make([]*Cell, len(names))
	for i, name := range names {
		if name == "_" {
			continue
		}
		t := f.typeOf(types[i])
		if isVariadic(types[i]) {
			cells[i] = m.NewCell(t, m.Rest(c, i, t))
		} else {
			cells[i] = m.NewCell(t, m.single(c.Arg(i)))
			cells[i].Expr = m.passedAt(c, i)
		}
	}
	// Only now, because the receiver or a parameter may have the name of a package that a later one's type uses.
	if f.receiver != nil {
		f.declare(f.receiver.name, f.receiver.cell)
	}
	for i, name := range names {
		f.declare(name, cells[i])
	}
}

func isVariadic(t ast.Expr) bool {
	_, ok := t.(*ast.Ellipsis)
	return ok
}
