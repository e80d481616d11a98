package wire

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// A passage is code that concerns one sibling and no other. It is made of units, which are statements and elements of
// literals, and has the guards around them, the variables that only they use, and the checks of their errors.
type passage struct {
	attr     *schemaindex.Attribute
	units    []inspector.Cursor // in order; none holds another
	locals   []*types.Var
	shape    string // once it has been asked for
	mentions []mention
}

func writesClient(m mention) bool { return m.inClient && m.writes }
func readsClient(m mention) bool  { return m.inClient && !m.writes }
func readsModel(m mention) bool   { return !m.inClient && !m.writes }

// has reports whether any node of the passage passes a test.
func (p *passage) has(test func(ast.Node) bool) bool {
	return slices.ContainsFunc(p.units, func(unit inspector.Cursor) bool { return syntax.Has(unit.Node(), test) })
}

// unitHolding returns the unit that a node of the passage is in.
func (p *passage) unitHolding(n ast.Node) (inspector.Cursor, bool) {
	if i := slices.IndexFunc(p.units, func(unit inspector.Cursor) bool { return holds(unit.Node(), n) }); i >= 0 {
		return p.units[i], true
	}
	return inspector.Cursor{}, false
}

func (p *passage) include(other *passage) {
	p.locals, p.mentions = append(p.locals, other.locals...), append(p.mentions, other.mentions...)
	p.units = outermost(append(p.units, other.units...))
}

// passagesOf returns the passages that concern a sibling.
func (fn *function) passagesOf(attr *schemaindex.Attribute) (passages []*passage) {
	all := &passage{attr: attr}
	for _, m := range fn.mentions {
		if unit := fn.unitAround(m.name); m.attr == attr && fn.concernsOnly(unit, attr) {
			all.units = append(all.units, unit)
		}
	}
	fn.followLocals(all)
	for _, unit := range outermost(all.units) {
		p := &passage{attr: attr, units: fn.withChecks(unit), mentions: fn.mentionsIn(unit.Node())}
		for _, v := range all.locals {
			if syntax.Has(unit.Node(), func(n ast.Node) bool { return fn.local(n) == v }) {
				p.locals = append(p.locals, v)
			}
		}
		if len(p.mentions) == 0 && len(fn.assignedIn(unit)) == 0 {
			continue // it only looks at a variable, as a log does
		}
		passages = slices.DeleteFunc(passages, func(earlier *passage) bool {
			sharesLocal := slices.ContainsFunc(earlier.locals, func(v *types.Var) bool { return slices.Contains(p.locals, v) })
			if sharesLocal {
				p.include(earlier)
			}
			return sharesLocal
		})
		passages = append(passages, p)
	}
	for _, p := range passages {
		fn.traceSource(p)
	}
	return passages
}

// traceSource adds the mention of the model to a passage that sends its sibling through a variable which other code uses too.
// Such a passage cannot be imitated, but it shows a request and a model.
func (fn *function) traceSource(p *passage) {
	if !slices.ContainsFunc(p.mentions, writesClient) || slices.ContainsFunc(p.mentions, readsModel) {
		return
	}
	for _, m := range fn.mentions {
		if unit := fn.unitAround(m.name); m.attr == p.attr && readsModel(m) && fn.concernsOnly(unit, p.attr) {
			assigned := fn.assignedIn(unit)
			if p.has(func(n ast.Node) bool { return slices.Contains(assigned, fn.local(n)) }) {
				p.mentions = append(p.mentions, m)
			}
		}
	}
}

// followLocals adds the variables that a passage assigns and no other sibling's code uses, and the units that name them.
func (fn *function) followLocals(p *passage) {
	for i := 0; i < len(p.units); i++ {
		for _, v := range fn.assignedIn(p.units[i]) {
			if slices.Contains(p.locals, v) {
				continue
			}
			var units []inspector.Cursor
			for c := range fn.body.Preorder((*ast.Ident)(nil)) {
				if fn.local(c.Node()) == v {
					units = append(units, fn.unitAround(c))
				}
			}
			if !slices.ContainsFunc(units, func(unit inspector.Cursor) bool { return !fn.concernsOnly(unit, p.attr) }) {
				p.locals, p.units = append(p.locals, v), append(p.units, units...)
			}
		}
	}
}

// assignedIn returns the variables that a unit gives a value, less errors, flags, models, requests and replies.
func (fn *function) assignedIn(unit inspector.Cursor) (assigned []*types.Var) {
	for c := range unit.Preorder((*ast.Ident)(nil)) {
		v := fn.local(c.Node())
		if v == nil || !isWritten(c) || fn.isReport(c.Node()) || fn.raisesFlag(c.Parent().Node()) {
			continue
		}
		isHolder := slices.ContainsFunc(fn.mentions, func(m mention) bool { return fn.local(syntax.RootOf(fn.destination(m))) == v })
		if !isHolder {
			assigned = append(assigned, v)
		}
	}
	return assigned
}

// raisesFlag reports whether a statement is like `changed = true`, or like `mask = append(mask, "name")`.
func (fn *function) raisesFlag(n ast.Node) bool {
	assignment, ok := n.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN || len(assignment.Lhs) != 1 {
		return false
	}
	if call, ok := assignment.Rhs[0].(*ast.CallExpr); ok && syntax.IsName(call.Fun, "append") && len(call.Args) == 2 {
		return syntax.Alike(call.Args[0], assignment.Lhs[0]) && fn.constantString(call.Args[1]) != ""
	}
	return syntax.IsName(assignment.Rhs[0], "true")
}

// destination returns what a mention fills: its holder, or the variable to which that literal is assigned.
func (fn *function) destination(m mention) ast.Expr {
	if m.isKey() {
		switch parent := withAddress(m.whole().Parent()).Parent().Node().(type) {
		case *ast.AssignStmt:
			return ast.Unparen(parent.Lhs[0])
		case *ast.ValueSpec:
			return parent.Names[0]
		}
	}
	return m.holder
}

// unitAround returns the innermost statement that holds a node, or the element of a literal whose key is a mention.
func (fn *function) unitAround(c inspector.Cursor) inspector.Cursor {
	for !isStatement(c) && !slices.ContainsFunc(fn.mentions, func(m mention) bool { return m.whole() == c && m.isKey() }) {
		c = c.Parent()
	}
	return c
}

func (fn *function) mentionsIn(n ast.Node) (within []mention) {
	for _, m := range fn.mentions {
		if holds(n, m.name.Node()) {
			within = append(within, m)
		}
	}
	return within
}

func (fn *function) concernsOnly(unit inspector.Cursor, attr *schemaindex.Attribute) bool {
	return !slices.ContainsFunc(fn.mentionsIn(unit.Node()), func(m mention) bool { return m.attr != attr })
}

// withChecks returns a unit, and the statements after it that only pass on its error or its diagnostics.
func (fn *function) withChecks(unit inspector.Cursor) []inspector.Cursor {
	units := []inspector.Cursor{unit}
	switch unit.Node().(type) {
	case *ast.AssignStmt, *ast.ExprStmt:
		if !syntax.Has(unit.Node(), fn.isReport) {
			return units
		}
		for next, ok := unit.NextSibling(); ok && fn.isCheck(next.Node()); next, ok = next.NextSibling() {
			units = append(units, next)
		}
	}
	return units
}

// isCheck reports whether a statement is like `diags.Append(d...)`, or like `if err != nil {...}`.
func (fn *function) isCheck(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IfStmt:
		return n.Init == nil && n.Else == nil && syntax.Has(n.Cond, fn.isReport) && len(fn.mentionsIn(n.Cond)) == 0
	case *ast.ExprStmt:
		receiver, method := syntax.MethodCall(n.X)
		if method == "Append" && fn.isReport(receiver) {
			arguments := n.X.(*ast.CallExpr).Args
			return len(arguments) == 1 && fn.local(arguments[0]) != nil
		}
	}
	return false
}

// outermost returns the units that no other holds, in order.
func outermost(units []inspector.Cursor) (kept []inspector.Cursor) {
	for _, unit := range slices.SortedFunc(slices.Values(units), func(a, b inspector.Cursor) int { return cmp.Compare(a.Index(), b.Index()) }) {
		if len(kept) == 0 || !holds(kept[len(kept)-1].Node(), unit.Node()) {
			kept = append(kept, unit)
		}
	}
	return kept
}

// runs groups the units that follow one another directly.
func (p *passage) runs() (runs [][]inspector.Cursor) {
	for i, unit := range p.units {
		if previous, ok := unit.PrevSibling(); ok && i > 0 && previous == p.units[i-1] && isStatement(unit) {
			runs[len(runs)-1] = append(runs[len(runs)-1], unit)
		} else {
			runs = append(runs, []inspector.Cursor{unit})
		}
	}
	return runs
}
