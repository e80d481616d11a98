package workspace

import (
	"bytes"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// A dependency that is not relevant may be huge, and only its small functions are wanted. So its files are skimmed
// for their names, and one is kept only when a function in it is asked for.

// Sizes in bytes.
const (
	maxSmallFunction = 2 << 10
	maxSkimmedFile   = 256 << 10
	maxSkimmedFolder = 16 << 20
)

// A skim gives, for each small function of a package, the files that seem to declare it. Build constraints choose among them.
type skim map[string][]func() *File

// SmallFunction finds a short function, not a method, in a dependency that is not relevant. Such a one is in the
// module cache, where nothing changes.
func (v *View) SmallFunction(importPath, name string) *Decl {
	if v.relevant(importPath) != nil {
		return nil
	}
	s := v.snapshot
	load, ok := s.modules.skims.Load(importPath)
	if !ok {
		load, _ = s.modules.skims.LoadOrStore(importPath, sync.OnceValue(func() skim { return s.modules.skim(importPath) }))
	}
	for _, read := range load.(func() skim)()[name] {
		decls := read().Decls
		i := slices.IndexFunc(decls, func(d *Decl) bool { return d.Kind == token.FUNC && d.Recv == "" && slices.Contains(d.Names, name) })
		if i >= 0 {
			return decls[i]
		}
	}
	return nil
}

func (m *modules) skim(importPath string) skim {
	d, dir := m.lookup(importPath)
	if d == nil || d.mutable {
		return nil
	}
	found := skim{}
	var text bytes.Buffer
	for _, path := range filesToSkim(dir) {
		f, err := openRegular(path)
		if err != nil {
			continue
		}
		text.Reset()
		_, _ = text.ReadFrom(f) // what cannot be read stays opaque
		_ = f.Close()
		read := sync.OnceValue(func() *File { return m.readSkimmed(importPath, path) })
		for _, name := range smallFunctions(text.Bytes()) {
			found[name] = append(found[name], read)
		}
	}
	return found
}

func filesToSkim(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a package that is missing has no functions
	total := int64(0)
	for _, entry := range entries {
		if !IsSource(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if now, err := stampOf(path); err == nil && now.size <= maxSkimmedFile {
			paths, total = append(paths, path), total+now.size
		}
		if total > maxSkimmedFolder {
			return nil
		}
	}
	return paths
}

// smallFunctions returns the names of the short functions in a file that is laid out as gofmt does.
func smallFunctions(text []byte) (names []string) {
	for {
		_, rest, found := bytes.Cut(text, []byte("\nfunc "))
		if !found {
			return names
		}
		text = rest
		start := text[:min(len(text), maxSmallFunction)]
		line, _, _ := bytes.Cut(start, []byte("\n"))
		ends := bytes.Contains(start, []byte("\n}")) || bytes.HasSuffix(bytes.TrimSpace(line), []byte("}"))
		if end := bytes.IndexAny(line, "(["); end > 0 && ends {
			names = append(names, string(line[:end]))
		}
	}
}

func (m *modules) readSkimmed(importPath, path string) *File {
	f := m.readFrozen(importPath, path)
	f.Skimmed = true
	return f
}

// readFrozen reads a file in the module cache. It has no declarations if it is not part of the build.
func (m *modules) readFrozen(importPath, path string) *File {
	now, _ := stampOf(path) // reading fails too
	if now.size > MaxFileSize {
		return &File{}
	}
	text, err := readText(path, now)
	if f := NewFile(path, importPath, text); err == nil && inBuild(m.tool.build, f) {
		return f
	}
	return &File{}
}
