package interp

import (
	"go/ast"
	"go/token"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A target is a statement that break, continue or fallthrough can leave, with the paths that have done so.
type target struct {
	label                         string
	loop                          bool
	broke, continued, fellThrough cond.Cond
}

var stepOperators = map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}

type deferredCall struct {
	when cond.Cond
	fn   Value
	call Call
}

func (f *frame) stmts(list []ast.Stmt) {
	outside := f.open()
	for _, s := range list {
		f.exec(s, "")
	}
	f.close(outside)
}

func (f *frame) exec(s ast.Stmt, label string) {
	m := f.m
	defer m.Descend().Ascend()
	if s == nil || m.Path == cond.False {
		return
	}
	f.stmt = s
	m.Spend(1)
	switch s := s.(type) {
	case *ast.ExprStmt:
		f.expectEffect(s.X)
		f.evalMany(s.X, anyValues)
	case *ast.AssignStmt:
		f.assign(s)
	case *ast.IncDecStmt:
		f.update(s.X, stepOperators[s.Tok], Int(1), s)
	case *ast.DeclStmt:
		f.localDecl(s.Decl.(*ast.GenDecl))
	case *ast.BlockStmt:
		f.stmts(s.List)
	case *ast.LabeledStmt:
		f.exec(s.Stmt, s.Label.Name)
	case *ast.IfStmt:
		outside := f.open()
		f.exec(s.Init, "")
		atoms := m.Size()
		c := f.condition(s.Cond)
		f.askedAnew = m.Size() > atoms
		m.Under(c, func() { f.stmts(s.Body.List) })
		if s.Else != nil {
			m.Under(c.Not(), func() { f.exec(s.Else, "") })
		}
		f.close(outside)
	case *ast.ReturnStmt:
		f.leave(s)
	case *ast.BranchStmt:
		f.jump(s)
	case *ast.DeferStmt:
		fn, call := f.prepare(s.Call, anyValues)
		f.deferred = append(f.deferred, deferredCall{m.Path, fn, call})
	case *ast.GoStmt:
		f.evalMany(s.Call, anyValues)
	case *ast.SendStmt:
		m.absorb(f.eval(s.Chan), m.TaintOf(f.eval(s.Value)))
	case *ast.ForStmt:
		f.breakable(label, true, func(t *target) { f.forLoop(s, t) })
	case *ast.RangeStmt:
		f.breakable(label, true, func(t *target) { f.rangeLoop(s, t) })
	case *ast.SwitchStmt:
		f.breakable(label, false, func(t *target) { f.switchStmt(s, t) })
	case *ast.TypeSwitchStmt:
		f.breakable(label, false, func(t *target) { f.typeSwitch(s, t) })
	case *ast.SelectStmt:
		f.breakable(label, false, func(*target) { f.selectStmt(s) })
	}
}

// condition evaluates an expression that decides a branch.
func (f *frame) condition(e ast.Expr) cond.Cond {
	v := f.eval(e)
	f.m.Observed = f.m.Observed.Union(f.m.TaintOf(v))
	return f.m.Truth(v)
}

func (f *frame) localDecl(d *ast.GenDecl) {
	if d.Tok != token.TYPE {
		f.valueSpecs(d, "", f.declare)
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.TypeSpec)
		if spec.Assign.IsValid() {
			f.bindTypes([]string{spec.Name.Name}, f.typesOf(spec.Type))
			continue
		}
		t := NamedType(f.file.PkgPath, spec.Name.Name)
		t.Span = f.span(spec.Name)
		t.id += "@" + t.Span.String()
		f.bindTypes([]string{t.Name}, []*Type{t})
		t.local = f.typeOf(spec.Type)
	}
}

func (f *frame) assign(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, f.eval(s.Rhs[0]), s)
		return
	}
	values := f.values(s.Rhs, len(s.Lhs))
	for i, v := range values {
		if len(values) > 1 {
			values[i] = f.m.own(v, f.m.Path, workspace.Span{}) // so that a swap works
		}
	}
	for i, lhs := range s.Lhs {
		f.bind(lhs, s.Tok, values[i], f.span(s), f.span(s.Rhs[min(i, len(s.Rhs)-1)]))
	}
}

// bind assigns v to the left side of an assignment or a range clause.
func (f *frame) bind(lhs ast.Expr, tok token.Token, v Value, site, expr workspace.Span) {
	id, isName := lhs.(*ast.Ident)
	switch {
	case lhs == nil || isName && id.Name == "_":
		return
	case isName && tok == token.DEFINE && f.inBlock(id.Name) == nil:
		f.declare(id.Name, f.variable(id, nil, v, true))
		return
	case isName:
		f.noteError(id, v)
	}
	f.store(lhs, v, site, expr)
}

// update runs x op= y. In a loop of undetermined length, which runs once here, it cannot know the outcome.
func (f *frame) update(x ast.Expr, op token.Token, y Value, s ast.Stmt) {
	site := f.span(s)
	v := f.m.binary(op, f.eval(x), y, site)
	if f.m.repeating > 0 {
		v = f.m.Derive(v.GoType(), site, v)
	}
	f.store(x, v, site, site)
}

func (f *frame) leave(s *ast.ReturnStmt) {
	m := f.m
	f.expectResults(s)
	if len(s.Results) > 0 && len(f.results) > 0 {
		for i, v := range f.values(s.Results, len(f.results)) {
			m.Store(f.results[i], v, workspace.Span{})
		}
	}
	f.returned, m.Path = m.Or(f.returned, m.Path), cond.False
}

func (f *frame) breakable(label string, loop bool, run func(*target)) {
	t := &target{label: label, loop: loop}
	outside := f.open()
	f.targets = append(f.targets, t)
	run(t)
	f.targets = f.targets[:len(f.targets)-1]
	f.close(outside)
	f.m.Path = f.m.Or(f.m.Path, t.broke)
}

func (f *frame) jump(s *ast.BranchStmt) {
	m := f.m
	for i := len(f.targets) - 1; i >= 0; i-- {
		t := f.targets[i]
		if s.Label != nil && s.Label.Name != t.label || s.Tok == token.CONTINUE && !t.loop {
			continue
		}
		switch s.Tok {
		case token.CONTINUE:
			t.continued = m.Or(t.continued, m.Path)
		case token.FALLTHROUGH:
			t.fellThrough = m.Or(t.fellThrough, m.Path)
		default:
			t.broke = m.Or(t.broke, m.Path)
		}
		break
	}
	m.Path = cond.False
}
