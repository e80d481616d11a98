package interp

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// The machine goes on through code that does not compile, and remembers where it met some.

// Broken returns the declarations that the machine needed and could not read, because of syntax errors.
func (m *Machine) Broken() (broken []*workspace.Decl) {
	for d, s := range m.syntax {
		if s.Broken && d.File().Local {
			broken = append(broken, d)
		}
	}
	return broken
}

// Unfinished returns the places in the main module where the machine met code that parses and certainly does not
// compile: a name that nothing declares, an entry of a map without a key, a wrong number of values, a value that its
// variable cannot hold, a function without its return, or a type that holds itself or lacks a method.
func (m *Machine) Unfinished() []workspace.Span {
	return slices.SortedFunc(maps.Keys(m.unfinished), workspace.Span.Compare)
}

func (m *Machine) noteUnfinished(code workspace.Span) {
	if code.IsValid() && code.File.Local {
		m.unfinished[code] = true
	}
}

// noteMissing notes a name that a package does not have, if the machine can see all that it has.
func (m *Machine) noteMissing(pkg string, name workspace.Span) {
	if m.View.Package(pkg) != nil {
		m.noteUnfinished(name)
	}
}

// noteMissingMember notes a field or method that the value v in x lacks, if its type in Go certainly lacks it too.
// The type of a value is only as good as the paths that it came by, so a declared type decides where there is one.
func (m *Machine) noteMissingMember(x place, v Value, name string, use workspace.Span) {
	if !use.IsValid() || !use.File.Local || len(x) == 0 || is[mirror](v) {
		return
	}
	t := x[0].cell.Type.Deref()
	if t == nil && m.Underlying(v.GoType().Deref()).Kind() == StructKind {
		t = v.GoType().Deref()
	}
	if t.Kind() == Named && m.lacks(t, name) {
		m.noteUnfinished(use)
	}
}

// lacks reports whether a named type certainly has no field or method with a name. The machine's own versions of the
// standard types are abridged, and find does not see a method that is declared on an alias.
func (m *Machine) lacks(t *Type, name string) bool {
	onAlias := func(d *workspace.Decl) bool {
		return d.Recv != "" && slices.Contains(d.Names, name) && m.Type(d.File().PkgPath, d.Recv).Is(t.Pkg, t.Name)
	}
	return standardLibrary()[t.Pkg] == nil && m.find(t, name) == nil && !slices.ContainsFunc(m.View.Mentions(t.Pkg, name), onAlias)
}

// ExpectMethods notes a type as unfinished if it certainly lacks a method of an interface.
func (m *Machine) ExpectMethods(t, iface *Type) {
	iface = m.Underlying(iface)
	if iface.Kind() != InterfaceKind || t.Deref().Kind() != Named {
		return
	}
	names, _ := m.methodNames(iface)
	if slices.ContainsFunc(names, func(name string) bool { return m.lacks(t.Deref(), name) }) {
		m.noteUnfinished(t.Deref().Span)
	}
}

// expectToHold notes an assignment of a function, or of a named struct, to a variable of some other named type.
func (m *Machine) expectToHold(variable *Type, v Value, assignment workspace.Span) {
	if variable.Kind() != Named && variable.Kind() != Basic {
		return
	}
	s, isStruct := v.(*Struct)
	otherStruct := isStruct && s.Type.Kind() == Named && !s.Type.Is(variable.Pkg, variable.Name)
	if !otherStruct && !is[*Func](v) {
		return
	}
	if kind := m.Underlying(variable).Kind(); kind != UndeterminedKind && kind != InterfaceKind && kind != FuncKind {
		m.noteUnfinished(assignment)
	}
}

// expectEnding notes the body of a function with results whose last statement is of a kind that cannot end one.
func (f *frame) expectEnding() {
	var last ast.Stmt
	for _, s := range f.body.List {
		if _, empty := s.(*ast.EmptyStmt); !empty {
			last = s
		}
	}
	mayEnd := true
	switch s := last.(type) {
	case nil, *ast.AssignStmt, *ast.DeclStmt, *ast.IncDecStmt, *ast.RangeStmt, *ast.DeferStmt, *ast.GoStmt, *ast.SendStmt:
		mayEnd = false
	case *ast.IfStmt:
		mayEnd = s.Else != nil
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		mayEnd = ok && baseName(ast.Unparen(call.Fun)).Name == "panic"
	}
	if len(f.results) > 0 && !mayEnd {
		f.m.noteUnfinished(f.span(f.body).FirstLine())
	}
}

// expectResults notes a return statement that has values where there are no results, or the reverse.
func (f *frame) expectResults(s *ast.ReturnStmt) {
	if len(s.Results) > 0 && len(f.results) == 0 || len(s.Results) == 0 && len(f.results) > 0 && !f.namesResults {
		f.m.noteUnfinished(f.span(s))
	}
}

// expectEffect notes an expression that stands as a statement, and is neither a call nor a receive.
func (f *frame) expectEffect(e ast.Expr) {
	if !isCall(e) && !isReceive(e) {
		f.m.noteUnfinished(f.span(e))
	}
}

func isReceive(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.ARROW
}
