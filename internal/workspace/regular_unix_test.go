//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestSpecialFilesAreNamedAndNotRead(t *testing.T) {
	s, path := plainModule(t)
	check(t, syscall.Mkfifo(path("a/pipe.go"), 0o600))
	check(t, os.Symlink("pipe.go", path("a/link_to_pipe.go")))
	check(t, os.Symlink(os.DevNull, path("a/device.go")))
	check(t, os.WriteFile(path("d.txt"), []byte("package a\n\nfunc D() {}\n"), 0o600))
	check(t, os.Symlink("../d.txt", path("a/link_to_file.go")))
	s = refresh(t, s)
	problems, want := s.Problems(), []string{"device.go", "link_to_pipe.go", "pipe.go"}
	if len(problems) != len(want) {
		t.Fatalf("the problems are %q, want one for each of %q", problems, want)
	}
	for i, name := range want {
		if !strings.Contains(problems[i], "not examined") || !strings.Contains(problems[i], path("a/"+name)+": not a regular file") {
			t.Errorf("the problem of %s is %q", name, problems[i])
		}
	}
	if !declares(s, "m/a", "A") || !declares(s, "m/a", "D") {
		t.Error("the regular files were not read")
	}
}

func TestTypesAreCheckedPastPipes(t *testing.T) {
	dir := testprovider.Files{
		"go.mod":          "module m\n\ngo 1.22\n",
		"a/a.go":          "package a\n",
		"a/a_test.go":     "package a\n\nimport _ \"m/testdata/b\"\n",
		"testdata/b/b.go": "package b\n",
	}.Write(t)
	for _, name := range []string{"a/pipe.go", "a/pipe_test.go", "a/pipe.s", "testdata/b/pipe.go"} {
		check(t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	check(t, os.Symlink("pipe.go", filepath.Join(dir, "a/link.go")))
	s, err := workspace.Load(t.Context(), dir, workspace.Options{})
	check(t, err)
	path := filepath.Join(s.Root, "a/a.go")
	added, err := s.NewTypeChecker().Added(t.Context(), s.Edit(path, "package a\n\nvar _ = missing\n"), []string{path})
	if err != nil || len(added) != 1 || added[0].Message != "undefined: missing" {
		t.Errorf("got %q, %v", added, err)
	}
}

func TestAPipeThatTheGoCommandWouldReadIsAnError(t *testing.T) {
	t.Setenv("GOWORK", "")
	for _, name := range []string{"m/go.mod", "m/go.sum", "m/go.work", "go.work", "m/vendor/modules.txt"} {
		t.Run(name, func(t *testing.T) {
			files := testprovider.Files{"m/go.mod": "module m\n\ngo 1.22\n", "m/vendor/empty": ""}
			delete(files, name)
			dir := files.Write(t)
			check(t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
			_, err := workspace.Load(t.Context(), filepath.Join(dir, "m"), workspace.Options{})
			if err == nil || !strings.Contains(err.Error(), name+": not a regular file") {
				t.Errorf("loading gives %v", err)
			}
			if got := workspace.RequiresFramework(filepath.Join(dir, "m")); got != (name == "m/go.mod") {
				t.Errorf("RequiresFramework is %t", got)
			}
		})
	}
}
