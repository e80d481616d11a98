//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestWritingKeepsOwnerGroupAndMode(t *testing.T) {
	const user, group, mode = 1234, 5678, os.ModeSetgid | 0o750
	dir := testprovider.Files{"a.go": "a"}.Write(t)
	path := filepath.Join(dir, "a.go")
	if err := os.Chown(path, user, group); err != nil {
		t.Skip("only root can give a file away: ", err)
	}
	must(t, os.Chown(dir, user, group))
	must(t, os.Chmod(path, mode))
	must(t, writeFiles([]edit.FileChange{rewrite(dir, "a.go", "a", "fixed"), {Path: filepath.Join(dir, "new/er/b.go"), New: "b"}}))
	expectFolder(t, dir, testprovider.Files{"a.go": "fixed", "new/er/b.go": "b"})
	for _, name := range []string{"a.go", "new", "new/er", "new/er/b.go"} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if stat := info.Sys().(*syscall.Stat_t); stat.Uid != user || stat.Gid != group || name == "a.go" && info.Mode() != mode {
			t.Errorf("%s belongs to %d:%d, with mode %v", name, stat.Uid, stat.Gid, info.Mode())
		}
	}
}

func TestNoFileIsAddedToAReadOnlyFolder(t *testing.T) {
	dir := testprovider.Files{"a.go": "a"}.Write(t)
	must(t, os.Chmod(dir, 0o555))
	t.Cleanup(func() { must(t, os.Chmod(dir, 0o755)) })
	err := writeFiles([]edit.FileChange{{Path: filepath.Join(dir, "new/b.go"), New: "b"}})
	if err == nil || !strings.Contains(err.Error(), "b.go is read-only") {
		t.Errorf("got %v", err)
	}
	must(t, writeFiles([]edit.FileChange{rewrite(dir, "a.go", "a", "fixed")}))
	expectFolder(t, dir, testprovider.Files{"a.go": "fixed"})
}
