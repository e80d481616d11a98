package interp

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
)

// The results of a function without source have no types, yet it matters which of them is an error: only that one
// tells of a failure. The machine goes by its place among the results, and by what the code does with it.

// uses are the things that a function does with one variable.
type uses struct {
	asError  bool // its Error method is called, or it is returned as an error
	asData   bool // it is taken apart, computed with, stored in something, or returned as something else
	nilTest  bool
	bailsOut bool // the function leaves when it is not nil
}

// showError reports whether a variable holds an error, given that it takes the last of a number of results.
func (u *uses) showError(results int) bool {
	if results > 1 {
		return u.bailsOut || !u.asData
	}
	return u.nilTest && !u.asData
}

// noteError marks v as an error if it is the untyped result of an external call, and the variable to which it is
// assigned is used as one.
func (f *frame) noteError(variable *ast.Ident, v Value) {
	u, ok := v.(*Undetermined)
	if !ok || u.Type != nil || u.Call == nil || u.Part || u.Error {
		return
	}
	if used := f.usesOf(variable); used != nil {
		results := u.Call.Results
		last := len(results) == 0 || results[len(results)-1] == v
		u.Error = used.asError || last && used.showError(len(results))
	}
}

// usesKey is the key in a file's Derived for the uses of a declaration's variables, by the position of any mention.
type usesKey struct{ declStart int32 }

func (f *frame) usesOf(variable *ast.Ident) *uses {
	d := f.file.DeclAt(int(f.span(variable).Start))
	if d == nil || f.m.parse(d).Broken {
		return nil
	}
	known, ok := f.file.Derived.Load(usesKey{d.Span.Start})
	if !ok {
		known = usesIn(f.m.parse(d).Node)
		f.file.Derived.Store(usesKey{d.Span.Start}, known)
	}
	return known.(map[token.Pos]*uses)[variable.Pos()]
}

// usesIn returns the uses of each local variable, by the positions at which it is declared or assigned.
func usesIn(decl ast.Node) map[token.Pos]*uses {
	found := map[token.Pos]*uses{}
	for m := range mentions(decl) {
		if m.local == nil {
			continue
		}
		if found[m.local.Pos()] == nil {
			found[m.local.Pos()] = &uses{}
		}
		u := found[m.local.Pos()]
		if assign, ok := m.parent(1).(*ast.AssignStmt); ok && m.Pos() < assign.TokPos {
			found[m.Pos()] = u
		} else {
			u.add(m)
		}
	}
	return found
}

func (u *uses) add(m mention) {
	switch parent := m.parent(1).(type) {
	case *ast.SelectorExpr:
		call, _ := m.parent(2).(*ast.CallExpr)
		if parent.Sel.Name == "Error" && call != nil && call.Fun == parent && len(call.Args) == 0 {
			u.asError = true
		} else {
			u.asData = true
		}
	case *ast.ReturnStmt:
		if m.returnsError(parent) {
			u.asError = true
		} else {
			u.asData = true
		}
	case *ast.BinaryExpr:
		if isPredeclared(parent.X, "nil") || isPredeclared(parent.Y, "nil") {
			branch, _ := m.parent(2).(*ast.IfStmt)
			u.nilTest = true
			u.bailsOut = u.bailsOut || parent.Op == token.NEQ && branch != nil && leaves(branch.Body)
		} else if parent.Op != token.EQL && parent.Op != token.NEQ { // an error may be compared with a sentinel
			u.asData = true
		}
	case *ast.AssignStmt:
		_, toVariable := parent.Lhs[0].(*ast.Ident)
		u.asData = u.asData || !toVariable
	case *ast.CallExpr:
		u.asData = u.asData || parent.Fun == m.Ident || isPredeclared(parent.Fun, "len") || parent.Ellipsis == m.End()
	case *ast.KeyValueExpr:
		_, toField := parent.Key.(*ast.Ident) // and not to a map of things to log
		u.asData = u.asData || toField && parent.Value == m.Ident
	case *ast.StarExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.RangeStmt, *ast.UnaryExpr, *ast.IfStmt:
		u.asData = true
	}
}

// returnsError reports whether a mention is returned as a result of type error.
func (m mention) returnsError(s *ast.ReturnStmt) bool {
	for _, n := range slices.Backward(m.parents) {
		if signature, _ := function(n); signature != nil {
			results, i := fieldTypes(signature.Results), slices.Index(s.Results, ast.Expr(m.Ident))
			return i < len(results) && isPredeclared(results[i], "error")
		}
	}
	return false
}

func leaves(block *ast.BlockStmt) bool {
	return slices.ContainsFunc(block.List, func(s ast.Stmt) bool {
		_, returns := s.(*ast.ReturnStmt)
		return returns
	})
}

func isPredeclared(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name
}

// joinErrors answers errors.Join, whose result is nil where all its arguments are.
func (m *Machine) joinErrors(c *Call) Value {
	failed := cond.False
	for _, e := range m.Elems(m.Rest(c, 0, SliceOf(basic["error"]))) {
		failed = m.Or(failed, m.And(e.When, m.IsNil(m.Load(e.Cell)).Not()))
	}
	return m.Either(failed, m.external(c, nil), Nil{})
}
