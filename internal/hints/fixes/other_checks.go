package fixes

import (
	"go/ast"
	"go/token"
	"slices"
)

// holdsOtherCheck reports whether the statements of a check can also raise a diagnostic whatever the value is: by
// another operand of a condition, or in an else.
func (x rejection) holdsOtherCheck(check []ast.Stmt) bool {
	file, depends := x.test.File, x.dependsOnValue(check)
	raises := func(s ast.Stmt) bool { return s != nil && x.raisesIn(file.Span(s)) }
	var holds func(s ast.Stmt) bool
	holds = func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.BlockStmt:
			return slices.ContainsFunc(s.List, holds)
		case *ast.IfStmt:
			excuses := depends(s.Cond) && !raises(s.Body) && (raises(s.Else) || jumps(s.Body))
			return raises(s.Body) && canGive(s.Cond, true, depends) && (depends(s.Cond) || holds(s.Body)) ||
				excuses && canGive(s.Cond, false, depends) || holds(s.Else)
		}
		return raises(s) && !depends(s) && !file.Span(s).Contains(x.diag.SiteIn(x.test))
	}
	return slices.ContainsFunc(check, holds)
}

// dependsOnValue returns a test of whether code uses the value, or a variable that the check works out from it.
func (x rejection) dependsOnValue(check []ast.Stmt) func(ast.Node) bool {
	derived := map[string]bool{}
	depends := func(n ast.Node) bool { return x.usesValue(x.test.File.Span(n)) || mentionsAny(n, derived) }
	for _, statement := range check {
		for n := range ast.Preorder(statement) {
			switch n.(type) {
			case *ast.AssignStmt, *ast.DeclStmt:
				if depends(n) {
					for _, name := range assignedBy(n.(ast.Stmt)) {
						derived[name] = true
					}
				}
			}
		}
	}
	return depends
}

// canGive reports whether the operands of a condition that do not depend on the value can give it an outcome by themselves.
func canGive(condition ast.Expr, outcome bool, depends func(ast.Node) bool) bool {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return canGive(e.X, !outcome, depends)
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			break
		}
		left, right := canGive(e.X, outcome, depends), canGive(e.Y, outcome, depends)
		if oneDecides := (e.Op == token.LOR) == outcome; oneDecides {
			return left || right
		}
		return left && right
	}
	return !depends(condition)
}
