package workspace

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// maxSearched is the number of folders after which FindModules gives up, as it must in a home directory.
const maxSearched = 20_000

// FindModules returns the root of the module that holds dir, if any, and of each module below it, the nearest first.
func FindModules(ctx context.Context, dir string) (roots []string) {
	if root, err := FindRoot(dir); err == nil && root != dir {
		roots = append(roots, root)
	}
	queue := []string{dir}
	for i := 0; i < min(len(queue), maxSearched) && ctx.Err() == nil; i++ {
		entries, _ := os.ReadDir(queue[i]) // a folder that cannot be read holds no module that could be
		for _, entry := range entries {
			if entry.Name() == "go.mod" {
				roots = append(roots, queue[i])
			} else if entry.IsDir() && !skipsName(entry.Name()) {
				queue = append(queue, filepath.Join(queue[i], entry.Name()))
			}
		}
	}
	return roots
}

func skipsName(name string) bool {
	return hidden(name) || name == "testdata" || name == "vendor" || name == "node_modules"
}

// RequiresFramework reports whether the go.mod in root mentions the framework, which is far quicker than loading.
// One that is not a regular file may do so, and loading says what is wrong with it.
func RequiresFramework(root string) bool {
	data, err := ReadFile(filepath.Join(root, "go.mod"))
	return errors.Is(err, errNotRegular) || bytes.Contains(data, []byte(FrameworkModule))
}

// SourceDirs returns the folders of a module where source is likely to change or appear: those that hold some,
// those that hold no file yet, and their parents. Leaving out docs and examples saves thousands of watches.
func SourceDirs(dir string) (dirs []string) {
	entries, _ := os.ReadDir(dir) // loading reports a folder that cannot be read
	hasFile, hasSource := false, false
	for _, entry := range entries {
		if !entry.IsDir() {
			hasFile, hasSource = true, hasSource || IsSource(entry.Name())
		} else if sub := filepath.Join(dir, entry.Name()); !SkipsDir(sub) {
			dirs = append(dirs, SourceDirs(sub)...)
		}
	}
	if hasSource || !hasFile || len(dirs) > 0 {
		dirs = append(dirs, dir)
	}
	return dirs
}

// EditableRoots returns the module's root, and then those of the dependencies that the user may edit: folders
// that replace a module, and members of go.work.
func (s *Snapshot) EditableRoots() (roots []string) {
	s.modules.mu.Lock()
	defer s.modules.mu.Unlock()
	for _, d := range s.modules.found {
		if d.mutable && d.dir != s.Root {
			roots = append(roots, d.dir)
		}
	}
	slices.Sort(roots)
	return slices.Insert(roots, 0, s.Root)
}

// WorkDir returns the folder of the go.work in force, or "".
func (s *Snapshot) WorkDir() string {
	if s.tool.workFile == "" {
		return ""
	}
	return filepath.Dir(s.tool.workFile)
}
