package interp

import (
	"go/ast"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// clauses runs the first clause with a case that matches, or else the default.
func (f *frame) clauses(body *ast.BlockStmt, t *target, matches func(ast.Expr) cond.Cond, run func(*ast.CaseClause)) {
	m := f.m
	entries := make([]cond.Cond, len(body.List))
	fallback := -1
	for i, clause := range body.List {
		cases := clause.(*ast.CaseClause).List
		if cases == nil {
			fallback = i
		}
		for _, e := range cases {
			if m.Path != cond.False {
				match := matches(e)
				entries[i] = m.Or(entries[i], m.And(m.Path, match))
				m.Path = m.And(m.Path, match.Not())
			}
		}
	}
	if fallback >= 0 {
		entries[fallback], m.Path = m.Path, cond.False
	}
	done := m.Path
	for i, clause := range body.List {
		m.Path, t.fellThrough = m.Or(entries[i], t.fellThrough), cond.False
		if m.Path != cond.False {
			run(clause.(*ast.CaseClause))
			done = m.Or(done, m.Path)
		}
	}
	m.Path = done
}

func (f *frame) switchStmt(s *ast.SwitchStmt, t *target) {
	f.exec(s.Init, "")
	matches := f.condition
	if s.Tag != nil {
		tag := f.eval(s.Tag)
		f.m.Observed = f.m.Observed.Union(f.m.TaintOf(tag))
		matches = func(e ast.Expr) cond.Cond { return f.m.Equal(tag, f.eval(e)) }
	}
	f.clauses(s.Body, t, matches, func(c *ast.CaseClause) { f.stmts(c.Body) })
}

func (f *frame) typeSwitch(s *ast.TypeSwitchStmt, t *target) {
	m := f.m
	f.exec(s.Init, "")
	name, guard := "_", ast.Expr(nil)
	switch assign := s.Assign.(type) {
	case *ast.AssignStmt:
		name, guard = baseName(assign.Lhs[0]).Name, assign.Rhs[0]
	case *ast.ExprStmt:
		guard = assign.X
	}
	subject := f.eval(guard.(*ast.TypeAssertExpr).X)
	matches := func(e ast.Expr) cond.Cond {
		if id, ok := e.(*ast.Ident); ok && id.Name == "nil" {
			return m.IsNil(subject)
		}
		return m.hasType(subject, f.typeOf(e))
	}
	f.clauses(s.Body, t, matches, func(c *ast.CaseClause) {
		var declared *Type
		if len(c.List) == 1 {
			declared = f.typeOf(c.List[0])
		}
		variable := m.NewCell(nil, m.asserted(m.Narrow(subject), declared))
		variable.Type = declared // only now, since an assertion converts nothing
		outside := f.open()
		f.declare(name, variable)
		f.stmts(c.Body)
		f.close(outside)
	})
}

func (f *frame) selectStmt(s *ast.SelectStmt) {
	m := f.m
	rest := cond.True
	for i, clause := range s.Body.List {
		chosen := rest
		if i < len(s.Body.List)-1 {
			chosen = m.And(rest, m.Atom(cond.Opaque, nil))
		}
		rest = m.And(rest, chosen.Not())
		m.Under(chosen, func() {
			clause := clause.(*ast.CommClause)
			f.stmts(append([]ast.Stmt{clause.Comm}, clause.Body...))
		})
	}
}
