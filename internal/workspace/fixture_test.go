package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const bom = "\uFEFF"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, dir string, tags ...string) *workspace.Snapshot {
	t.Helper()
	s, err := workspace.Load(t.Context(), dir, workspace.Options{Tags: tags})
	check(t, err)
	return s
}

func refresh(t *testing.T, s *workspace.Snapshot) *workspace.Snapshot {
	t.Helper()
	next, err := s.Refresh(t.Context())
	check(t, err)
	return next
}

// plainModule is a module "m" without dependencies, in which package a declares A and B, and package b declares C.
func plainModule(t *testing.T) (s *workspace.Snapshot, path func(string) string) {
	t.Helper()
	dir := testprovider.Files{
		"go.mod": "module m\n\ngo 1.22\n",
		"a/a.go": "package a\n\nfunc A() {}\n",
		"a/b.go": "package a\n\nfunc B() {}\n",
		"b/c.go": "package b\n\nfunc C() {}\n",
	}.Write(t)
	return load(t, dir), func(name string) string { return filepath.Join(dir, name) }
}

func declares(s *workspace.Snapshot, importPath, name string) bool {
	return s.Package(importPath).Lookup("", name) != nil
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// write also moves the file's time on, so that no test depends on the resolution of the clock.
func write(t *testing.T, path, text string) {
	t.Helper()
	modified := time.Now()
	if old, err := os.Stat(path); err == nil {
		modified = old.ModTime().Add(time.Second)
	}
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
	check(t, os.Chtimes(path, modified, modified))
}

func runGo(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}
