package interp

import (
	"go/ast"
	"go/token"
	"slices"
)

// cursorKey is the key in a file's Derived for whether the loop at a position only moves a cursor.
type cursorKey struct{ start int32 }

// onlyMovesCursor reports whether all that an endless loop does after its last chance to break is to prepare the
// next request. A second turn would then end no differently from the first, unless breaking depends on what
// the turn has gathered, as it does on an empty page.
func (f *frame) onlyMovesCursor(s *ast.ForStmt) bool {
	if s.Cond != nil || s.Post != nil || !f.askedAnew {
		return false
	}
	key := cursorKey{f.span(s).Start}
	known, ok := f.file.Derived.Load(key)
	if !ok {
		known = onlyMovesCursor(f.body, s)
		f.file.Derived.Store(key, known)
	}
	return known.(bool)
}

func onlyMovesCursor(function *ast.BlockStmt, s *ast.ForStmt) bool {
	for n := range ast.Preorder(s.Body) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.CONTINUE {
			return false
		}
	}
	for _, statement := range slices.Backward(s.Body.List) {
		switch statement := statement.(type) {
		case *ast.IfStmt:
			return statement.Else == nil && len(statement.Body.List) == 1 && isBreak(statement.Body.List[0])
		case *ast.AssignStmt:
			if slices.ContainsFunc(statement.Lhs, func(target ast.Expr) bool { return !isCursor(function, s, target) }) {
				return false
			}
		default:
			return false
		}
	}
	return false
}

func isBreak(s ast.Stmt) bool {
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.BREAK
}

// isCursor reports whether a target is a function's own variable that decides nothing in a loop, and is not used after it.
func isCursor(function *ast.BlockStmt, loop *ast.ForStmt, target ast.Expr) bool {
	name, ok := target.(*ast.Ident)
	if !ok {
		return false
	}
	for use := range mentions(function) {
		if use.Name == name.Name && (use.local == nil || use.Pos() > loop.End() || isTestedOrCopied(use)) {
			return false
		}
	}
	return true
}

// isTestedOrCopied reports whether a variable's value chooses a branch there, or passes to another variable that may.
func isTestedOrCopied(use mention) bool {
	switch parent := use.parent(1).(type) {
	case *ast.BinaryExpr, *ast.IfStmt, *ast.SwitchStmt, *ast.CaseClause:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.NOT
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, ast.Expr(use.Ident))
		if i >= 0 && i < len(parent.Lhs) {
			_, toVariable := parent.Lhs[i].(*ast.Ident)
			return toVariable
		}
	}
	return false
}
