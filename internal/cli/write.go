package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/edit"
)

// A staged file is new text that waits beside the file which it will replace.
type staged struct{ temporary, target string }

// writeFiles replaces each file in one step. A fix can span files, so it writes none unless all are ready,
// and none has changed since it was read.
func writeFiles(changes []edit.FileChange) error {
	var files []staged
	defer func() {
		for _, f := range files {
			_ = os.Remove(f.temporary)
		}
	}()
	for _, change := range changes {
		f, err := stage(change)
		if files = append(files, f); err != nil {
			return fmt.Errorf("nothing was fixed, because %s cannot be written: %w", change.Path, err)
		}
	}
	for _, change := range changes {
		if !unchanged(change) {
			return fmt.Errorf("nothing was fixed, because %s changed since it was read; run the command again", change.Path)
		}
	}
	for i, f := range files {
		if err := os.Rename(f.temporary, f.target); err != nil {
			return fmt.Errorf("only %d of %d files were fixed: %w", i, len(files), err)
		}
	}
	return nil
}

func unchanged(change edit.FileChange) bool {
	data, err := os.ReadFile(change.Path)
	if change.Old == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && string(data) == change.Old.Text
}

func stage(change edit.FileChange) (f staged, err error) {
	f.target = change.Path
	if resolved, err := filepath.EvalSymlinks(change.Path); err == nil {
		f.target = resolved // a link stays a link
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(f.target); err == nil {
		mode = info.Mode()
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o777); err != nil {
		return f, err
	}
	out, err := os.CreateTemp(filepath.Dir(f.target), ".tfpf-ls-*")
	if err != nil {
		return f, err
	}
	f.temporary = out.Name()
	_, err = out.WriteString(change.New)
	return f, cmp.Or(err, out.Chmod(mode), out.Sync(), out.Close())
}

var patchColors = map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.FgCyan}

// patch writes changes in the form that git apply and patch -p1 read.
func (e *Env) patch(changes []edit.FileChange) string {
	var b strings.Builder
	for _, change := range changes {
		name := e.relative(change.Path)
		if strings.Contains(name, " ") {
			name += "\t" // which ends the name for patch
		}
		oldName, oldText := "/dev/null", ""
		if change.Old != nil {
			oldName, oldText = "a/"+name, change.Old.Text
		}
		for line := range strings.Lines(udiff.Unified(oldName, "b/"+name, oldText, change.New)) {
			if attribute, ok := patchColors[line[0]]; ok {
				line = e.paint(strings.TrimSuffix(line, "\n"), attribute) + "\n"
			}
			b.WriteString(line)
		}
	}
	return b.String()
}
