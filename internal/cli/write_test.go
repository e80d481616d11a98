package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func rewrite(dir, name, old, text string) edit.FileChange {
	return edit.FileChange{Path: filepath.Join(dir, name), Old: &workspace.File{Text: old}, New: text}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectFolder(t *testing.T, dir string, want testprovider.Files) {
	t.Helper()
	if diff := cmp.Diff(want, testprovider.Read(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsWrittenOnceAFileHasChanged(t *testing.T) {
	files := testprovider.Files{"a.go": "a", "b.go": "saved meanwhile"}
	dir := files.Write(t)
	change := func(name, old string) edit.FileChange {
		return edit.FileChange{Path: filepath.Join(dir, name), Old: &workspace.File{Text: old}, New: "fixed"}
	}
	for _, second := range []edit.FileChange{change("b.go", "b"), change("deleted.go", "c"), {Path: filepath.Join(dir, "b.go"), New: "created"}} {
		err := writeFiles([]edit.FileChange{change("a.go", "a"), second})
		if err == nil || !strings.Contains(err.Error(), second.Path+" changed since it was read") {
			t.Errorf("got %v", err)
		}
		if diff := cmp.Diff(files, testprovider.Read(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWritingFollowsSymbolicLinks(t *testing.T) {
	dir := testprovider.Files{"real.go": "a"}.Write(t)
	link := filepath.Join(dir, "link.go")
	if err := os.Symlink("real.go", link); err != nil {
		t.Skip(err)
	}
	if err := writeFiles([]edit.FileChange{{Path: link, Old: &workspace.File{Text: "a"}, New: "b"}}); err != nil {
		t.Fatal(err)
	}
	if got := testprovider.Read(t, dir)["real.go"]; got != "b" {
		t.Errorf("the link's target holds %q", got)
	}
}

func TestWritingKeepsHardLinks(t *testing.T) {
	dir := testprovider.Files{"a.go": "a long text"}.Write(t)
	if err := os.Link(filepath.Join(dir, "a.go"), filepath.Join(dir, "b.go")); err != nil {
		t.Skip(err)
	}
	must(t, writeFiles([]edit.FileChange{rewrite(dir, "a.go", "a long text", "short")}))
	want := testprovider.Files{"a.go": "short", "b.go": "short"}
	expectFolder(t, dir, want)

	err := writeFiles([]edit.FileChange{rewrite(dir, "a.go", "short", "one"), rewrite(dir, "b.go", "short", "another")})
	if err == nil || !strings.Contains(err.Error(), "are one file") {
		t.Errorf("got %v", err)
	}
	expectFolder(t, dir, want)
}

func TestNothingIsWrittenWhenAFileIsReadOnly(t *testing.T) {
	files := testprovider.Files{"a.go": "a", "b.go": "b"}
	dir := files.Write(t)
	must(t, os.Chmod(filepath.Join(dir, "b.go"), 0o444))
	err := writeFiles([]edit.FileChange{rewrite(dir, "a.go", "a", "fixed"), rewrite(dir, "b.go", "b", "fixed")})
	if err == nil || !strings.Contains(err.Error(), "b.go is read-only") {
		t.Errorf("got %v", err)
	}
	expectFolder(t, dir, files)
}
