package usage

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// readTest finds the configurations in the strings of a test file, and the paths that it checks.
func readTest(f *workspace.File) (c contents) {
	for _, s := range scopesOf(f) {
		taken := map[ast.Node]bool{} // the literals that are part of a snippet
		for _, b := range s.builts(taken) {
			c.snippets = append(c.snippets, newSnippet(f.Span(b.first), b.text.withoutActions().formatted(nil)))
		}
		for n := range ast.Preorder(s.decl) {
			c.checks = append(c.checks, s.checksOf(n)...)
			if e, ok := n.(ast.Expr); ok && !taken[n] && s.spellsCode(e) {
				t := s.code(e, taken).withoutActions().formatted(nil)
				c.snippets = append(c.snippets, newSnippet(f.Span(e), t))
			}
		}
	}
	return c
}

// spellsCode reports whether an expression is a string, a sum or a format with a literal that may be Terraform code.
func (s *scope) spellsCode(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return e.Kind == token.STRING && strings.ContainsAny(e.Value, "={")
	case *ast.BinaryExpr:
		return e.Op == token.ADD && (s.spellsCode(e.Y) || s.spellsCode(e.X))
	case *ast.CallExpr:
		return s.isSprintf(e) && s.spellsCode(e.Args[0])
	}
	return false
}

// code is like text, but takes no more than a word from elsewhere. So each literal is part of one snippet.
func (s *scope) code(e ast.Expr, taken map[ast.Node]bool) text {
	taken[e] = true
	switch e := e.(type) {
	case *ast.ParenExpr:
		return s.code(e.X, taken)
	case *ast.BasicLit:
		return s.literal(e)
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			return append(s.code(e.X, taken), s.code(e.Y, taken)...)
		}
	case *ast.CallExpr:
		if s.isSprintf(e) {
			return s.format(e.Args, taken)
		}
	}
	t := s.text(e)
	if _, isWord := t.word(); !isWord {
		return text{hole}
	}
	return slices.Clone(t)
}

// format is code for a format and its arguments.
func (s *scope) format(exprs []ast.Expr, taken map[ast.Node]bool) text {
	var args []text
	for _, arg := range exprs[1:] {
		args = append(args, s.code(arg, taken))
	}
	return s.code(exprs[0], taken).formatted(args)
}
