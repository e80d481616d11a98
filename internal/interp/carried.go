package interp

import (
	"go/ast"
	"go/token"
)

// carries reports whether a loop's body changes known variables in a way that one turn cannot show: it reads one before
// it assigns it, or assigns several in different branches.
func (f *frame) carries(body *ast.BlockStmt) bool {
	key := carriedKey{f.span(body).Start}
	assigned, ok := f.file.Derived.Load(key)
	if !ok {
		assigned = carriedIn(body)
		f.file.Derived.Store(key, assigned)
	}
	branch := token.NoPos
	for _, v := range assigned.([]carried) {
		s := f.scope.find(v.name)
		if s == nil || s.cell == nil || s.cell.Type == basic["error"] || !isPlain(f.m.Load(s.cell)) {
			continue
		}
		if v.readFirst || branch.IsValid() && branch != v.branch {
			return true
		}
		branch = v.branch
	}
	return false
}

// carriedKey is the key in a file's Derived for what the loop body at a position assigns.
type carriedKey struct{ start int32 }

// A carried variable is declared outside a loop's body, and assigned in it.
type carried struct {
	name      string
	branch    token.Pos // the block of its first assignment
	readFirst bool
}

// carriedIn leaves out the slices that are appended to, whose new elements stand for many.
func carriedIn(body *ast.BlockStmt) (all []carried) {
	read, seen := map[string]bool{}, map[string]bool{}
	for use := range mentions(body) {
		assign, ok := use.parent(1).(*ast.AssignStmt)
		if use.local != nil || seen[use.Name] {
			continue
		}
		if !ok || assign.Tok != token.ASSIGN || use.Pos() > assign.TokPos {
			read[use.Name] = true
			continue
		}
		seen[use.Name] = true
		if call, ok := assign.Rhs[0].(*ast.CallExpr); ok && isPredeclared(call.Fun, "append") {
			continue
		}
		for operand := range mentions(assign) {
			read[use.Name] = read[use.Name] || operand.Name == use.Name && operand.Pos() > assign.TokPos
		}
		all = append(all, carried{use.Name, use.block().Pos(), read[use.Name]})
	}
	return all
}
