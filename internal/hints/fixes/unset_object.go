package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file keeps an object that is not configured out of a request. A guard around As alone would send one full of
// zeros, which may clear what the API has, or take the place of its defaults.

// leaveOut passes over a call of As and the statements that copy from its target. It fails if they do more.
func leaveOut(u flow.Unrepresentable, rest []ast.Stmt, target string) (_ placement, ok bool) {
	file, fn := u.Site.File, functionAround(u.Site)
	run, ok := readersOf(rest, target)
	if !ok || len(run) == 1 || !onlyCopies(u, run, target) || isCountedOnBy(file, run, rest[len(run):]) || isDereferencedLater(fn, run) || testsEarlierError(u, run) {
		return placement{}, false
	}
	first, last := withTarget(u, edit.DeclarationOf(u.Site, target)), run[len(run)-1]
	final := fn.Body.List[len(fn.Body.List)-1]
	switch {
	case last == final && isReturn(last) && returnOfNothing(fn) != "":
		return placement{first: first, jump: returnOfNothing(fn)}, true
	case slices.ContainsFunc(run, isReturn):
		return placement{}, false // the function has no result to give without the object
	case len(rest) == len(run)+1 && rest[len(run)] == final && isReturn(final):
		return placement{first: first, jump: file.Span(final).Text()}, true
	}
	return placement{first: file.Span(run[0]), last: file.Span(last)}, true
}

// readersOf returns the statements from a conversion to the last that relies on its target. It fails if one between
// them has another purpose than to declare a variable or test for an error.
func readersOf(rest []ast.Stmt, target string) (run []ast.Stmt, ok bool) {
	derived, end, unrelated := map[string]bool{target: true}, 0, len(rest)
	for i := 1; i < len(rest); i++ {
		switch s := rest[i]; {
		case mentionsAny(s, derived):
			end = i
			for _, name := range assignedBy(s) {
				derived[name] = true
			}
		case !onlyDeclares(s) && !testsForError(s):
			unrelated = min(unrelated, i)
		}
	}
	return rest[:end+1], end < unrelated
}

func testsForError(s ast.Stmt) bool {
	branch, isIf := s.(*ast.IfStmt)
	if !isIf || branch.Init != nil || branch.Else != nil {
		return false
	}
	_, method := syntax.MethodCall(branch.Cond)
	return method == "HasError"
}

// testsEarlierError reports whether a run has a test for errors that also serves one from before the conversion.
func testsEarlierError(u flow.Unrepresentable, run []ast.Stmt) bool {
	m := u.Method
	isPending := func(e flow.Event) bool { return e.Site != u.Site && e.Before(u.Event) && m.May(e, u) }
	return slices.ContainsFunc(run, testsForError) &&
		(slices.ContainsFunc(m.Errors(), func(d flow.Diagnostic) bool { return isPending(d.Event) }) ||
			slices.ContainsFunc(m.Unrepresentables(), func(other flow.Unrepresentable) bool { return isPending(other.Event) }))
}

// onlyCopies reports whether the statements after a conversion just move what it gives into fields of other variables.
// They may use no other data, and have no part in a call to the API or in what is saved.
func onlyCopies(u flow.Unrepresentable, run []ast.Stmt, target string) bool {
	m, file := u.Method, u.Site.File
	code := file.Range(int(file.Span(run[1]).Start), int(file.Span(run[len(run)-1]).End))
	if slices.ContainsFunc(m.Calls(), func(c flow.Call) bool { return code.Contains(c.Site) }) ||
		slices.ContainsFunc(m.Writes(), func(w flow.Write) bool { return code.Contains(w.Site) }) ||
		slices.ContainsFunc(m.Left(), func(v flow.Value) bool { return code.Contains(v.Assigned) }) {
		return false
	}
	allowed := map[string]bool{}
	for n := range ast.Preorder(run[0]) { // the target, the context and the diagnostics
		if id, ok := n.(*ast.Ident); ok {
			allowed[id.Name] = true
		}
	}
	for _, field := range fieldsAssigned(run) {
		if rootOf(field) == target {
			return false // the code fills the object in
		}
		allowed[rootOf(field)] = true
	}
	model, _, _ := strings.Cut(syntax.ReceiverOf(u.Site).Text(), ".")
	delete(allowed, model)
	isOtherData := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && !allowed[id.Name] && edit.DeclarationOf(u.Site, id.Name).IsValid()
	}
	return !slices.ContainsFunc(run[1:], func(s ast.Stmt) bool { return syntax.Has(s, isOtherData) })
}

// isCountedOnBy reports whether later code uses a variable that a run declares.
func isCountedOnBy(file *workspace.File, run, after []ast.Stmt) bool {
	declared := map[string]bool{}
	for _, s := range run[1:] {
		for _, name := range assignedBy(s) {
			declared[name] = !edit.DeclarationOf(file.Span(run[0]), name).IsValid()
		}
	}
	return slices.ContainsFunc(after, func(s ast.Stmt) bool { return usesOuter(file, s, declared) })
}

// isDereferencedLater reports whether the rest of a function may go through a field that a run assigns, which would be nil.
func isDereferencedLater(fn function, run []ast.Stmt) bool {
	isAssigned := func(e ast.Expr) bool {
		return e.Pos() > run[len(run)-1].End() && slices.ContainsFunc(fieldsAssigned(run), func(field ast.Expr) bool { return syntax.Same(fn.File, e, field) })
	}
	return syntax.Has(fn.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			return isAssigned(n.X)
		case *ast.StarExpr:
			return isAssigned(n.X)
		case *ast.IndexExpr:
			return isAssigned(n.X)
		case *ast.AssignStmt: // under another name it is out of sight
			return slices.ContainsFunc(n.Rhs, isAssigned)
		case *ast.ValueSpec:
			return slices.ContainsFunc(n.Values, isAssigned)
		case *ast.CallExpr:
			return slices.ContainsFunc(n.Args, isAssigned)
		}
		return false
	})
}

func fieldsAssigned(run []ast.Stmt) (fields []ast.Expr) {
	for _, s := range run {
		for n := range ast.Preorder(s) {
			if assignment, ok := n.(*ast.AssignStmt); ok {
				fields = append(fields, assignment.Lhs...)
			}
		}
	}
	return slices.DeleteFunc(fields, func(e ast.Expr) bool { return !is[*ast.SelectorExpr](e) })
}

// returnOfNothing spells the return of only nils with which a function's first branch ends it, or returns "".
// Its callers should be ready for no result, and the fix loop withholds the fix if one is not.
func returnOfNothing(fn function) string {
	branch, isIf := fn.Body.List[0].(*ast.IfStmt)
	if !isIf || len(branch.Body.List) != 1 {
		return ""
	}
	leave, returns := branch.Body.List[0].(*ast.ReturnStmt)
	if !returns || slices.ContainsFunc(leave.Results, func(e ast.Expr) bool { return !syntax.IsName(e, "nil") }) {
		return ""
	}
	return fn.File.Span(leave).Text()
}
