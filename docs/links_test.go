package docs_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/tfpf-ls/tfpf-ls/docs"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// linkedFiles returns the relative paths that a page links to.
func linkedFiles(page string) (paths []string) {
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(page))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := n.(*ast.Link); ok && entering {
			if u, err := url.Parse(string(link.Destination)); err == nil && !u.IsAbs() && u.Path != "" {
				paths = append(paths, u.Path)
			}
		}
		return ast.WalkContinue, nil
	})
	return paths
}

func TestNoLinkIsDeadOutsideTheRepository(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "manual")
	if err := docs.Copy(dir); err != nil {
		t.Fatal(err)
	}
	pages := testprovider.Read(t, dir)
	for name, page := range pages {
		for _, target := range linkedFiles(page) {
			if _, err := os.Stat(filepath.Join(dir, filepath.Dir(name), target)); err != nil {
				t.Errorf("the copy of %s links to %s", name, target)
			}
		}
		if left := linkedFiles(docs.Unlinked(name, page)); len(left) > 0 {
			t.Errorf("unlinked, %s still links to %q", name, left)
		}
	}
	for _, want := range []string{"(`editors/nvim/README.md`)", "](lifecycle.md)"} {
		if !strings.Contains(pages["editors.md"], want) {
			t.Errorf("the copy of editors.md lacks %s", want)
		}
	}
}
