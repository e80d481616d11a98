package interp

import (
	"go/ast"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A count is how many values a place in the code takes.
type count struct {
	least  int
	orMore bool
}

var (
	oneValue  = count{least: 1}
	anyValues = count{orMore: true}
)

func (c count) admits(n int) bool { return n == c.least || c.orMore && n > c.least }

// An arity is how many values a function takes and gives.
type arity struct {
	params  count
	results int
	basic   []int // the indexes of the parameters that are strings, numbers or booleans
}

func arityOf(signature *ast.FuncType) *arity {
	params := fieldTypes(signature.Params)
	a := &arity{params: count{least: len(params)}, results: signature.Results.NumFields()}
	if len(params) > 0 && isVariadic(params[len(params)-1]) {
		a.params = count{len(params) - 1, true}
	}
	for i, param := range params {
		if name, ok := param.(*ast.Ident); ok && basic[name.Name].Kind() == Basic {
			a.basic = append(a.basic, i)
		}
	}
	return a
}

type arityKey struct{ *workspace.Decl }

// arity returns that of what is called, or nil if it is undetermined.
func (m *Machine) arity(callee Value) *arity {
	fn, ok := callee.(*Func)
	switch {
	case is[typeValue](callee):
		return &arity{params: oneValue, results: 1}
	case ok && fn.literal != nil:
		return arityOf(fn.literal.Type)
	case !ok || fn.Decl == nil || fn.Recv != "" && fn.Receiver == nil:
		return nil
	}
	derived, key := &fn.Decl.File().Derived, arityKey{fn.Decl}
	if known, ok := derived.Load(key); ok {
		return known.(*arity)
	}
	var a *arity
	if decl := m.header(fn.Decl); decl != nil {
		a = arityOf(decl.Type)
	}
	derived.Store(key, a)
	return a
}

// arityToCheck is [Machine.arity] in the main module, and nil elsewhere.
func (f *frame) arityToCheck(callee Value) *arity {
	if !f.file.Local {
		return nil
	}
	return f.m.arity(callee)
}

// expectArity notes a call that has the wrong number of arguments, or gives another number of results than is wanted.
// It returns how many values each argument must give: a call that is the only argument gives them all.
func (f *frame) expectArity(e *ast.CallExpr, a *arity, wanted count) (each count) {
	if !f.file.Local {
		return anyValues
	}
	params, fits := anyValues, true
	if a != nil {
		params, fits = a.params, wanted.admits(a.results)
	}
	if len(e.Args) == 1 && isCall(e.Args[0]) && !e.Ellipsis.IsValid() {
		each = count{max(params.least, 1), params.orMore}
		fits = fits && params.admits(each.least)
	} else {
		each = oneValue
		fits = fits && params.admits(len(e.Args))
	}
	if !fits {
		f.m.noteUnfinished(f.span(e))
	}
	return each
}

// expectArguments notes a call that gives a struct or a function in the place of a string, number or boolean.
func (f *frame) expectArguments(a *arity, c *Call) {
	misplaced := func(i int) bool { return i < len(c.Args) && (is[*Struct](c.Args[i]) || is[*Func](c.Args[i])) }
	if a != nil && slices.ContainsFunc(a.basic, misplaced) {
		f.m.noteUnfinished(c.Site)
	}
}

// expectValues notes the right side of an assignment that cannot give n values, although it is no list of n.
func (f *frame) expectValues(exprs []ast.Expr, n int) {
	fits := isCall(exprs[0]) || n == 2 && isReceive(exprs[0])
	switch ast.Unparen(exprs[0]).(type) {
	case *ast.IndexExpr, *ast.TypeAssertExpr:
		fits = n == 2
	}
	if len(exprs) > 1 || !fits {
		f.m.noteUnfinished(f.span(exprs[0]))
	}
}

// evalMany is eval for a place that may take no value, or several.
func (f *frame) evalMany(e ast.Expr, wanted count) Value {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || f.m.Path == cond.False {
		return f.eval(e)
	}
	defer f.m.Descend().Ascend()
	return f.m.dispatch(f.prepare(call, wanted))
}

func isCall(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok
}
