package workspace

import (
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/ast/astutil"
)

// TestThePathToANodeIsTheUsualOne holds the short way against astutil, for each node of this package's own source.
func TestThePathToANodeIsTheUsualOne(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no source: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f := NewFile(path, "p", string(text))
		for _, d := range f.Decls {
			syntax := d.Syntax()
			root := &ast.File{Name: &ast.Ident{}, Decls: []ast.Decl{syntax.Node}}
			for n := range ast.Preorder(syntax.Node) {
				want, _ := astutil.PathEnclosingInterval(root, n.Pos(), n.End())
				if got := pathToNode(syntax, f.Span(n)); got != nil && !slices.Equal(got, want[:len(want)-1]) {
					t.Errorf("%s: the path to a %T ends in a %T after %d nodes, want a %T after %d", f.Span(n), n, got[0], len(got), want[0], len(want)-1)
				}
			}
		}
	}
}
