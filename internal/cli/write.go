package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A staged change is ready to be written.
type staged struct {
	edit.FileChange
	target    string      // the path, with links followed
	existing  fs.FileInfo // nil for a new file
	temporary string      // holds the new text beside the target, or is "" when the target must be written in place
}

// writeFiles gives files their new text, and keeps their owner, group, mode and links. A fix can span files,
// so it writes none unless all are ready, none is read-only, and none has changed since it was read.
func writeFiles(changes []edit.FileChange) error {
	var folders []string
	for _, change := range changes {
		if readOnly(change.Path) {
			return fmt.Errorf("nothing was fixed, because %s is read-only", change.Path)
		}
		folders = append(folders, filepath.Dir(followLinks(change.Path)))
	}
	removeLeftovers(folders)

	var files []*staged
	defer func() {
		for _, f := range files {
			f.discard()
		}
	}()
	for _, change := range changes {
		f := &staged{FileChange: change, target: followLinks(change.Path)}
		files = append(files, f)
		if err := f.prepare(); err != nil {
			return fmt.Errorf("nothing was fixed, because %s cannot be written: %w", change.Path, err)
		}
	}
	for i, f := range files {
		if !unchanged(f.FileChange) {
			return fmt.Errorf("nothing was fixed, because %s changed since it was read; run the command again", f.Path)
		}
		for _, other := range files[:i] {
			if os.SameFile(f.existing, other.existing) && f.New != other.New {
				return fmt.Errorf("nothing was fixed, because %s and %s are one file, and need different fixes", other.Path, f.Path)
			}
		}
	}
	for i, f := range files {
		if err := f.commit(); err != nil {
			return fmt.Errorf("only %d of %d files were fixed: %w", i, len(files), err)
		}
	}
	return nil
}

// readOnly reports whether a fix must leave a path alone: this user may not write it, or its owner may not, which
// binds root too. A file that does not exist yet is read-only when the folder that would hold it is.
func readOnly(path string) bool {
	info, err := os.Stat(path)
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		return readOnly(parent)
	}
	return err == nil && !writable(path, info)
}

func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func unchanged(change edit.FileChange) bool {
	data, err := workspace.ReadFile(change.Path)
	if change.Old == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && string(data) == change.Old.Text
}

// errOwner says that a temporary file cannot be given to the owner of the file that it would replace.
var errOwner = errors.New("its owner cannot be kept")

// prepare puts the new text in a temporary file, unless such a file could not take the target's place.
func (f *staged) prepare() error {
	info, err := os.Stat(f.target)
	if err != nil {
		return f.prepareNew()
	}
	f.existing = info
	if hasHardLinks(f.target, info) {
		return nil
	}
	err = f.writeTemporary(info.Mode(), func(path string) error {
		if copyOwner(path, info) != nil {
			return errOwner
		}
		return nil
	})
	if errors.Is(err, errOwner) || errors.Is(err, fs.ErrPermission) {
		f.discard()
		return nil
	}
	return err
}

func (f *staged) prepareNew() error {
	folder, err := makeFolder(filepath.Dir(f.target))
	if err != nil {
		return err
	}
	return f.writeTemporary(0o644, func(path string) error {
		_ = copyOwner(path, folder) // only root can, and a run as root must not leave files that the user cannot edit
		return nil
	})
}

// makeFolder makes a folder and its missing parents, each for the owner of the one above where this user can.
func makeFolder(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return info, err
	}
	parent, err := makeFolder(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return nil, err
	}
	_ = copyOwner(path, parent)
	return os.Stat(path)
}

func (f *staged) writeTemporary(mode fs.FileMode, setOwner func(path string) error) error {
	out, err := os.CreateTemp(filepath.Dir(f.target), temporaryPrefix+"*")
	if err != nil {
		return err
	}
	f.temporary = out.Name()
	_, err = out.WriteString(f.New)
	// The mode comes after the owner, whose change clears the set-ID bits.
	return cmp.Or(err, setOwner(f.temporary), out.Chmod(mode), out.Sync(), out.Close())
}

func (f *staged) discard() {
	if f.temporary != "" {
		_ = os.Remove(f.temporary)
		f.temporary = ""
	}
}

func (f *staged) commit() error {
	if f.temporary != "" {
		return os.Rename(f.temporary, f.target)
	}
	err := overwrite(f.target, f.New)
	if err != nil {
		_ = overwrite(f.target, f.Old.Text)
	}
	return err
}

// overwrite cuts the file to length last, so that on a full disk the old text still has room to go back.
func overwrite(path, text string) error {
	out, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = out.WriteString(text)
	if err == nil {
		err = out.Truncate(int64(len(text)))
	}
	return cmp.Or(err, out.Sync(), out.Close())
}
