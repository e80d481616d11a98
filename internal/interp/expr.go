package interp

import (
	"go/ast"
	"go/constant"
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

func (f *frame) eval(e ast.Expr) Value {
	defer f.m.Descend().Ascend()
	if f.m.Path == cond.False {
		return &Undetermined{}
	}
	return f.evalByKind(e)
}

// evalByKind is apart from eval because a defer is slow in a function with many returns.
func (f *frame) evalByKind(e ast.Expr) Value {
	m := f.m
	switch e := e.(type) {
	case *ast.Ident:
		return f.ident(e)
	case *ast.BasicLit:
		if v := constant.MakeFromLiteral(e.Value, e.Kind, 0); v.Kind() != constant.Unknown && e.Kind != token.IMAG {
			return &Const{Value: v, Site: f.span(e)}
		}
	case *ast.CompositeLit:
		return f.composite(e, nil)
	case *ast.FuncLit:
		return &Func{Pkg: f.file.PkgPath, literal: e, file: f.file, scope: f.scope}
	case *ast.ParenExpr:
		return f.eval(e.X)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.CallExpr:
		return m.dispatch(f.prepare(e, oneValue))
	case *ast.IndexExpr:
		v, _ := f.index(e, e.X, e.Index)
		return v
	case *ast.IndexListExpr:
		v, _ := f.index(e, e.X, e.Indices...)
		return v
	case *ast.SliceExpr:
		return f.slice(e)
	case *ast.StarExpr:
		x := f.eval(e.X)
		if t, ok := x.(typeValue); ok {
			return typeValue{PointerTo(t.typ)}
		}
		return m.load(m.targets(x, f.span(e)))
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return f.logical(e)
		}
		return m.binary(e.Op, f.eval(e.X), f.eval(e.Y), f.span(e))
	case *ast.TypeAssertExpr:
		x, t := f.eval(e.X), f.typeOf(e.Type)
		if !m.passesAssertions(x) {
			m.Under(m.hasType(x, t).Not(), func() { m.panics(f.span(e)) })
		}
		return m.asserted(m.Narrow(x), t)
	case *ast.ArrayType, *ast.MapType, *ast.FuncType, *ast.StructType, *ast.InterfaceType, *ast.ChanType:
		return typeValue{f.typeOf(e)}
	}
	return &Undetermined{Site: f.span(e)}
}

// values evaluates the right side of an assignment to n variables.
func (f *frame) values(exprs []ast.Expr, n int) []Value {
	m := f.m
	if len(exprs) == n {
		values := make([]Value, n)
		for i, e := range exprs {
			values[i] = m.single(f.eval(e))
		}
		return values
	}
	f.expectValues(exprs, n)
	switch e := ast.Unparen(exprs[0]).(type) {
	case *ast.IndexExpr:
		v, present := f.index(e, e.X, e.Index)
		return m.spread(Tuple{v, Bool{Cond: present()}}, n)
	case *ast.TypeAssertExpr:
		x, t := f.eval(e.X), f.typeOf(e.Type)
		ok := m.hasType(x, t)
		var v Value = &Undetermined{Type: t}
		m.Under(ok, func() { v = m.asserted(m.Narrow(x), t) })
		if !is[*Undetermined](x) {
			v = m.Either(ok, v, m.Zero(t, f.span(e)))
		}
		return m.spread(Tuple{v, Bool{Cond: ok}}, n)
	}
	return m.spread(f.evalMany(exprs[0], count{least: n}), n)
}

// single guards against code that does not compile, which may give several values where one is wanted.
func (m *Machine) single(v Value) Value {
	if is[Tuple](v) || is[typeValue](v) {
		if is[typeValue](v) {
			m.noteUnfinished(m.Site())
		}
		return m.Derive(nil, m.Site(), v)
	}
	return v
}

// spread returns the n results of a call. Those of an external call are only now known to be several.
func (m *Machine) spread(v Value, n int) []Value {
	if t, ok := v.(Tuple); ok && len(t) == n {
		return t
	}
	u, ok := v.(*Undetermined)
	if !ok {
		u = m.Derive(nil, m.Site(), v)
	}
	values := make([]Value, n)
	for i := range values {
		values[i] = &Undetermined{Taint: u.Taint, Site: u.Site, Call: u.Call, Part: u.Part, Client: u.Client && i == 0}
	}
	if u.Call != nil && !u.Part {
		u.Call.Results = values
	}
	return values
}

func (f *frame) unary(e *ast.UnaryExpr) Value {
	m := f.m
	if e.Op == token.AND {
		p := f.place(e.X)
		for _, l := range p {
			l.cell.addressed = true
		}
		return m.address(p)
	}
	x := f.eval(e.X)
	switch e.Op {
	case token.NOT:
		return Bool{m.Truth(x).Not(), m.TaintOf(x)}
	case token.ADD, token.SUB:
		return m.binary(e.Op, Int(0), x, f.span(e))
	}
	return m.Derive(nil, f.span(e), x)
}

func (f *frame) logical(e *ast.BinaryExpr) Value {
	m := f.m
	x := f.eval(e.X)
	goOn, taint, right := m.Truth(x), m.TaintOf(x), cond.False
	if e.Op == token.LOR {
		goOn = goOn.Not()
	}
	m.Under(goOn, func() {
		y := f.eval(e.Y)
		right, taint = m.Truth(y), taint.Union(m.TaintOf(y))
	})
	return Bool{m.Bounded(func() cond.Cond { return m.If(goOn, right, cond.Of(e.Op == token.LOR)) }), taint}
}

func (f *frame) selector(e *ast.SelectorExpr) Value {
	if pkg := f.imported(e.X); pkg != "" {
		return f.qualified(pkg, e)
	}
	return f.m.member(f.place(e.X), e.Sel.Name, f.span(e.Sel))
}

// qualified evaluates a name in an imported package.
func (f *frame) qualified(pkg string, e *ast.SelectorExpr) Value {
	m := f.m
	if d := m.lookup(pkg, "", e.Sel.Name); d != nil {
		return m.declared(d, e.Sel.Name)
	}
	m.noteMissing(pkg, f.span(e.Sel))
	return &Undetermined{Site: f.span(e), constant: &Func{Pkg: pkg, Name: e.Sel.Name}}
}

// index evaluates x[i], and can tell where the key was present. It also instantiates what is generic.
func (f *frame) index(e, x ast.Expr, indices ...ast.Expr) (Value, func() cond.Cond) {
	m := f.m
	always := func() cond.Cond { return cond.True }
	container := m.instance(f.eval(x))
	switch generic := container.(type) {
	case typeValue:
		return typeValue{f.typeOf(e)}, always
	case *Func:
		instance := *generic
		instance.TypeArgs = f.typesOf(indices...)
		return &instance, always
	}
	key := f.eval(indices[0])
	if is[typeValue](key) {
		return container, always // a generic function without source
	}
	key = m.Resolve(key)
	present := func() cond.Cond { return m.hasKey(container, key) }
	return m.load(m.elements(container, key, f.span(indices[0]))), present
}

func (f *frame) slice(e *ast.SliceExpr) Value {
	m := f.m
	x := f.eval(e.X)
	bounds := func(length int) (low, high int64, ok bool) {
		low, high, ok = 0, int64(length), true
		if e.Low != nil {
			low, ok = AsInt(f.eval(e.Low))
		}
		if e.High != nil && ok {
			high, ok = AsInt(f.eval(e.High))
		}
		return low, high, ok && 0 <= low && low <= high && high <= int64(length)
	}
	if s, isString := AsString(x); isString {
		if low, high, ok := bounds(len(s)); ok {
			return String(s[low:high])
		}
	} else if is[*Slice](x) || is[Nil](x) {
		elems := m.Elems(x)
		if low, high, ok := bounds(len(elems)); ok && (m.Exact(elems) || high == 0 || e.Low == nil && e.High == nil) {
			return &Slice{Type: x.GoType(), Elems: elems[low:high], Site: f.span(e)}
		}
	}
	return m.Derive(x.GoType(), f.span(e), x)
}
